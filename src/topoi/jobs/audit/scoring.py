"""The model's accuracy, and what cleaning does to it, on rows that played no part in either."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topoi.jobs.audit.result import Cleaning, Score
from topoi.jobs.audit.sample import Sample
from topoi.jobs.audit.suspicion import Suspicion
from topoi.jobs.audit.validation import CrossValidation
from topoi.models.ridge import Array, Ridge
from topoi.stats.intervals import paired_change, share

Mask = NDArray[np.bool_]


def score(scores: Array, sample: Sample) -> Score:
    right = scores.argmax(axis=1) == sample.labels
    return Score(
        rows=len(sample),
        accuracy=share(right, sample.groups),
        balanced_accuracy=float(np.mean([right[sample.labels == label].mean() for label in set(sample.labels)])),
        majority_baseline=float(sample.targets.mean(axis=0).max()),
    )


def predict(sample: Sample, training: Mask, features: Array) -> Array:
    return features @ Ridge(sample.features, np.flatnonzero(training)).fit(sample.targets)


def measure_cleaning(
    validation: CrossValidation,
    test: Sample | None,
    suspicion: Suspicion,
    judge: Callable[[Mask], Suspicion],
    patches: tuple[dict[str, Any], ...],
) -> Cleaning:
    """Train on the training rows, with and without the doubtful ones. `judge` learns from the rows it is given.

    Without a test set, the cleaning is done afresh for each outer fold, which never sees that fold's labels.
    """
    sample = validation.sample

    def right(training: Mask, doubts: Suspicion, features: Array, labels: NDArray[np.intp]) -> Mask:
        """Shape (rows, 2): before and after."""
        kept = training & ~doubts.doubtful
        guesses = [predict(sample, rows, features).argmax(axis=1) for rows in (training, kept)]
        return np.column_stack(guesses) == labels[:, None]

    if test is not None:
        scored_on, groups = "test", test.groups
        hits = right(~sample.trusted, suspicion, test.features, test.labels)
    else:
        # Where some labels are trusted, the others are no measure of a model.
        scored = sample.trusted if sample.trusted.any() else ~sample.trusted
        scored_on = "valid rows in outer folds" if sample.trusted.any() else "outer folds"
        hits, groups = np.zeros((len(sample), 2), dtype=bool), sample.groups[scored]
        for fold, held in enumerate(validation.held):
            rest, rows = validation.folds != fold, held[scored[held]]
            hits[rows] = right(rest & ~sample.trusted, judge(rest), sample.features[rows], sample.labels[rows])
        hits = hits[scored]
    return Cleaning(
        removed=int(suspicion.doubtful.sum()),
        patches=patches,
        scored_on=scored_on,
        rows=len(hits),
        accuracy_before=float(hits[:, 0].mean()),
        accuracy_after=float(hits[:, 1].mean()),
        change=paired_change(hits[:, 0], hits[:, 1], groups),
    )
