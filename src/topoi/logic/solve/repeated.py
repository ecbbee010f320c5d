"""Solves one network again and again as its weights change, each time from where it was.

Narrow components are exact. Wide ones get a fixed amount of sampling, so the same calls always give the same answers.
"""

import sys
from typing import NamedTuple

import numpy as np

from topoi.logic.network import Floats, Indexes, Network, violations
from topoi.logic.solve.hinge import descend
from topoi.logic.solve.ordering import plan_elimination
from topoi.logic.solve.parts import split
from topoi.logic.solve.solver import Solver

QUICK = 12.0  # as `ordering.WIDEST`; above it, sampling is the quicker way
_SOFT_STEPS, _SWEEPS = 60, 3  # for each call that goes on from the last
_STARTS, _FRESH_SWEEPS = 6, 60  # for an answer that is to stand by itself
_FROZEN = 1e6  # an inverse temperature


class Outcome(NamedTuple):
    values: Floats
    violations: Floats  # of each factor; for marginals, on average
    cost: float  # the least, or for marginals minus the log of the partition function; a guess unless `exact`


class Repeated:
    def __init__(self, network: Network, mode: str, rng: np.random.Generator, widest: float = QUICK) -> None:
        self._network, self._mode, self.exact = network, mode, True
        self._part = next(iter(split(network, sys.maxsize)), None)
        self._values: Floats | None = None
        self._chain: Indexes | None = None
        if self._part is not None and mode != "soft":
            self._plan = plan_elimination(self._part, widest)
            self.exact = bool(self._plan.narrow.all())
            if not self.exact:
                from topoi.logic.solve.gibbs import Sampler

                self._wide = self._part.together(~self._plan.narrow)
                self._sampler = Sampler(self._wide, np.zeros(len(self._wide.factors)), rng)

    def solve(self, weights: Floats, thorough: bool = False) -> Outcome:
        """Raises `ConflictError` if it finds that the hard rules cannot hold."""
        whole = Outcome(np.zeros(self._network.size), np.zeros(len(weights)), 0.0)
        if (part := self._part) is None:
            return whole
        own = weights[part.factors]
        if self._mode == "soft":
            steps = _SOFT_STEPS * (20 if thorough else 5 if self._values is None else 1)
            values = self._values = descend(part, own, steps, steps, self._values).values
            broken = violations(part.network, values)
            cost = float(own @ broken)
        else:
            values, broken, cost = self._discrete(own, thorough)
        if not np.isfinite(cost):
            Solver(self._network, "map").solve(np.zeros(len(weights)))
        whole.values[part.variables], whole.violations[part.factors] = values, broken
        return whole._replace(cost=cost)

    def _discrete(self, weights: Floats, thorough: bool) -> Outcome:
        from topoi.logic.solve.elimination import eliminate

        assert self._part is not None
        values, broken, totals = eliminate(self._part, self._plan, weights, self._mode == "marginal")
        broken, cost = broken if self._mode == "marginal" else violations(self._part.network, values), totals.sum()
        if not self.exact:
            own = weights[self._wide.factors]
            found = self._afresh(own) if thorough else self._onwards(own)
            values[self._wide.variables], broken[self._wide.factors], cost = (
                found.values,
                found.violations,
                cost + found.cost,
            )
        return Outcome(values, broken, float(cost))

    def _onwards(self, weights: Floats) -> Outcome:
        if self._chain is None or self._mode == "map":
            sweeps = _FRESH_SWEEPS if self._chain is None else _SWEEPS
            self._chain = self._sampler.follow(self._chain, weights, self._cooling(sweeps, self._chain is None))[0]
        coldness = np.full(1, _FROZEN) if self._mode == "map" else np.ones(_SWEEPS)
        self._chain, values, broken = self._sampler.follow(self._chain, weights, coldness)
        return Outcome(values, broken, float(weights @ broken))

    def _afresh(self, weights: Floats) -> Outcome:
        """The cheapest of several annealed chains. One that stayed in a poor region would only blur a mean."""
        found = []
        for _ in range(_STARTS):
            self._chain = None
            found.append((self._onwards(weights).cost, self._chain))
        self._chain = min(found, key=lambda each: each[0])[1]
        coldness = np.full(1, _FROZEN) if self._mode == "map" else np.ones(_FRESH_SWEEPS)
        self._chain, values, broken = self._sampler.follow(self._chain, weights, coldness)
        return Outcome(values, broken, float(weights @ broken))

    def _cooling(self, sweeps: int, from_hot: bool) -> Floats:
        if self._mode == "marginal":
            return np.geomspace(0.05, 1, sweeps)
        return np.append(np.geomspace(0.05 if from_hot else 1, 4, sweeps), _FROZEN)
