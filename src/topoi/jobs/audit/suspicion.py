"""How likely each row's label is to be wrong.

Wrong labels come in patches, such as all texts with one word, and a model trained on a patch learns it and
cannot see it. With trusted rows, patches are found one by one and left out of the model that judges the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topoi.analysis.words import Words
from topoi.jobs.audit.sample import Sample
from topoi.models.calibration import Calibration
from topoi.models.ridge import Array, Ridge, Rows

DOUBT = 0.5  # the suspicion from which a training row is left out of the cleaned table
LEAST_TRUSTED = 30
PRIOR_RATE = 0.1  # of wrong labels, before the data says otherwise
_PRIOR_ROWS = 30  # that belief's weight
_RATES = np.linspace(0, 0.95, 20)
_MOST_PATCHES, _SHORTLIST, _LEAST_ROWS = 12, 25, 8


@dataclass(frozen=True)
class Patch:
    concept: int | None  # an index into the members, or else
    word: str | None
    rows: Rows
    rate: float  # of wrong labels in it


@dataclass(frozen=True)
class Suspicion:
    """The fitted judge. `scores` has the probability of a wrong label for each row of its sample."""

    scores: Array
    likeliest: NDArray[np.intp]  # the label that the judge would give
    patches: tuple[Patch, ...]
    weights: Array
    calibration: Calibration

    def of_new_rows(self, features: Array, labels: NDArray[np.intp]) -> tuple[Array, NDArray[np.intp]]:
        scores = features @ self.weights
        odds = _odds_ratio(self.calibration.of_labels(scores, labels), self.calibration.shares[labels])
        return _posterior(odds, PRIOR_RATE), self.calibration.probabilities(scores).argmax(axis=1)


class _Judge:
    """A model of the rows in use, with a held-out probability for every row's label."""

    def __init__(self, sample: Sample, use: NDArray[np.bool_], calibrate_on: NDArray[np.bool_]) -> None:
        self.sample, self.use = sample, use
        self.model = Ridge(sample.features, np.flatnonzero(use))
        self.weights = self.model.fit(sample.targets)
        self.scores = self.model.held_out(self.weights, sample.targets)
        shares = (sample.targets[use].sum(axis=0) + 0.5) / (use.sum() + sample.classes / 2)
        self.calibration = Calibration.fit(self.scores[calibrate_on], sample.labels[calibrate_on], shares)
        self.belief = self.calibration.of_labels(self.scores, sample.labels)

    def log_likelihoods(self, rows: Rows, scores: Array) -> Array:
        """Of the rows' labels under each of _RATES, against none being wrong."""
        belief = self.calibration.of_labels(scores, self.sample.labels[rows])[:, None]
        return np.log1p(_RATES * ((1 - belief) / (self.sample.classes - 1) / belief - 1)).sum(axis=0)

    def evidence(self, rows: Rows, candidates: int) -> tuple[float, float]:
        """The log odds that the untrusted among `rows` are a patch, and their rate of wrong labels."""
        sample = self.sample
        suspects, trusted = rows[self.use[rows] & ~sample.trusted[rows]], rows[sample.trusted[rows]]
        if not _LEAST_ROWS <= len(suspects) <= len(self.model.rows) / 2 or not len(trusted):
            return -np.inf, 0.0
        weights = self.model.refit_without(suspects, self.weights, sample.targets)
        theirs = self.log_likelihoods(suspects, sample.features[suspects] @ weights)
        # The trusted rows are the control: where they look as wrong, it is the model that is wrong.
        weights = self.model.refit_without(np.concatenate([suspects, trusted]), self.weights, sample.targets)
        both = [self.log_likelihoods(side, sample.features[side] @ weights) for side in (suspects, trusted)]
        contrast = both[0].max() + both[1].max() - (both[0] + both[1]).max()
        if both[0].argmax() <= both[1].argmax():
            contrast = 0.0
        return float(min(theirs.max() - np.log(candidates), contrast - 2)), float(_RATES[theirs.argmax()])


def judge_rows(sample: Sample, members: Sequence[Rows], words: Words, use: NDArray[np.bool_]) -> Suspicion:
    """Only the labels of the rows in `use` are learnt from."""
    trusted = sample.trusted & use
    anchored = trusted.sum() >= LEAST_TRUSTED
    judge = _Judge(sample, use, trusted if anchored else use)
    patches: list[Patch] = []
    if anchored:
        anchor = _Judge(sample, trusted, trusted)
        while len(patches) < _MOST_PATCHES and (patch := _next_patch(judge, anchor, members, words)):
            patches.append(patch)
            judge = _Judge(sample, judge.use & ~sample.mask(patch.rows), trusted)

    odds = _odds_ratio(judge.belief, judge.calibration.shares[sample.labels])
    rates = np.full(len(sample), PRIOR_RATE)
    if anchored:
        for label in range(sample.classes):
            rows = judge.use & ~trusted & (sample.labels == label)
            rates[rows] = _fit_rate(odds[rows])
    scores = _posterior(odds, rates)
    for patch in patches:
        belief = judge.belief[patch.rows]
        scores[patch.rows] = _posterior((1 - belief) / (sample.classes - 1) / belief, patch.rate)
    likeliest = judge.calibration.probabilities(judge.scores).argmax(axis=1)
    return Suspicion(scores, likeliest, tuple(patches), judge.weights, judge.calibration)


def _next_patch(judge: _Judge, anchor: _Judge, members: Sequence[Rows], words: Words) -> Patch | None:
    """Words are shortlisted by how much worse the trusted rows' own model finds their texts' labels."""
    suspects = judge.use & ~judge.sample.trusted
    surprise = np.where(suspects, anchor.belief[suspects].mean() - anchor.belief, 0)
    screen = words.totals(surprise) / np.sqrt(words.totals(suspects) + _LEAST_ROWS)
    shortlist = np.argsort(-screen, kind="stable")[:_SHORTLIST]
    candidates: list[tuple[int | None, str | None, Rows]] = [
        *((concept, None, rows) for concept, rows in enumerate(members)),
        *((None, words.names[word], words.rows[word]) for word in shortlist),
    ]
    total = len(members) + len(words.names)
    results = [judge.evidence(rows[judge.use[rows]], total) for *_, rows in candidates]
    if not results or max(results)[0] <= 0:
        return None
    best = max(range(len(results)), key=lambda index: results[index][0])
    concept, word, rows = candidates[best]
    return Patch(concept, word, rows[suspects[rows]], results[best][1])


def _odds_ratio(belief: Array, share: Array) -> Array:
    """How much likelier the text is under another label than under its own.

    Dividing out the label's share keeps a rare label from looking wrong just for being rare.
    """
    return (1 - belief) / (1 - share) / (belief / share)


def _posterior(odds: Array, rate: Array | float) -> Array:
    return rate * odds / (rate * odds + 1 - rate)


def _fit_rate(odds: Array) -> float:
    rate = PRIOR_RATE
    for _ in range(50):
        rate = float(_posterior(odds, rate).sum() + PRIOR_RATE * _PRIOR_ROWS) / (len(odds) + _PRIOR_ROWS)
    return rate
