"""A ridge classifier head, whose fit without any set of rows is known in closed form."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Rows = NDArray[np.intp]

# The penalty, for features scaled by `design`. It is fixed, because a permutation test is exact only if
# nothing in the model was chosen by looking at the labels.
PENALTY = 3.0
_CELLS_KEPT = 8_000_000


def design(vectors: Array, reference: int | None = None) -> Array:
    """Vectors with a last column of ones for the intercept.

    The first `reference` rows, or all, are centred and scaled to a mean squared length of 1, so that one penalty
    suits every encoder; any others move with them.
    """
    features = np.ones((len(vectors), vectors.shape[1] + 1))
    centred = np.subtract(vectors, vectors[:reference].mean(axis=0, dtype=np.float64), out=features[:, :-1])
    known = centred[:reference]
    centred /= np.sqrt(np.einsum("ij,ij->", known, known) / len(known)) or 1.0
    return features


class Ridge:
    """The normal equations of the training `rows` of `features`. The intercept is not penalised."""

    def __init__(self, features: Array, rows: Rows, penalty: float = PENALTY) -> None:
        self.features, self.rows = features, rows
        training = features[rows]
        self.gram = training.T @ training + np.diag([penalty] * (features.shape[1] - 1) + [0.0])
        self.inverse = np.linalg.inv(self.gram)

    def fit(self, targets: Array) -> Array:
        """Weights, (features, target columns). `targets` has a row for every row of the features."""
        training = np.zeros_like(targets)
        training[self.rows] = targets[self.rows]
        return self.inverse @ (self.features.T @ training)

    def refit_without(self, rows: Rows, weights: Array, targets: Array) -> Array:
        """The weights of a fit without `rows`, some but not all of the training rows, from the full fit's."""
        return weights - self.pull(rows, targets[rows] - self.features[rows] @ weights)

    def pull(self, rows: Rows, residuals: Array | None = None) -> Array:
        """What the weights lose with `rows`, given the rows' residuals under the full fit.

        It is linear in the residuals. Without them, returns that linear map: (features, rows).
        """
        removed = self.features[rows]
        if len(rows) > 0.75 * removed.shape[1]:  # then the normal equations are the cheaper system
            moments = removed.T if residuals is None else removed.T @ residuals
            return np.linalg.solve(self.gram - removed.T @ removed, moments)
        # Woodbury's identity.
        reach = self._reach[rows] if self.features.size <= _CELLS_KEPT else removed @ self.inverse
        system = np.eye(len(rows)) - reach @ removed.T
        return np.linalg.solve(system, reach).T if residuals is None else reach.T @ np.linalg.solve(system, residuals)

    @cached_property
    def _reach(self) -> Array:
        """Most of a small removal's cost, shared by all removals where there is room to keep it."""
        return self.features @ self.inverse

    def held_out(self, weights: Array, targets: Array, groups: NDArray[np.intp]) -> Array:
        """A prediction for every row from a fit without its group, or without the row if there is no other group."""
        scores = self.features @ weights
        training = self.features[self.rows]
        leverage = np.einsum("ij,ij->i", training @ self.inverse, training)[:, None]
        scores[self.rows] = (scores[self.rows] - leverage * targets[self.rows]) / (1 - leverage)

        trained = np.isin(np.arange(len(groups)), self.rows)
        for rows in np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1]):
            if len(rows) > 1 and 0 < trained[rows].sum() < len(self.rows):
                scores[rows] = self.features[rows] @ self.refit_without(rows[trained[rows]], weights, targets)
        return scores


def squared_error(scores: Array, targets: Array) -> Array:
    """The Brier score of each row, halved so that a sure wrong answer scores 1."""
    return ((scores - targets) ** 2).sum(axis=-1) / 2
