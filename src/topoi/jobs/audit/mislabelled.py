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
    model, judge = (Ridge(sample.features, np.flatnonzero(rows)) for rows in (~sample.trusted, sample.labels >= 0))
    weights, judge_weights = model.fit(sample.targets), judge.fit(sample.targets)
    comparable = _same_label_shares(sample, rng)

    def measure(rows: Rows) -> Mislabelling | None:
        training, trusted = rows[~sample.trusted[rows]], rows[sample.trusted[rows]]
        sides = [_one_a_group(sample, side[comparable[side]], rng) for side in (training, trusted)]
        if min(map(len, sides)) < _LEAST or len(training) == len(model.rows):
            return None
        targets, labels = sample.targets[trusted], sample.labels[trusted]
        before = sample.features[trusted] @ weights
        after = sample.features[trusted] @ model.refit_without(training, weights, sample.targets)
        effect = mean_test(squared_error(before, targets) - squared_error(after, targets), sample.groups[trusted])[0]

        p = 1.0
        if effect.value > 0:
            both = np.concatenate(sides)
            scores = sample.features[both] @ judge.refit_without(rows, judge_weights, sample.targets)
            signs = np.column_stack([-squared_error(scores, sample.targets[both]), -sample.targets[both]])
            p = _swap_test(signs, len(sides[1]), shuffles, rng)
        return Mislabelling(
            label=int((sample.targets[training].mean(axis=0) - targets.mean(axis=0)).argmax()),
            trusted_rows=len(trusted),
            accuracy=float((before.argmax(axis=1) == labels).mean()),
            accuracy_without=float((after.argmax(axis=1) == labels).mean()),
            effect=effect,
            p=p,
        )

    return [measure(rows) for rows in members]


def _swap_test(signs: Array, trusted: int, shuffles: int, rng: np.random.Generator) -> float:
    """Whether the last `trusted` rows are higher in any column of `signs` than as many drawn at random."""
    standard = (signs - signs.mean(axis=0)) / (signs.std(axis=0) + 1e-12)
    roles = (np.arange(len(signs)) >= len(signs) - trusted).astype(np.float64)

    def null(count: int, _: NDArray[np.intp]) -> Array:
        return (rng.permuted(np.tile(roles, (count, 1)), axis=1) @ standard).max(axis=1)[None]

    return float(p_values((roles @ standard).max(keepdims=True), null, shuffles, len(signs))[0])


def _same_label_shares(sample: Sample, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Rows to compare: all trusted ones, and training rows thinned to the same label shares.

    Otherwise a validation set that was balanced on purpose would make every concept look mislabelled.
    """
    training, trusted = (sample.targets[side].sum(axis=0) for side in (~sample.trusted, sample.trusted))
    ratio = np.where(training > 0, trusted / np.maximum(training, 1), 0)
    return sample.trusted | (rng.random(len(sample)) * ratio.max() < ratio[sample.labels])


def _one_a_group(sample: Sample, rows: Rows, rng: np.random.Generator) -> Rows:
    shuffled = rng.permutation(rows)
    return shuffled[np.unique(sample.groups[shuffled], return_index=True)[1]]
