"""A ridge head's scores as probabilities."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topoi.models.ridge import Array

_SHARPNESSES = np.geomspace(0.25, 40, 45)


@dataclass(frozen=True)
class Calibration:
    """A softmax around the label shares, so that scores that say nothing give those shares back."""

    shares: Array
    sharpness: float

    @classmethod
    def fit(cls, scores: Array, labels: NDArray[np.intp], shares: Array) -> "Calibration":
        """Maximum likelihood. The scores must come from a model that did not see these labels."""
        candidates = [cls(shares, float(sharpness)) for sharpness in _SHARPNESSES]
        return max(candidates, key=lambda each: float(np.log(each.of_labels(scores, labels)).sum()))

    def probabilities(self, scores: Array) -> Array:
        logits = np.log(self.shares) + self.sharpness * (scores - self.shares)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True)

    def of_labels(self, scores: Array, labels: NDArray[np.intp]) -> Array:
        """The probability of each row's label, kept off 0 and 1."""
        return self.probabilities(scores)[np.arange(len(labels)), labels].clip(1e-6, 1 - 1e-6)
