"""Probabilities under the rules that also meet each `expect` on average, and are otherwise changed least."""

import numpy as np
from scipy import sparse

from topoi.logic.ground.grounder import RulePlan
from topoi.logic.ground.grounding import Grounding
from topoi.logic.ground.sizes import check_guide
from topoi.logic.network import EQUALITY, SLACK, Floats, joined, singles, totals
from topoi.logic.program import Statement
from topoi.logic.solve.repeated import Outcome, Repeated

_STEPS, _NEAR = 60, 0.002  # a share of the largest that an expectation could be off by


class Expecting:
    """Each ground expectation has a multiplier, which puts a cost on its atoms and grows while it is not met."""

    def __init__(self, grounding: Grounding, rng: np.random.Generator) -> None:
        size = grounding.network.size
        plans = [
            (each, RulePlan(rule, grounding.database, each.at))
            for each, rule in grounding.program.guides
            if not each.learned
        ]
        parts = [check_guide(*each).ground()[1] for each in plans]
        self._owners = [statement for (statement, _), part in zip(plans, parts, strict=True) for _ in part.kinds]
        wanted = self._wanted = joined(parts, size)
        least = wanted.constants + totals(wanted.owners, wanted.coefficients.clip(max=0), len(wanted.kinds))
        most = wanted.constants + totals(wanted.owners, wanted.coefficients.clip(min=0), len(wanted.kinds))
        for each in np.flatnonzero((least > SLACK) | ((most < -SLACK) & (wanted.kinds & EQUALITY > 0)))[:1]:
            self._owners[each].at.fail("no values can meet this. A share is written as 0.4, not 40.")
        self._used = np.unique(wanted.variables).astype(np.int64)
        self._matrix = sparse.csr_array(
            (wanted.coefficients, wanted.variables, wanted.starts), (len(wanted.kinds), size)
        )[:, self._used]
        costs = singles(self._used, np.ones(len(self._used)), np.zeros(len(self._used)), 0, size)
        self._solver, self._multipliers = (
            Repeated(joined([grounding.network, costs], size), "marginal", rng),
            np.zeros(len(wanted.kinds)),
        )
        self.unmet: list[Statement] = []  # in the last answer

    def plain(self, weights: Floats) -> Outcome:
        return self._solved(weights, 0 * self._multipliers, True)

    def solve(self, weights: Floats) -> Outcome:
        equal, squares, reach = self._wanted.kinds & EQUALITY > 0, self._matrix.power(2), abs(self._matrix).sum(axis=1)
        limits, before = np.ones(len(equal)), np.zeros(len(equal))
        for step in range(_STEPS):
            found = self._solved(weights, self._multipliers, step == 0)
            values = found.values[self._used]
            levels = self._wanted.constants + self._matrix @ values
            off = np.where(equal | (self._multipliers > 0), np.abs(levels), levels) > _NEAR * reach
            if not off.any():
                break
            # Half a Newton step, as if the atoms were independent; shorter after each that went too far.
            limits, before = np.where(levels * before < 0, limits / 2, limits), levels
            self._multipliers += (levels / (2 * squares @ (values * (1 - values)) + 1e-9)).clip(-limits, limits)
            self._multipliers = np.where(equal, self._multipliers, self._multipliers.clip(min=0))
        self.unmet = [self._owners[each] for each in np.flatnonzero(off & (np.abs(levels) > 10 * _NEAR * reach))]
        return found

    def _solved(self, weights: Floats, multipliers: Floats, thorough: bool) -> Outcome:
        found = self._solver.solve(np.append(weights, multipliers @ self._matrix), thorough)
        return found._replace(violations=found.violations[: len(weights)])
