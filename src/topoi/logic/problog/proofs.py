"""An atom's most probable proofs, found by a best-first search of its formula."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topoi.logic.problog.circuit import NEVER
from topoi.logic.problog.formula import Formula, Literal

MOST_STEPS = 300_000


class Proof(NamedTuple):
    literals: frozenset[int]  # probabilistic facts and negated goals
    bound: float  # the log of the facts' probability, which negated goals can only lower


class SearchStoppedError(Exception):
    pass


def proofs(formula: Formula, goal: Literal, weights: NDArray[np.float64]) -> Iterator[Proof]:
    """By falling bound. One that only adds to an earlier one is left out."""
    if goal is None:
        return
    # Goals are a linked list of (literal, the goals above it as such a list, the rest).
    heap: list[tuple[float, int, frozenset[int], Any]] = [(0.0, 0, frozenset(), (goal, None, None) if goal else None)]
    found: list[frozenset[int]] = []
    turns = count(-1, -1)  # of equals the newest first, so that the search goes deep
    for _ in range(MOST_STEPS):
        if not heap:
            return
        cost, _, used, goals = heapq.heappop(heap)
        if any(each <= used for each in found):
            continue
        if goals is None:
            found.append(used)
            yield Proof(used, -cost)
            continue
        literal, above, rest = goals
        options: list[tuple[float, frozenset[int], Any]] = []
        if literal in used:
            options = [(cost, used, rest)]
        elif literal < 0 and -literal not in used:
            options = [(cost, used | {literal}, rest)]
        elif literal in formula.leaves:
            choice, value = formula.leaves[literal]
            if -literal not in used and all(formula.leaves.get(each, (-1,))[0] != choice for each in used):
                options = [(cost - weights[formula.starts[choice] + value], used | {literal}, rest)]
        elif literal > 0 and not _among(literal, above):
            every, children = formula.gates[literal]
            for child in reversed(children * every):
                rest = child, (literal, above), rest
            options = (
                [(cost, used, rest)]
                if every
                else [(cost, used, (each, (literal, above), rest)) for each in reversed(children)]
            )
        for cost, used, goals in options:
            if cost < -NEVER / 2:
                heapq.heappush(heap, (cost, next(turns), used, goals))
    raise SearchStoppedError


def _among(literal: int, above: Any) -> bool:
    while above is not None and above[0] != literal:
        above = above[1]
    return above is not None
