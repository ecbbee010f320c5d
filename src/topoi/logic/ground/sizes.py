"""How large a program would be once grounded, found without grounding it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from topoi.logic.ground.database import View
from topoi.logic.ground.grounder import RulePlan
from topoi.logic.ground.joins import quick_bound, size_bound
from topoi.logic.program import MAX_GROUNDINGS, Program, Statement

MAX_ENTRIES = 4 * MAX_GROUNDINGS
_BYTES_A_GROUNDING, _BYTES_AN_ENTRY, _BYTES_AN_ATOM, _BYTES_AT_START = 110, 40, 200, 250e6  # measured, at the peak


@dataclass(frozen=True)
class Size:
    """At most."""

    groundings: int
    entries: int  # atoms in them, or rows on the way to them if those are more

    @property
    def memory(self) -> int:
        return _BYTES_A_GROUNDING * self.groundings + _BYTES_AN_ENTRY * self.entries


def measure(
    program: Program, plans: Sequence[RulePlan], bound: Callable[[Sequence[View]], float] = size_bound
) -> list[Size]:
    """For each statement."""
    sizes = [[0.0, 0.0] for _ in program.statements]
    for plan in plans:
        for place, count in enumerate(_counts(plan, bound)):
            sizes[plan.rule.statement][place] += count
    return [Size(*(int(min(each, 1e30)) for each in size)) for size in sizes]


def _counts(plan: RulePlan, bound: Callable[[Sequence[View]], float]) -> tuple[float, float]:
    views = plan.query.views
    groundings = bound(views)
    summed = sum(bound([*views, *query.views]) for queries in plan.sums.values() for query in queries)
    passing = max(
        (bound(views[:end]) for end in range(2, len(views)) if quick_bound(views[:end]) > MAX_ENTRIES), default=0
    )
    return groundings, max(passing, summed + groundings * (len(plan.rule.terms) - len(plan.sums)))


def total_memory(sizes: Sequence[Size], atoms: int) -> int:
    return int(_BYTES_AT_START + _BYTES_AN_ATOM * atoms + sum(each.memory for each in sizes))


def too_large(sizes: Sequence[Size]) -> bool:
    return sum(each.groundings for each in sizes) > MAX_GROUNDINGS or sum(each.entries for each in sizes) > MAX_ENTRIES


def check_size(statements: Sequence[Statement], sizes: Sequence[Size]) -> None:
    if too_large(sizes):
        size, statement = max(zip(sizes, statements, strict=True), key=lambda each: each[0].memory)
        statement.at.fail(
            f"this rule may have {size.groundings:,} groundings over {size.entries:,} atoms, and a program's "
            f"limits are {MAX_GROUNDINGS:,} and {MAX_ENTRIES:,}. Add a given atom that links its variables, "
            "or use a part of the data."
        )


def check_guide(statement: Statement, plan: RulePlan) -> RulePlan:
    """As `check_size`, for a rule that only guides learning."""
    check_size([statement], [Size(*(int(min(each, 1e30)) for each in _counts(plan, size_bound)))])
    return plan
