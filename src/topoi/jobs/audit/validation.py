"""The audit's model under cross-validation, with and without sets of training rows."""

import numpy as np

from topoi.jobs.audit.sample import Sample
from topoi.models.ridge import Array, Ridge, Rows
from topoi.stats.folds import assign_folds

FOLDS = 5


class CrossValidation:
    """One model for each fold. `scores` has each row's scores from the model that did not see it."""

    def __init__(self, sample: Sample, rng: np.random.Generator) -> None:
        self.sample = sample
        self.folds = assign_folds(sample.groups, sample.trusted, FOLDS, rng)
        self.held = [np.flatnonzero(self.folds == fold) for fold in range(FOLDS)]
        self.models = [Ridge(sample.features, np.flatnonzero(self.folds != fold)) for fold in range(FOLDS)]
        self.weights = [model.fit(sample.targets) for model in self.models]
        self.scores = self._predict(self.weights)

    def can_remove(self, rows: Rows) -> bool:
        """Whether every fold's model would still have rows to train on."""
        return len(np.unique(self.folds[~self.sample.mask(rows)])) > 1

    def training_parts(self, rows: Rows) -> list[Rows]:
        """For each fold, those of `rows` that its model trains on."""
        return [rows[self.folds[rows] != fold] for fold in range(FOLDS)]

    def scores_without(self, rows: Rows) -> Array:
        """Every row's held-out scores when no model trains on `rows`."""
        fits = zip(self.models, self.weights, self.training_parts(rows), strict=True)
        return self._predict([model.refit_without(part, weights, self.sample.targets) for model, weights, part in fits])

    def scores_without_random(self, rows: Rows, rng: np.random.Generator) -> Array:
        """The held-out scores of `rows` when each model loses as many rows as it has of them, at random."""
        scores = np.empty((len(rows), self.sample.classes))
        for fold, model in enumerate(self.models):
            held = self.folds[rows] == fold
            removed = rng.choice(model.rows, len(rows) - held.sum(), replace=False)
            weights = model.refit_without(removed, self.weights[fold], self.sample.targets)
            scores[held] = self.sample.features[rows[held]] @ weights
        return scores

    def _predict(self, weights: list[Array]) -> Array:
        every = (self.sample.features @ np.hstack(weights)).reshape(len(self.sample), FOLDS, -1)
        return every[np.arange(len(self.sample)), self.folds]
