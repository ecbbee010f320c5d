"""The losses that go through inference. Each is a cost with the labels less the cost without, so its gradient for a
factor's weight is the difference of that factor's violations."""

from typing import Protocol

import numpy as np

from topoi.logic.network import EQUALITY, SQUARED, Floats, Network, conditioned, joined, singles, violations
from topoi.logic.solve.nodes import find_nodes
from topoi.logic.solve.repeated import QUICK, Repeated

_NUDGE = 0.2  # of a label, beside the mean weight on a variable


class Loss(Protocol):
    @property
    def exact(self) -> bool:
        """Whether its value is right, and not only a guess beside a noisy gradient."""

    def __call__(self, weights: Floats) -> tuple[float, Floats]: ...


class Contrast:
    """With `margin`, the structured hinge: the best answer that fits the labels must beat each other answer by the
    number of its mistakes. Without, minus the log of the labels' probability. `gold` is NaN where unknown."""

    def __init__(
        self, network: Network, gold: Floats, margin: bool, rng: np.random.Generator, widest: float = QUICK
    ) -> None:
        mode, nodes = "map" if margin else "marginal", find_nodes(network)
        # Where one of several is right, a mistake counts once.
        settled = np.bincount(nodes.of_variable, gold == 1, len(nodes.starts)) > 0
        marked = np.flatnonzero(margin & ((gold == 1) | ((gold == 0) & ~settled[nodes.of_variable])))
        mistakes = singles(marked, 1 - 2 * gold[marked], gold[marked], 0, network.size)
        self._margins = np.full(len(marked), -1.0)
        self._free = Repeated(joined([network, mistakes], network.size), mode, rng, widest)
        rest, self._kept = conditioned(network, gold)
        self._clamped, self._constant = Repeated(rest, mode, rng, widest), violations(network, np.nan_to_num(gold))
        self._constant[self._kept] = 0
        self.exact = self._free.exact and self._clamped.exact

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        free, clamped = self._free.solve(np.append(weights, self._margins)), self._clamped.solve(weights[self._kept])
        gradient = self._constant - free.violations[: len(weights)]
        gradient[self._kept] += clamped.violations
        return float(weights @ self._constant) + clamped.cost - free.cost, gradient


class Nudge:
    """For soft values: what the least cost gains when each label pulls gently on its atom, over the pull's weight.

    As the pull weakens, that is the answer's squared error. It does not change with the scale of the weights.
    """

    exact = True

    def __init__(self, network: Network, gold: Floats, rng: np.random.Generator) -> None:
        marked = np.flatnonzero(~np.isnan(gold))
        errors = singles(marked, np.ones(len(marked)), -gold[marked], EQUALITY | SQUARED, network.size)
        self._free, self._nudged = (
            Repeated(each, "soft", rng) for each in (network, joined([network, errors], network.size))
        )
        self._labels, self._shares = len(marked), _NUDGE * ~network.hard / network.size

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        pull = float(self._shares @ weights) or 1.0
        free, nudged = self._free.solve(weights), self._nudged.solve(np.append(weights, np.full(self._labels, pull)))
        broken, errors = np.split(nudged.violations, [len(weights)])
        loss = (nudged.cost - free.cost) / pull
        return loss, (broken - free.violations + self._shares * (errors.sum() - loss)) / pull
