"""Calibration by one temperature, which leaves every prediction as it was."""

import numpy as np
from scipy import optimize, special

from topoi.models.ridge import Array

_RANGE = (0.1, 10.0)


def probabilities(logits: Array, multilabel: bool) -> Array:
    return special.expit(logits) if multilabel else special.softmax(logits, axis=1)


def log_loss(logits: Array, targets: Array, multilabel: bool) -> float:
    if multilabel:
        return float((np.logaddexp(0, logits) - targets * logits).mean())
    return float(-(targets * special.log_softmax(logits, axis=1)).sum(axis=1).mean())


def fit_temperature(logits: Array, targets: Array, multilabel: bool) -> float:
    """What to divide held-out logits by. Targets are softened by one row, so that few rows never prove certainty."""
    even = 1 / (2 if multilabel else targets.shape[1])
    soft = targets + (even - targets) / (len(targets) + 1)
    best = optimize.minimize_scalar(lambda log: log_loss(logits / np.exp(log), soft, multilabel), bounds=np.log(_RANGE))
    return float(np.exp(best.x))
