"""Association: is one label more common among a concept's rows than among the others?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topoi.jobs.audit.sample import Sample
from topoi.models.ridge import Array, Rows
from topoi.runtime.progress import progress
from topoi.stats.intervals import Estimate, share_difference
from topoi.stats.permutation import Shuffler, p_values

_SPREAD_SHUFFLES = 200


@dataclass(frozen=True)
class Association:
    label: int  # the most over-represented
    share: float  # of that label among the concept's rows
    share_elsewhere: float
    effect: Estimate  # share - share_elsewhere
    chance_spread: float  # the standard deviation of that difference under shuffled labels
    p: float  # allows for having picked the label


def measure_associations(
    sample: Sample, members: Sequence[Rows], shuffles: int, rng: np.random.Generator
) -> list[Association]:
    shuffler = Shuffler(sample.labels, sample.groups)
    if sample.grouped:
        labels, p = _by_group(sample, members, shuffler, shuffles, rng)
    else:
        tails = np.array([_fisher(sample, rows) for rows in members])
        labels, p = tails.argmin(axis=1), np.minimum(1, tails.min(axis=1) * sample.classes)

    shuffled = shuffler.draw(_SPREAD_SHUFFLES, rng)
    totals = {label: (shuffled == label).sum(axis=0) for label in set(labels)}
    results = []
    for rows, label, p_value in zip(members, labels, p, strict=True):
        hits, inside = sample.labels == label, sample.mask(rows)
        by_chance = (shuffled[rows] == label).sum(axis=0)
        gaps = by_chance / len(rows) - (totals[label] - by_chance) / (len(sample) - len(rows))
        results.append(
            Association(
                label=int(label),
                share=float(hits[inside].mean()),
                share_elsewhere=float(hits[~inside].mean()),
                effect=share_difference(hits, inside, sample.groups),
                chance_spread=float(gaps.std()),
                p=float(p_value),
            )
        )
    return results


def _fisher(sample: Sample, rows: Rows) -> Array:
    """Fisher's exact one-sided p-value for each label, which is the limit of shuffling rows."""
    from scipy.stats import hypergeom

    totals, counts = sample.targets.sum(axis=0), sample.targets[rows].sum(axis=0)
    return hypergeom.sf(counts - 1, len(sample), totals, len(rows))


def _by_group(
    sample: Sample, members: Sequence[Rows], shuffler: Shuffler, shuffles: int, rng: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """A score test with a cluster-robust variance, referred to shuffles of groups."""
    everyone, sum_all = sample.group_totals(np.arange(len(sample)))
    parts = [sample.group_totals(rows) for rows in members]
    places = [np.searchsorted(everyone, present) for present, _ in parts]

    def scores(labellings: NDArray[np.integer], tests: NDArray[np.intp]) -> Array:
        """Shape (classes, tests, labellings)."""
        result = np.empty((sample.classes, len(tests), labellings.shape[1]))
        for label in range(sample.classes):
            excess = (labellings == label).astype(np.float64)
            excess -= excess.mean(axis=0)
            overall = sum_all @ excess
            squares = (overall**2).sum(axis=0)
            for position, test in enumerate(tests):
                # A group scores (its excess in the concept) - (the concept's share of rows) * (all its excess).
                # The square is expanded so that only the groups in the concept need a visit.
                rate, within = len(members[test]) / len(sample), parts[test][1] @ excess[members[test]]
                variance = (within * (within - 2 * rate * overall[places[test]])).sum(axis=0) + rate**2 * squares
                result[label, position] = within.sum(axis=0) / np.sqrt(np.maximum(variance, 1e-12))
        return result

    observed = scores(sample.labels[:, None], np.arange(len(members)))[..., 0]
    with progress("Testing associations", shuffles) as advance:
        p = p_values(
            observed.max(axis=0),
            lambda count, tests: scores(shuffler.draw(count, rng), tests).max(axis=0),
            shuffles,
            2 * len(sample),
            advance,
        )
    return observed.argmax(axis=0), p
