"""Mislabelled concepts: do a concept's training labels disagree with its trusted ones, and harm the model?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topoi.jobs.audit.sample import Sample
from topoi.models.ridge import Array, Ridge, Rows, squared_error
from topoi.stats.intervals import Estimate, mean_test
from topoi.stats.permutation import p_values

_LEAST = 3  # independent rows on each side


@dataclass(frozen=True)
class Mislabelling:
    label: int  # the one that the concept's training rows have most in excess of its trusted rows
    trusted_rows: int
    # On the concept's trusted rows: trained on all training rows, and without the concept's.
    accuracy: float
    accuracy_without: float
    effect: Estimate  # how much the squared error on them falls
    p: float


def measure_mislabelling(
    sample: Sample, members: Sequence[Rows], shuffles: int, rng: np.random.Generator
) -> list[Mislabelling | None]:
    """None for a concept with too few training or trusted rows to compare.

    That removal helps is no test, since a concept's correct labels can mislead by chance. The test is whether
    its training and trusted rows could have been swapped, judged by a model that saw neither.
    """
    if not sample.trusted.any():
        return [None] * len(members)
    model = Ridge(sample.features, np.flatnonzero(~sample.trusted))
    judge = Ridge(sample.features, np.arange(len(sample)))
    weights, judge_weights = model.fit(sample.targets), judge.fit(sample.targets)
    units = 2 * sample.groups + sample.trusted  # a group's rows on one side count as one
    kept = _same_label_shares(sample, units, rng)

    def measure(rows: Rows) -> Mislabelling | None:
        training, trusted = rows[~sample.trusted[rows]], rows[sample.trusted[rows]]
        shuffled = rng.permutation(rows)
        compared = shuffled[np.unique(units[shuffled], return_index=True)[1]]
        if np.bincount(sample.trusted[compared], minlength=2).min() < _LEAST or len(training) == len(model.rows):
            return None
        targets, labels = sample.targets[trusted], sample.labels[trusted]
        before = sample.features[trusted] @ weights
        after = sample.features[trusted] @ model.refit_without(training, weights, sample.targets)
        effect = mean_test(squared_error(before, targets) - squared_error(after, targets), sample.groups[trusted])[0]

        p = 1.0
        if effect.value > 0:
            without = judge.refit_without(rows, judge_weights, sample.targets)
            # The label shares of the two sides may differ by design, which thinning allows for, or because other
            # concepts are mislabelled, which it distorts. So the concept must fail both ways.
            p = max(_swap_test(sample, each, without, shuffles, rng) for each in (compared, compared[kept[compared]]))
        return Mislabelling(
            label=int((sample.targets[training].mean(axis=0) - targets.mean(axis=0)).argmax()),
            trusted_rows=len(trusted),
            accuracy=float((before.argmax(axis=1) == labels).mean()),
            accuracy_without=float((after.argmax(axis=1) == labels).mean()),
            effect=effect,
            p=p,
        )

    return [measure(rows) for rows in members]


def _swap_test(sample: Sample, rows: Rows, judge: Array, shuffles: int, rng: np.random.Generator) -> float:
    """Whether the trusted among `rows` agree more with the `judge`, or have less of a label, than the others.

    Rows swap only with rows that the judge scores alike, since trusted sets often favour clear-cut texts.
    """
    scores = sample.features[rows] @ judge
    order = np.lexsort((scores.max(axis=1), scores.argmax(axis=1)))
    scores, targets, roles = scores[order], sample.targets[rows[order]], sample.trusted[rows[order]]
    if roles.all() or not roles.any():
        return 1.0
    strata = np.arange(len(rows)) * max(1, min(roles.sum(), (~roles).sum()) // _LEAST) // len(rows)
    residuals = targets - scores
    signs = np.column_stack([(residuals * (scores - scores.mean(axis=1, keepdims=True))).sum(axis=1), -residuals])
    signs -= np.array([signs[strata == stratum].mean(axis=0) for stratum in range(strata[-1] + 1)])[strata]
    signs /= signs.std(axis=0) + 1e-12

    def null(count: int, _: NDArray[np.intp]) -> Array:
        swapped = roles[np.argsort(strata + rng.random((count, len(rows))), axis=1)]
        return (swapped @ signs).max(axis=1)[None]

    return float(p_values((roles @ signs).max(keepdims=True), null, shuffles, 2 * len(rows))[0])


def _same_label_shares(sample: Sample, units: NDArray[np.intp], rng: np.random.Generator) -> NDArray[np.bool_]:
    """All trusted rows, and training rows thinned to the same label shares, with each unit weighing the same."""
    weighted = sample.targets / np.bincount(units)[units, None]
    training, trusted = (weighted[side].sum(axis=0) for side in (~sample.trusted, sample.trusted))
    ratio = np.divide(trusted, training, out=np.zeros_like(trusted), where=training >= _LEAST)
    return sample.trusted | (rng.random(len(sample)) * ratio.max() < ratio[sample.labels])
