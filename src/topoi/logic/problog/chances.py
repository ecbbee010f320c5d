"""Learns the probabilities marked t(_) by EM, where there is no network to train beside them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topoi.logic.problog.circuit import NEVER, Indexes
from topoi.logic.problog.weights import Floats, Weights
from topoi.runtime.errors import TopoiError, listed

_ROUNDS, _SETTLED = 300, 1e-6
_TINY = 1e-12  # below which no learned probability goes, since EM never leaves zero


class Layout(NamedTuple):
    """For each learned probability."""

    groups: Indexes
    free: NDArray[np.bool_]
    written: Floats  # what is fixed, or a start; NaN for none

    @classmethod
    def of(cls, weights: Weights) -> "Layout":
        rows = [
            (number, not fixed, np.nan if value is None else value)
            for number, (declared, _, _) in enumerate(weights.groups.values())
            for fixed, value in list(zip((*declared.fixed, False), (*declared.written, None), strict=True))[
                : declared.size
            ]
        ]
        groups, free, written = np.reshape(rows, (-1, 3)).T
        return cls(groups.astype(np.int64), free > 0, written)

    def total(self, amounts: Floats) -> Floats:
        """Over each one's group."""
        return np.bincount(self.groups, amounts)[self.groups].astype(np.float64)

    @property
    def mass(self) -> Floats:
        """That the free ones of its group share."""
        return (1 - self.total(np.where(self.free, 0, self.written))).clip(min=0)

    def normalised(self, amounts: Floats) -> Floats:
        amounts = amounts.clip(min=_TINY) * self.free
        return np.where(self.free, self.mass * amounts / self.total(amounts), self.written)

    def start(self, rng: np.random.Generator, heeding: bool = True) -> Floats:
        """At random; if `heeding`, only where the program gives none."""
        drawn, given = (
            rng.uniform(0.2, 1, len(self.free)),
            np.where(self.free & ~np.isnan(self.written) & heeding, self.written, 0),
        )
        drawn *= self.free & (np.isnan(self.written) | (not heeding))
        return self.normalised(
            given.clip(min=1e-3)
            + drawn / self.total(drawn).clip(min=_TINY) * (self.mass - self.total(given)).clip(min=0)
        )


class Fit(NamedTuple):
    chances: Floats
    counts: Floats  # how often each value is expected to have been chosen, where that mattered
    likelihood: float  # its log
    settled: bool


def expected_counts(weights: Weights, chances: Floats) -> tuple[Floats, float]:
    counts, likelihood, first = np.zeros(len(weights.written) + len(chances)), 0.0, np.zeros(1, np.int64)
    for number, shape in enumerate(weights.examples.shapes):
        own, amounts = (
            weights.logs(number, first, chances, ()),
            np.bincount(shape.targets.ravel(), shape.shares.ravel()),
        )
        logs, nodes = shape.circuit.upward(own), np.flatnonzero(amounts)
        refuse_impossible(weights, shape.rows, logs[shape.targets, 0], shape.shares)
        gradient = shape.circuit.downward(own, logs, nodes, 0 * nodes, amounts[nodes])
        np.add.at(counts, weights.places([(number, first)])[1][0][:, 0], gradient[:, 0])
        likelihood += float(amounts[nodes] @ logs[nodes, 0])
    return counts[len(weights.written) :], likelihood


def refuse_impossible(weights: Weights, rows: Indexes, logs: Floats, shares: Floats) -> None:
    if len(never := rows[((logs < NEVER / 2) & (shares > 0)).any(axis=1)]):
        examples, several = (
            weights.examples,
            any(each.declared.fixed.count(False) > 1 for each in weights.groups.values()),
        )
        names = listed(never + 1 if examples.names is None else examples.names.gather(never))
        raise TopoiError(
            f"{examples.name}: the program cannot give example {names}, whatever is learned. "
            f"Mend the data, or add a clause that allows it.{' Several t(_) heads always add up to 1.' * several}"
        )


def fit_chances(weights: Weights, layout: Layout, chances: Floats) -> Fit:
    """Each round takes two EM steps and goes further along them (SQUAREM), unless that is worse."""

    def step(chances: Floats) -> Fit:
        counts, likelihood = expected_counts(weights, chances)
        return Fit(
            layout.normalised(np.where(layout.total(counts * layout.free) > 0, counts, chances)),
            counts,
            likelihood,
            False,
        )

    for _ in range(_ROUNDS):
        once = step(chances)
        if np.abs(once.chances - chances).max(initial=0) < _SETTLED:
            return once._replace(settled=True)
        twice = step(once.chances)
        change, bend = once.chances - chances, twice.chances - 2 * once.chances + chances
        reach = max(1.0, float(np.linalg.norm(change) / (np.linalg.norm(bend) + _TINY)))
        further = step(
            layout.normalised(np.maximum(chances + 2 * reach * change + reach**2 * bend, twice.chances / 100))
        )
        chances = (further if further.likelihood >= twice.likelihood else twice).chances
    return step(chances)
