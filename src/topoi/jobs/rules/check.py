"""A program's size, found without grounding it."""

from dataclasses import dataclass

from topoi.jobs.results import Result
from topoi.logic.ground.database import Database
from topoi.logic.ground.grounding import plan_rules
from topoi.logic.ground.sizes import check_size, measure, total_memory
from topoi.logic.program import Program


@dataclass(frozen=True)
class RuleSize:
    line: int
    text: str
    weight: float | None
    mark: str  # "learn" or a network, in place of a weight
    groundings: int  # at most
    memory: int  # bytes


@dataclass(frozen=True, eq=False)
class CheckResult(Result):
    program: str
    mode: str  # by default
    predicates: dict[str, dict[str, int]]  # atoms that are observed, targets and labelled
    rules: tuple[RuleSize, ...]
    groundings: int
    memory: int
    notes: tuple[str, ...]


def run_check(program: Program) -> CheckResult:
    database = Database(program)
    sizes = measure(program, plan_rules(program, database))
    check_size(program.statements, sizes)
    predicates = {
        name: {
            role: 0 if frame is None else frame.height
            for role, frame in (("observed", each.observed), ("targets", each.targets), ("truth", each.truth))
        }
        for name, each in program.predicates.items()
        if "#" not in name
    }
    rules = tuple(
        RuleSize(statement.at.line, statement.plain, statement.weight, statement.mark, size.groundings, size.memory)
        for statement, size in zip(program.statements, sizes, strict=True)
    )
    memory = total_memory(sizes, sum(each.codes.height for each in database.relations.values()))
    return CheckResult(
        program.name, program.mode, predicates, rules, sum(each.groundings for each in sizes), memory, program.notes
    )
