"""Learns the rules' own weights, with the networks' scores held still."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topoi.logic.learn.losses import Loss
from topoi.logic.learn.weighing import Unknowns, Weighing
from topoi.logic.network import Floats

_EXACT_STEPS, _NOISY_STEPS, _RATE = 40, 120, 0.1


class Lesson(NamedTuple):
    loss: Loss
    weighing: Weighing
    scores: Floats


def objective(unknowns: Unknowns, lessons: Sequence[Lesson], scalars: Floats) -> tuple[float, Floats]:
    """The losses and the prior, with their gradient."""
    away = (scalars - unknowns.start) / unknowns.spreads
    total, gradient = float(away @ away) / 2, away / unknowns.spreads
    for loss, weighing, scores in lessons:
        value, slopes = loss(weighing.weights(scalars, scores))
        total, gradient = total + value, gradient + weighing.pulls(slopes, scalars, scores)[0]
    return total, gradient


def fit_scalars(unknowns: Unknowns, lessons: Sequence[Lesson], start: Floats | None = None) -> Floats:
    """L-BFGS where the losses are exact. Otherwise Adam, with a rate that falls to zero."""
    scalars = (unknowns.start if start is None else start).copy()
    if not len(scalars):
        return scalars
    if all(each.loss.exact for each in lessons):
        from scipy.optimize import minimize

        options = {"maxfun": _EXACT_STEPS, "maxiter": _EXACT_STEPS, "ftol": 1e-5, "maxls": 6}
        return minimize(
            lambda at: objective(unknowns, lessons, at), scalars, jac=True, method="L-BFGS-B", options=options
        ).x
    steps = _NOISY_STEPS if start is None else _NOISY_STEPS // 3
    momentum, variance = np.zeros(len(scalars)), np.zeros(len(scalars))
    for step in range(1, steps + 1):
        gradient = objective(unknowns, lessons, scalars)[1]
        momentum, variance = 0.7 * momentum + 0.3 * gradient, 0.9 * variance + 0.1 * gradient**2
        rate = _RATE * (1 - step / (steps + 1)) * np.sqrt(1 - 0.9**step) / (1 - 0.7**step)
        scalars -= rate * momentum / (np.sqrt(variance) + 1e-9)
    return scalars
