"""Influence: does the model get worse on a concept's rows when it may not train on any of them?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import helmert

from topoi.jobs.audit.validation import CrossValidation
from topoi.models.ridge import Array, Rows, squared_error
from topoi.stats.intervals import Estimate, mean_test
from topoi.stats.permutation import self_normalised

RANDOM_REMOVALS = 5


@dataclass(frozen=True)
class Influence:
    # Cross-validated, on the concept's rows: trained on all, without the concept, without as many at random.
    accuracy: float
    accuracy_without: float
    accuracy_random: float
    effect: Estimate  # how much more the squared error rises without the concept than without random rows
    overall: Estimate  # how much it rises over all rows without the concept; negative where removal helps
    p: float


def measure_influence(
    validation: CrossValidation, members: Sequence[Rows], shuffles: int, rng: np.random.Generator
) -> list[Influence]:
    """A concept must beat both shuffled labels and random removals, so its p-value is the larger of the two.

    Neither is enough alone: any large removal hurts a model that has something to learn, and a concept's rows
    matter more to each other than random rows do even where there is nothing to learn.
    """
    sample = validation.sample
    beats_shuffles = sample.shuffle_test(
        RemovalStatistics(validation, members), len(members), shuffles, rng, "Testing influence"
    )

    errors, results = squared_error(validation.scores, sample.targets), []
    for rows, p in zip(members, beats_shuffles, strict=True):
        without = validation.scores_without(rows)
        random = np.array([validation.scores_without_random(rows, rng) for _ in range(RANDOM_REMOVALS)])
        errors_without = squared_error(without, sample.targets)
        excess = errors_without[rows] - squared_error(random, sample.targets[rows]).mean(axis=0)
        effect, beats_random = mean_test(excess, sample.groups[rows])
        right = [
            float((scores.argmax(axis=-1) == sample.labels[rows]).mean())
            for scores in (validation.scores[rows], without[rows], random)
        ]
        overall = mean_test(errors_without - errors, sample.groups)[0]
        results.append(Influence(right[0], right[1], right[2], effect, overall, max(float(p), beats_random)))
    return results


class RemovalStatistics:
    """The studentised rise in error on each concept's rows when they are removed, for many labellings at once.

    A removal does not depend on the labels, so each further labelling is only more columns of targets.
    """

    def __init__(self, validation: CrossValidation, members: Sequence[Rows]) -> None:
        self._validation, self._members = validation, members
        self._features = validation.sample.features.astype(np.float32)
        self._inverses = [model.inverse.astype(np.float32) for model in validation.models]
        self._totals = [validation.sample.group_totals(rows)[1] for rows in members]
        self._pulls = [
            [
                model.pull(part).astype(np.float32)
                for model, part in zip(validation.models, validation.training_parts(rows), strict=True)
            ]
            for rows in members
        ]
        # Labels as the corners of a simplex: the squared errors of one-hot targets, in one column fewer.
        self._corners = helmert(validation.sample.classes).T.astype(np.float32)

    def __call__(self, labellings: NDArray[np.integer], tests: NDArray[np.intp]) -> Array:
        """From (rows, labellings) to (tests, labellings)."""
        features, (size, count) = self._features, labellings.shape
        targets = self._corners.take(labellings, axis=0).reshape(size, -1)
        moments = [features[held].T @ targets[held] for held in self._validation.held]
        total = np.sum(moments, axis=0)
        weights = [inverse @ (total - own) for inverse, own in zip(self._inverses, moments, strict=True)]

        result = np.empty((len(tests), count))
        for position, test in enumerate(tests):
            rows = self._members[test]
            own_features, own_targets, folds = features[rows], targets[rows], self._validation.folds[rows]
            rises = np.empty_like(own_targets)
            for fold, pull in enumerate(self._pulls[test]):
                held, residuals = folds == fold, own_targets - own_features @ weights[fold]
                shift = np.linalg.multi_dot([own_features[held], pull, residuals[~held]])
                rises[held] = shift * (shift + 2 * residuals[held])
            by_labelling = np.einsum("ijk->ij", rises.reshape(len(rows), count, -1))
            result[position] = self_normalised(self._totals[test] @ by_labelling)
        return result
