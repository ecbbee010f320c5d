"""A ridge head's scores as probabilities."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from topoi.models.ridge import Array

_PULL = 0.02  # towards zero, in rows' worth of evidence; keeps the fit finite where the scores are never wrong


@dataclass(frozen=True)
class Calibration:
    """A softmax of `sharpness * scores + offsets`, for rows whose labels have these `shares`."""

    shares: Array
    sharpness: float
    offsets: Array

    @classmethod
    def fit(cls, scores: Array, labels: NDArray[np.intp], shares: Array) -> "Calibration":
        """Maximum likelihood. The scores must come from a model that did not see these labels."""
        targets = np.eye(scores.shape[1])[labels]

        def loss(parameters: Array) -> tuple[float, Array]:
            logs = special.log_softmax(parameters[0] * scores + parameters[1:], axis=1)
            errors = np.exp(logs) - targets
            slope = np.append((errors * scores).sum(), errors.sum(axis=0))
            return _PULL * parameters @ parameters / 2 - (logs * targets).sum(), _PULL * parameters + slope

        start, bounds = np.append(4.0, np.zeros(len(shares))), [(0, None)] + [(None, None)] * len(shares)
        sharpness, *offsets = optimize.minimize(loss, start, jac=True, bounds=bounds).x
        # The rows calibrated on may have other shares, such as a validation set balanced on purpose.
        return cls(shares, float(sharpness), offsets + np.log(shares / label_shares(targets)))

    def probabilities(self, scores: Array) -> Array:
        return special.softmax(self.sharpness * scores + self.offsets, axis=1)

    def of_labels(self, scores: Array, labels: NDArray[np.intp]) -> Array:
        """The probability of each row's label, kept off 0 and 1."""
        return self.probabilities(scores)[np.arange(len(labels)), labels].clip(1e-6, 1 - 1e-6)


def label_shares(targets: Array) -> Array:
    """With half a row added to each label, so that none is impossible."""
    return (targets.sum(axis=0) + 0.5) / (len(targets) + targets.shape[1] / 2)
