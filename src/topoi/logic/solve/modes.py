"""The three readings of a part. Each uses the cheapest method that is right for a component."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from topoi.logic.network import Floats, Indexes, violations
from topoi.logic.solve.hinge import TOLERANCE, descend
from topoi.logic.solve.ordering import Plan
from topoi.logic.solve.parts import Answer, Part
from topoi.runtime.errors import TopoiError

_ENTRIES_A_SECOND, _POLISH_ENTRIES, _MOST_STEPS = 1.5e8, 1e7, 200_000
_SMALL, _HUGE = (
    5_000,
    300_000,
)  # factors: HiGHS needs no help below the first, and no time limit binds it above the second
_LEAST_SECONDS, _GRACE = (
    0.05,
    10.0,
)  # worth starting HiGHS for; allowed anyway, to keep the hard rules or name a conflict


@dataclass(frozen=True, eq=False)
class Task:
    part: Part
    plan: Plan | None  # None for soft values
    weights: Floats
    seconds: float  # for this part
    share: float  # of all entries that this part has
    seed: int


def solve_soft(task: Task) -> Answer:
    part, weights, network = task.part, task.weights, task.part.network
    found = descend(
        part, weights, _steps(part, task.seconds), _steps(part, task.share * _POLISH_ENTRIES / _ENTRIES_A_SECOND, 0)
    )
    answer = Answer(found.values, "converged", methods={"descent": len(found.bounds)})
    numbers, bounds = np.flatnonzero(~found.converged).tolist(), np.where(np.isfinite(found.bounds), found.bounds, 0)
    for number in numbers:
        piece, suspect = part.component(number), found.bounds[number] == np.inf
        own, seconds = weights[piece.factors], task.seconds / len(numbers)
        mended = _mended(piece, own, found.values[piece.variables], suspect, seconds)
        if mended.status == "converged":
            bounds[number] = own @ violations(piece.network, mended.values)
        answer.include(mended, piece)
        if answer.conflict is not None:
            return answer
    answer.gap = max(0.0, weights @ violations(network, answer.values) - bounds.sum())
    return answer


def solve_map(task: Task) -> Answer:
    answer, deadline = _narrow(task, summing=False), time.monotonic() + task.seconds
    for piece, seconds in _wide(task, answer, deadline):
        answer.include(_search(piece, task.weights[piece.factors], seconds, task.seed), piece)
    return answer


def solve_marginal(task: Task) -> Answer:
    answer, deadline = _narrow(task, summing=True), time.monotonic() + task.seconds
    for piece, seconds in _wide(task, answer, deadline):
        from topoi.logic.solve.gibbs import Sampler

        stop, weights = time.monotonic() + seconds, task.weights[piece.factors]
        best = _guess(piece, weights, min(seconds / 4, 2), task.seed)[0]
        found = _any_allowed(piece, True, seconds) if best is None else Answer(best)
        if found.conflict is None:
            rng = np.random.default_rng([task.seed, task.part.variables[piece.variables[0]]])
            found = Sampler(piece, weights, rng).marginals(found.values, stop)
        answer.include(found, piece)
    return answer


def _narrow(task: Task, summing: bool) -> Answer:
    from topoi.logic.solve.elimination import eliminate

    assert task.plan is not None
    values, expected, totals = eliminate(task.part, task.plan, task.weights, summing)
    count = int(task.plan.narrow.sum())
    answer = Answer(values, violations=expected if summing else None, methods={"elimination": count} if count else {})
    for number in np.flatnonzero(np.isinf(totals))[:1]:
        piece = task.part.component(number)
        answer.include(_conflicted(piece, True, task.seconds), piece)
    return answer


def _wide(task: Task, answer: Answer, deadline: float) -> Iterator[tuple[Part, float]]:
    """Each wide component with its share of the time left, the smallest first so that the others get what it leaves."""
    assert task.plan is not None
    numbers: Indexes = np.flatnonzero(~task.plan.narrow)
    numbers = numbers[np.argsort(np.diff(task.part.factor_starts)[numbers], kind="stable")]
    for place, number in enumerate(numbers):
        if answer.conflict is None:
            yield task.part.component(number), max(deadline - time.monotonic(), 0) / (len(numbers) - place)


def _search(piece: Part, weights: Floats, seconds: float, seed: int) -> Answer:
    from topoi.logic.solve import highs

    deadline, unit = time.monotonic() + seconds, np.abs(weights[weights != 0]).min(initial=1.0)

    def cost(values: Floats | None) -> float:
        return np.inf if values is None else float(weights @ violations(piece.network, values))

    def proven() -> bool:
        return best is not None and cost(best) - bound <= 1e-9 * (unit + abs(cost(best)))

    guessing, method = len(weights) > _SMALL or seconds < _LEAST_SECONDS, "relaxation and annealing"
    best, bound = _guess(piece, weights, seconds / 2, seed) if guessing else (None, -np.inf)
    if not proven() and len(weights) <= _HUGE and deadline - time.monotonic() >= _LEAST_SECONDS / 2:
        outcome = highs.optimise(*highs.as_clauses(piece.network, weights), deadline - time.monotonic(), best)
        if outcome.bound == np.inf:
            return _conflicted(piece, True, seconds)
        best, method = min(outcome.values, best, key=cost), "integer program"
        bound = cost(best) if outcome.proven else max(bound, outcome.bound)
    if not proven() and not guessing:
        guess, below = _guess(piece, weights, seconds / 10, seed)
        best, bound = min(best, guess, key=cost), max(bound, below)
    if best is None:
        if (allowed := _any_allowed(piece, True, seconds)).conflict is not None:
            return allowed
        best = allowed.values
    return (
        Answer(best, methods={method: 1})
        if proven()
        else Answer(best, "cut short", cost(best) - bound, methods={method: 1})
    )


def _guess(piece: Part, weights: Floats, seconds: float, seed: int) -> tuple[Floats | None, float]:
    """Good true or false values, unless all that were tried broke a hard rule; and a bound below the least cost."""
    from topoi.logic.solve.gibbs import Sampler
    from topoi.logic.solve.highs import as_clauses

    clauses, costs = as_clauses(piece.network, weights)
    steps = _steps(piece, seconds / 2)
    found = descend(replace(piece, network=clauses), costs.clip(min=0), steps, min(steps, 2000))
    best = Sampler(piece, weights, np.random.default_rng(seed)).anneal(found.values, int(np.clip(steps / 40, 2, 200)))
    return best, float(costs.clip(max=0).sum() + found.bounds[np.isfinite(found.bounds)].sum())


def _mended(piece: Part, weights: Floats, values: Floats, suspect: bool, seconds: float) -> Answer:
    """For soft values that did not converge: HiGHS's if it is quick, or else these, moved until the hard rules hold."""

    def holding(found: Floats) -> bool:
        return bool(violations(piece.network, found)[piece.network.hard].max(initial=0) <= TOLERANCE)

    if len(weights) <= _SMALL and seconds >= _LEAST_SECONDS:
        from topoi.logic.solve.highs import optimise

        exact = optimise(piece.network, weights, seconds / 2, integer=False)
        if exact.proven and exact.values is not None and holding(exact.values):
            return Answer(exact.values, "converged")
    if not suspect:
        moved = descend(piece, np.zeros(len(weights)), max(500, _steps(piece, seconds / 2)), 0, values).values
        if holding(moved):
            return Answer(moved, "cut short")
    return _any_allowed(piece, False, seconds)


def _any_allowed(piece: Part, integer: bool, seconds: float) -> Answer:
    """Any values under which the hard rules hold."""
    firsts = np.zeros(len(piece.nodes.variable_of))
    firsts[piece.nodes.starts[:-1]] = 1
    if not violations(piece.network, values := piece.nodes.values(firsts))[piece.network.hard].any():
        return Answer(values, "cut short")
    from topoi.logic.solve import highs

    outcome = highs.feasible(piece.network, np.flatnonzero(piece.network.hard), integer, max(seconds, _GRACE))
    if outcome.bound == np.inf:
        return _conflicted(piece, integer, seconds)
    if outcome.values is None:
        raise TopoiError("No answer that keeps the hard rules was found in time. Raise --time-limit.")
    return Answer(outcome.values, "cut short")


def _conflicted(piece: Part, integer: bool, seconds: float) -> Answer:
    from topoi.logic.solve.highs import find_conflict

    return Answer(
        np.zeros(piece.network.size), conflict=find_conflict(piece.network, integer, min(max(seconds, 2), _GRACE))
    )


def _steps(part: Part, seconds: float, least: int = 12) -> int:
    """Time is counted in work done, so that the same input always gives the same values."""
    work = len(part.network.variables) + part.network.size + 1
    return int(np.clip(seconds * _ENTRIES_A_SECOND / work, least, _MOST_STEPS))
