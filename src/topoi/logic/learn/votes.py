"""The label model: how far to trust each labelling function, from how they agree."""

from typing import NamedTuple

import numpy as np

from topoi.logic.network import Floats, Indexes, Mask, totals
from topoi.runtime.compiled import kernel

_PRIOR = 10.0  # groundings' worth of trust in a written weight
_STEPS, _SETTLED = 100, 0.003


class Tally(NamedTuple):
    """For each rule whose weight is learned without labels."""

    most: Floats  # its violation if all its groundings were broken
    chance: Floats  # the share of that which random values give
    start: Floats

    def weights(self, broken: Floats) -> Floats:
        """Those under which each rule, were it alone, would be broken that much."""
        odds = (chance := self.chance.clip(1e-6, 1 - 1e-6)) / (1 - chance)
        expected = 1 / (1 + np.exp(self.start.clip(-30, 30)) / odds)
        rate = (broken + _PRIOR * expected) / (self.most + _PRIOR)
        return np.log(odds * (1 - rate) / rate)


class Votes(NamedTuple):
    """A vote speaks for one state of a decision, or with a negative strength against it."""

    starts: Indexes  # of each decision's states
    states: Indexes
    functions: Indexes
    strengths: Floats

    def only(self, kept: Mask) -> "Votes":
        return Votes(self.starts, self.states[kept], self.functions[kept], self.strengths[kept])

    def beliefs(self, weights: Floats) -> Floats:
        """Each state's probability."""
        return _beliefs(self, weights)

    def broken(self, chances: Floats, weights: Floats, start: Floats) -> Floats:
        """Each function's expected violation, by these `chances` but with its own weight set back to its `start`.

        A function that judged itself would only grow surer, until the value with most votes had taken every decision.
        """
        return _broken(self, chances, start - weights)

    def fit(self, start: Floats, learned: Mask) -> Floats:
        """The functions' weights, by EM."""
        weights, most, even = start, totals(self.functions, np.abs(self.strengths), len(start)), 0 * start
        tally = Tally(most, self.broken(self.beliefs(even), even, even) / most.clip(min=1e-9), start)
        for _ in range(_STEPS):
            broken = self.broken(self.beliefs(weights), weights, start)
            before, weights = weights, np.where(learned, tally.weights(broken), start)
            if np.abs(weights - before).max(initial=0) < _SETTLED:
                break
        return weights


@kernel
def _beliefs(votes: Votes, weights: Floats) -> Floats:
    chances = np.zeros(votes.starts[-1])
    for vote in range(len(votes.states)):
        chances[np.uint64(votes.states[vote])] += weights[np.uint64(votes.functions[vote])] * votes.strengths[vote]
    for decision in range(len(votes.starts) - 1):
        own, best, mass = range(np.uint64(votes.starts[decision]), np.uint64(votes.starts[decision + 1])), -np.inf, 0.0
        for state in own:
            best = max(best, chances[state])
        for state in own:
            chances[state] = np.exp(chances[state] - best)
            mass += chances[state]
        for state in own:
            chances[state] /= mass
    return chances


@kernel
def _broken(votes: Votes, chances: Floats, changes: Floats) -> Floats:
    found, factors = np.zeros(len(changes)), np.exp(changes)
    for vote in range(len(votes.states)):
        function, strength, chance = (
            np.uint64(votes.functions[vote]),
            votes.strengths[vote],
            chances[np.uint64(votes.states[vote])],
        )
        true = chance * (factors[function] if strength == 1 else factors[function] ** strength)
        found[function] += abs(strength) * (1 - chance if strength > 0 else true) / (true + 1 - chance)
    return found
