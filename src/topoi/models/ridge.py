"""A ridge classifier head, whose fit without any set of rows is known in closed form."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Rows = NDArray[np.intp]

# The penalty, for features scaled by `design`. It is fixed, because a permutation test is exact only if
# nothing in the model was chosen by looking at the labels.
PENALTY = 3.0


def design(vectors: Array) -> Array:
    """Vectors centred and scaled to a mean squared length of 1, so that one penalty suits every encoder,
    with a last column of ones for the intercept."""
    features = np.ones((len(vectors), vectors.shape[1] + 1))
    centred = np.subtract(vectors, vectors.mean(axis=0, dtype=np.float64), out=features[:, :-1])
    centred /= np.sqrt(np.einsum("ij,ij->", centred, centred) / len(vectors)) or 1.0
    return features


@dataclass(frozen=True)
class Removal:
    """What leaving out `rows` does: the weights lose `left @ right @ residuals`, whatever the targets."""

    rows: Rows
    left: Array
    right: Array | None  # None stands for the rows' features, transposed, which are too big to keep

    def shift(self, features: Array, weights: Array, targets: Array, *at: Array) -> Array:
        """How much the weights fall, or the predictions for the features `at` if those are given."""
        removed = features[self.rows]
        right = removed.T if self.right is None else self.right
        return np.linalg.multi_dot([*at, self.left, right, targets[self.rows] - removed @ weights])

    def in_single_precision(self) -> "Removal":
        right = None if self.right is None else self.right.astype(np.float32)
        return Removal(self.rows, self.left.astype(np.float32), right)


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

    def removal(self, rows: Rows) -> Removal:
        """For some, but not all, of the training rows. Inverts whichever matrix is smaller."""
        removed = self.features[rows]
        if len(rows) > removed.shape[1]:
            return Removal(rows, np.linalg.inv(self.gram - removed.T @ removed), None)
        left = self.inverse @ removed.T  # Woodbury's identity
        return Removal(rows, left, np.linalg.inv(np.eye(len(rows)) - removed @ left))

    def refit_without(self, rows: Rows, weights: Array, targets: Array) -> Array:
        """The weights of a fit without `rows`, from the full fit's `weights`."""
        return weights - self.removal(rows).shift(self.features, weights, targets)

    def held_out(self, weights: Array, targets: Array) -> Array:
        """A prediction for every row from a fit without that row."""
        scores = self.features @ weights
        training = self.features[self.rows]
        leverage = np.einsum("ij,ij->i", training @ self.inverse, training)[:, None]
        scores[self.rows] = (scores[self.rows] - leverage * targets[self.rows]) / (1 - leverage)
        return scores


def squared_error(scores: Array, targets: Array) -> Array:
    """The Brier score of each row, halved so that a sure wrong answer scores 1."""
    return ((scores - targets) ** 2).sum(axis=-1) / 2
