"""The label model: how far to trust each labelling function, from how they agree."""

from typing import NamedTuple

import numpy as np

from topoi.logic.network import Floats, Indexes, Mask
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
        return _weigh(self, weights)[0]

    def fit(self, start: Floats, learned: Mask) -> Floats:
        """The functions' weights, by EM."""
        weights, sizes = start.copy(), np.abs(self.strengths)
        most, against = (
            np.bincount(self.functions, sizes, len(start)),
            np.bincount(self.functions, self.strengths, len(start)),
        )
        against = (most + against) / 2  # the violation if no state that it names were true
        tally = Tally(most, (against - _weigh(self, 0 * start)[1]) / most.clip(min=1e-9), start)
        for _ in range(_STEPS):
            before, weights = weights, np.where(learned, tally.weights(against - _weigh(self, weights)[1]), start)
            if np.abs(weights - before).max(initial=0) < _SETTLED:
                break
        return weights


@kernel
def _weigh(votes: Votes, weights: Floats) -> tuple[Floats, Floats]:
    """Each state's probability, and each function's total of its strengths times those."""
    chances, totals = np.zeros(votes.starts[-1]), np.zeros(len(weights))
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
    for vote in range(len(votes.states)):
        totals[np.uint64(votes.functions[vote])] += votes.strengths[vote] * chances[np.uint64(votes.states[vote])]
    return chances, totals
