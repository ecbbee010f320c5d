"""Estimates with 95% intervals, where the rows of a group may be alike."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

_TAIL = 0.975
_Z = float(special.ndtri(_TAIL))


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def mean_test(values: NDArray[np.floating], groups: NDArray[np.intp]) -> tuple[Estimate, float]:
    """The mean with a cluster-robust t interval, and the one-sided p-value of its being above zero.

    Needs two groups or more.
    """
    mean = float(values.mean())
    error, freedom = _robust_error((values - mean) / len(values), groups)
    margin = float(special.stdtrit(freedom, _TAIL)) * error
    return Estimate(mean, mean - margin, mean + margin), float(special.stdtr(freedom, -mean / (error or 1e-300)))


def paired_change(before: NDArray[Any], after: NDArray[Any], groups: NDArray[np.intp]) -> Estimate:
    """The change in a share of hits on the same rows. A hit may be a mean over seeds.

    One made-up change each way keeps the interval open where few or no rows changed.

    >>> same = np.ones(8, dtype=bool)
    >>> round(paired_change(same, same, np.arange(8)).high, 2)
    0.42
    """
    changes = after.astype(np.float64) - before
    mean = float(changes.mean())
    error, freedom = _robust_error((changes - mean) / len(changes), groups)
    margin = float(special.stdtrit(freedom, _TAIL) * np.hypot(error, 2**0.5 / len(changes))) if freedom else 2.0
    return Estimate(mean, max(-1.0, mean - margin), min(1.0, mean + margin))


def share(hits: NDArray[np.bool_], groups: NDArray[np.intp] | None = None) -> Estimate:
    """Wilson's interval; with groups, on the number of independent rows that would be as informative.

    >>> [round(end, 3) for end in vars(share(np.arange(10) < 8)).values()]
    [0.8, 0.49, 0.943]
    """
    rate, size, z = float(hits.mean()), float(len(hits)), _Z
    if groups is not None and (count := len(np.unique(groups))) < len(hits):
        error, freedom = _robust_error((hits - rate) / size, groups)
        size = min(size, rate * (1 - rate) / error**2) if error > 1e-12 else count
        z = float(special.stdtrit(max(freedom, 1), _TAIL))
    return wilson(rate, size, z)


def wilson(rate: float, size: float, z: float = _Z) -> Estimate:
    centre = (rate + z**2 / (2 * size)) / (1 + z**2 / size)
    margin = z * (rate * (1 - rate) / size + z**2 / (4 * size**2)) ** 0.5 / (1 + z**2 / size)
    return Estimate(rate, min(rate, max(0.0, centre - margin)), max(rate, min(1.0, centre + margin)))


def share_difference(hits: NDArray[np.bool_], inside: NDArray[np.bool_], groups: NDArray[np.intp]) -> Estimate:
    """The share of hits inside less that outside: Newcombe's interval, or a cluster-robust one with groups."""
    first, second = share(hits[inside]), share(hits[~inside])
    gap = first.value - second.value
    below = float(np.hypot(first.value - first.low, second.high - second.value))
    above = float(np.hypot(first.high - first.value, second.value - second.low))
    if np.bincount(groups).max() > 1:
        pulls = np.where(inside, (hits - first.value) / inside.sum(), (second.value - hits) / (~inside).sum())
        freedom = max(1, len(np.unique(groups[inside])) - 1)
        margin = float(special.stdtrit(freedom, _TAIL)) * _robust_error(pulls, groups)[0]
        below, above = max(below, margin), max(above, margin)  # groups never add information
    return Estimate(gap, max(-second.high, gap - below), min(1 - second.low, gap + above))


def _robust_error(pulls: NDArray[np.floating], groups: NDArray[np.intp]) -> tuple[float, int]:
    """The standard error of an estimate, from each row's pull on it, and its degrees of freedom."""
    totals = np.bincount(np.unique(groups, return_inverse=True)[1], pulls)
    freedom = len(totals) - 1
    return float(np.sqrt((totals**2).sum() * len(totals) / max(freedom, 1))), freedom
