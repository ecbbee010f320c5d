"""Prediction-powered shares: the mean of all rows' predictions, corrected by their errors on a random sample.

The predictions count by a factor that is fitted to the sample (PPI++), so useless ones
leave the sample's own estimate. Intervals are for the population that the clusters were drawn from.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from topoi.stats.intervals import Estimate, wilson

Floats = NDArray[np.floating]

_TAIL = 0.975
_UNSEEN = 2.0  # errors that are assumed where the sample has none, which may be luck; fewer as it shows some


@dataclass(frozen=True, eq=False)
class Share:
    value: float
    clusters: NDArray[np.intp]  # those with rows here, ascending
    pulls: Floats  # of each on the value
    variance: float
    freedom: float
    rows: int
    labelled: int
    noise: float  # the variance of a label, given its prediction

    @property
    def interval(self) -> Estimate:
        return self.at(float(special.stdtrit(self.freedom, _TAIL)))

    def at(self, errors: float) -> Estimate:
        """Wilson's interval, on the number of independent labels that would be as informative."""
        if (spread := self.value * (1 - self.value)) < 1e-12:  # then nothing shows how alike a cluster's rows are
            return wilson(self.value, min(self.labelled, len(self.clusters)), errors)
        return wilson(self.value, min(self.rows, spread / max(self.variance, 1e-300)), errors)

    def labels_needed(self, margin: float) -> int | None:
        """In all, for an interval of about plus or minus `margin`. None if labelling every row would not do."""
        interval = self.interval
        errors = float(special.stdtrit(self.freedom, _TAIL))
        excess = ((interval.high - interval.low) ** 2 / 4 - margin**2) / errors**2
        if excess <= 0:
            return self.labelled
        reciprocal = 1 / self.labelled - excess / self.noise
        return math.ceil(1 / reciprocal) if reciprocal >= 1 / self.rows else None


def corrected(predicted: Floats, gold: Floats, clusters: NDArray[np.intp], weights: Floats | None = None) -> Share:
    """`gold` is NaN outside the sample. `weights` are for each row, the inverse of its chance to be sampled.

    >>> predicted, gold = np.repeat([1.0, 0.0], 50), np.full(100, np.nan)
    >>> gold[:4], gold[-12:] = [1, 1, 1, 0], 0  # a quarter of the positives are false
    >>> round(corrected(predicted, gold, np.arange(100)).value, 3)
    0.375
    """
    sample = ~np.isnan(gold)
    rows, labelled = len(gold), int(sample.sum())
    parts = sample * (1.0 if weights is None else weights)
    parts, gold = parts / parts.sum(), np.nan_to_num(gold)
    centred = predicted - parts @ predicted
    factor = float(np.clip(parts @ (centred * gold) / max(parts @ centred**2, 1e-12), 0, 1))
    errors = gold - factor * predicted
    value = factor * predicted.mean() + parts @ errors
    errors = errors - parts @ errors

    present, own = np.unique(clusters, return_inverse=True)
    of_rows, of_sample = np.bincount(own) / rows, np.bincount(own, parts)
    # A large cluster draws the mean towards itself, which hides part of its pull.
    pulls = np.bincount(own, factor * (predicted - predicted.mean()) / rows) / np.sqrt((1 - of_rows).clip(min=0.01))
    pulls += np.bincount(own, parts * errors) / np.sqrt((1 - of_sample).clip(min=0.01))
    noise = float(parts @ errors**2)
    unseen = _UNSEEN * factor**2 * (1 - labelled / rows) / labelled / (1 + noise * labelled)
    return Share(
        value=float(np.clip(value, 0, 1).round(12)),
        clusters=present,
        pulls=pulls,
        variance=float(pulls @ pulls + unseen / labelled),
        freedom=max(1.0, 1 / max(float(each @ each) for each in (of_rows, of_sample)) - 1),
        rows=rows,
        labelled=labelled,
        noise=noise + max(unseen, 1e-12),
    )


def difference(first: Share, second: Share) -> tuple[Estimate, float]:
    """The first less the second, by Newcombe's method with the clusters that both have, and a two-sided p-value."""
    _, ones, others = np.intersect1d(first.clusters, second.clusters, assume_unique=True, return_indices=True)
    together = float(first.pulls[ones] @ second.pulls[others]) / max(
        math.sqrt(first.variance * second.variance), 1e-300
    )
    gap, weights = first.value - second.value, np.array([first.variance, second.variance]) + 1e-300
    weights /= weights.sum()
    freedom = float(1 / (weights**2 / [first.freedom, second.freedom]).sum())  # Welch's

    def ends(errors: float) -> tuple[float, float]:
        one, other = first.at(errors), second.at(errors)
        sides = (one.value - one.low, other.high - other.value), (one.high - one.value, other.value - other.low)
        plain = errors * math.sqrt(first.variance), errors * math.sqrt(second.variance)  # wider, with few clusters
        below, above, least = (math.sqrt(max(a * a + b * b - 2 * together * a * b, 0)) for a, b in (*sides, plain))
        return gap - max(below, least), gap + max(above, least)

    least, most = 0.0, 40.0  # bounds on the number of standard errors at which the interval reaches zero
    for _ in range(20):
        low, high = ends(middle := (least + most) / 2)
        least, most = (least, middle) if low <= 0 <= high else (middle, most)
    low, high = ends(float(special.stdtrit(freedom, _TAIL)))
    return Estimate(gap, max(low, -1.0), min(high, 1.0)), float(2 * special.stdtr(freedom, -least))
