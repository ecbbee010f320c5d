"""How likely each row's label is to be wrong.

Wrong labels come in patches, such as all texts with one word, and a model trained on a patch learns it and
cannot see it. With trusted rows, patches are found one by one and left out of the model that judges the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from topoi.analysis.words import Words
from topoi.jobs.audit.sample import Sample
from topoi.models.calibration import Calibration, label_shares
from topoi.models.ridge import Array, Ridge, Rows

LEAST_TRUSTED = 30
PRIOR_RATE = 0.1  # of wrong labels outside the patches
_PENALTY = 8.0  # above the usual, since some of the labels learnt from are wrong
_CONTROL = 2.0  # the log likelihood ratio by which a patch must differ from its trusted rows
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
    """The fitted judge, and its verdict on each row of its sample."""

    scores: Array  # the probability of a wrong label
    doubtful: NDArray[np.bool_]  # the untrusted rows that cleaning leaves out
    likeliest: NDArray[np.intp]  # the label that the judge would give
    patches: tuple[Patch, ...]
    weights: Array
    calibration: Calibration

    def of_new_rows(self, features: Array, labels: NDArray[np.intp]) -> tuple[Array, NDArray[np.intp]]:
        scores = features @ self.weights
        wrong = _posterior(self.calibration.of_labels(scores, labels), self.calibration.shares, PRIOR_RATE)
        return wrong, self.calibration.probabilities(scores).argmax(axis=1)


class _Judge:
    """A model of the rows in use, with a held-out probability for every row's label."""

    def __init__(self, sample: Sample, use: NDArray[np.bool_], calibrate_on: NDArray[np.bool_]) -> None:
        self.sample, self.use = sample, use
        self.model = Ridge(sample.features, np.flatnonzero(use), _PENALTY)
        self.weights = self.model.fit(sample.targets)
        self.scores = self.model.held_out(self.weights, sample.targets, sample.groups)
        shares = label_shares(sample.targets[use])
        self.calibration = Calibration.fit(self.scores[calibrate_on], sample.labels[calibrate_on], shares)
        self.belief = self.calibration.of_labels(self.scores, sample.labels)

    def log_likelihoods(self, rows: Rows, scores: Array) -> Array:
        """Of the rows' labels under each of _RATES, against none being wrong."""
        belief = self.calibration.of_labels(scores, self.sample.labels[rows])[:, None]
        return np.log1p(_RATES * ((1 - belief) / _rivals(self.calibration.shares) / belief - 1)).sum(axis=0)

    @cached_property
    def background(self) -> int:
        """The index in _RATES of the rate of wrong labels among all untrusted rows in use."""
        rows = np.flatnonzero(self.use & ~self.sample.trusted)
        return int(self.log_likelihoods(rows, self.scores[rows]).argmax())

    def evidence(self, rows: Rows, candidates: int) -> tuple[float, float]:
        """The log odds that the untrusted among `rows` are a patch, and their rate of wrong labels."""
        sample = self.sample
        suspects, trusted = rows[~sample.trusted[rows]], rows[sample.trusted[rows]]
        if not _LEAST_ROWS <= len(suspects) <= len(self.model.rows) / 2 or not len(trusted):
            return -np.inf, 0.0
        weights = self.model.refit_without(suspects, self.weights, sample.targets)
        theirs = self.log_likelihoods(suspects, sample.features[suspects] @ weights)
        rate = self.background + int(theirs[self.background :].argmax())
        odds = float(theirs[rate] - theirs[self.background] - np.log(candidates))
        if odds <= 0:
            return odds, 0.0

        # The trusted rows are the control: where they look as wrong, it is the model that is wrong.
        weights = self.model.refit_without(rows, self.weights, sample.targets)
        theirs, control = (self.log_likelihoods(side, sample.features[side] @ weights) for side in (suspects, trusted))
        # By rate of the suspects, the best fit of the control at a rate that would explain theirs away.
        explained = np.maximum.accumulate(control[::-1])[::-1][np.maximum(np.arange(len(_RATES)) - self.background, 0)]
        contrast = theirs.max() + control.max() - (theirs + explained).max()
        return min(odds, float(contrast) - _CONTROL), float(_RATES[rate])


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

    rates = np.full(len(sample), PRIOR_RATE)
    for patch in patches:
        rates[patch.rows] = patch.rate
    scores = _posterior(judge.belief, judge.calibration.shares, rates)
    # A rare label is improbable on any text. Cleaning must not wipe it out, so a row goes only if it would be
    # suspect with all labels equally common, too.
    shares = judge.calibration.shares[sample.labels]
    likelihood_ratio = judge.belief / shares / ((1 - judge.belief) / (1 - shares))
    even_belief = likelihood_ratio / (likelihood_ratio + _rivals(judge.calibration.shares))
    doubtful = ~sample.trusted & (np.minimum(scores, _posterior(even_belief, judge.calibration.shares, rates)) >= 0.5)
    likeliest = judge.calibration.probabilities(judge.scores).argmax(axis=1)
    return Suspicion(scores, doubtful, likeliest, tuple(patches), judge.weights, judge.calibration)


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


def _rivals(shares: Array) -> int:
    """How many labels a wrong one could be. A stray label in a row or two does not count."""
    return max(1, int((shares > 0.02 / len(shares)).sum()) - 1)


def _posterior(belief: Array, shares: Array, rate: Array | float) -> Array:
    """Of a wrong label, given the model's `belief` in it, if labels change to any other at this `rate`."""
    wrong = rate * (1 - belief) / _rivals(shares)
    return wrong / (wrong + (1 - rate) * belief)
