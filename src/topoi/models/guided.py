"""A linear classifier that starts from a prototype of each class, and that examples then correct.

Its last class is "none of these", which wins where a text is near no prototype.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from topoi.models.encoder import Encoder, Vectors
from topoi.models.features import MOST_NGRAMS, Features, common_ngrams, tfidf
from topoi.models.frozen import FrozenClassifier
from topoi.models.inputs import Inputs
from topoi.models.ridge import Array, Rows

# Chosen together on five coded data sets, with from no examples to 900. See docs/codebooks.md.
_SHARPNESS, _WORD_SHARPNESS = 20.0, 7.0  # logits for a unit of cosine, by embedding and by n-grams
_FADE = 40  # examples a class at which the prototypes begin to give way
_CAUTION = 0.2  # in pulling prototypes apart
_LEAST_COSINE = 0.1  # at which "none of these" is as likely as a class
_CUE_LOGITS = 2.0  # for a cue of the class
_NGRAM_SCALE, _CUE_SCALE = 1.5, 0.5
_MOST_WEIGHTS = 2_000_000


@dataclass(frozen=True)
class Guide:
    """What is known before any example."""

    encoder: Encoder
    background: Vectors  # of unrelated texts; they set the origin and the unit, which differ by encoder
    definitions: Features  # of each class but the last
    worth: Array  # of each definition, in examples


@dataclass(frozen=True)
class Lessons:
    """Examples, with arrays of shape (examples, classes)."""

    features: Features
    has: NDArray[np.bool_]
    lacks: NDArray[np.bool_]  # counts only for an example that `has` nothing
    cues: Array  # other signs of each class but the last, from 0 to 1

    def __getitem__(self, rows: Rows) -> "Lessons":
        return Lessons(self.features[rows], self.has[rows], self.lacks[rows], self.cues[rows])

    @property
    def targets(self) -> Array:
        """An example with several classes is shared among them."""
        return self.has / self.has.sum(axis=1, keepdims=True).clip(min=1)


@dataclass(frozen=True)
class Guided:
    classifier: FrozenClassifier
    cue_weights: Array  # (cues, classes)

    def apply(self, lessons: Lessons) -> Array:
        return self.classifier.apply(lessons.features) + lessons.cues @ self.cue_weights

    def logits(self, texts: Sequence[str], cues: Array) -> Array:
        return self.classifier.logits(Inputs(texts)) + cues @ self.cue_weights

    def save(self, folder: Path) -> dict[str, Any]:
        return {"classifier": self.classifier.save(folder), "cue_weights": self.cue_weights.tolist()}

    @classmethod
    def load(cls, folder: Path, saved: dict[str, Any], device: str) -> "Guided":
        return cls(FrozenClassifier.load(folder, saved["classifier"], device), np.array(saved["cue_weights"]))


def fit_guided(guide: Guide, lessons: Lessons, variance: float) -> Guided:
    """`variance` is how far examples may move a weight from where it starts."""
    origin = guide.background.mean(axis=0, dtype=np.float64)
    unit = float(np.sqrt(((guide.background - origin) ** 2).sum(axis=1).mean())) or 1.0
    vectors, classes = (lessons.features.vectors - origin) / unit, len(guide.worth) + 1

    totals = guide.worth[:, None] * (guide.definitions.vectors - origin) / unit + lessons.targets[:, :-1].T @ vectors
    trust = (1 + len(vectors) / (classes - 1) / _FADE) ** -0.5
    start = trust * _SHARPNESS * _as_weights(_apart(normalize(totals)))
    offsets = trust * _SHARPNESS * _LEAST_COSINE * (np.arange(classes) == classes - 1)

    # A definition counts twice, so that all its n-grams are kept.
    known = Features.stacked([guide.definitions, guide.definitions, lessons.features])
    ngrams, idf = common_ngrams(known.counts, min(MOST_NGRAMS, _MOST_WEIGHTS // classes))
    said = tfidf(guide.definitions.counts, ngrams, idf).toarray() * (guide.worth > 0)[:, None]
    word_start, words = (
        _WORD_SHARPNESS * _as_weights(said - said.mean(axis=0)),
        tfidf(lessons.features.counts, ngrams, idf),
    )

    cue_weights = _CUE_LOGITS * np.eye(classes - 1, classes)
    logits = vectors @ start + offsets + words @ word_start + lessons.cues @ cue_weights
    changes = _corrections(
        np.hstack([vectors, _CUE_SCALE * lessons.cues]), _NGRAM_SCALE * words, logits, lessons, variance
    )
    of_vectors, of_cues, of_words = np.split(changes, np.cumsum([len(start), len(cue_weights)]))
    weights = (start + of_vectors) / unit
    classifier = FrozenClassifier(
        guide.encoder,
        ngrams,
        idf,
        np.vstack([weights, word_start + _NGRAM_SCALE * of_words]),
        offsets - origin @ weights,
    )
    return Guided(classifier, cue_weights + _CUE_SCALE * of_cues)


def _apart(prototypes: Array) -> Array:
    """Made nearly orthogonal, so that what all classes share, such as their topic, decides little."""
    overlaps, axes = np.linalg.eigh(prototypes @ prototypes.T)
    return normalize((axes / np.sqrt(overlaps + _CAUTION)) @ axes.T @ prototypes)


def _as_weights(directions: Array) -> Array:
    """From (classes but the last, features) to (features, classes)."""
    return np.pad(directions.T, ((0, 0), (0, 1)))


def _corrections(vectors: Array, words: Array, logits: Array, lessons: Lessons, variance: float) -> Array:
    """The likeliest changes to the weights of the dense and then the sparse features, given the `logits` so far."""
    width, classes = vectors.shape[1], logits.shape[1]
    vectors, words = vectors.astype(np.float32), words.astype(np.float32)  # the products are bound by memory
    targets, vague = lessons.targets, ~lessons.has.any(axis=1)

    def loss(flat: Array) -> tuple[float, Array]:
        changes = flat.reshape(-1, classes).astype(np.float32)
        logs = special.log_softmax(logits + vectors @ changes[:width] + words @ changes[width:], axis=1)
        errors = np.exp(logs) - targets
        # A counter-example says only that its class is one of the others.
        others = np.where(lessons.lacks[vague], -np.inf, logs[vague])
        mass = np.logaddexp.reduce(others, axis=1, keepdims=True)
        errors[vague] -= np.exp(others - mass)
        errors = errors.astype(np.float32)
        slope = np.vstack([vectors.T @ errors, words.T @ errors]).ravel() + flat / variance
        return flat @ flat / (2 * variance) - (logs * targets).sum() - mass.sum(), slope

    zeros = np.zeros((width + words.shape[1]) * classes)
    with threadpool_limits(1):  # the solver's many small products only lose by threads
        best = optimize.minimize(loss, zeros, jac=True, method="L-BFGS-B", options={"ftol": 1e-4, "maxcor": 5})
    return best.x.reshape(-1, classes)
