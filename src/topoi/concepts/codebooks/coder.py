"""Applies a codebook to texts. A text's codes depend on the codebook and on that text alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import special

from topoi.concepts.codebooks.codebook import Codebook
from topoi.concepts.codebooks.counting import WordLists
from topoi.concepts.codebooks.prototypes import centre, centred, fit
from topoi.concepts.coding import Coding, Concept
from topoi.concepts.nearest import background, nearest
from topoi.models.encoder import Encoder
from topoi.models.features import Features
from topoi.models.guided import Guide, Guided, Lessons, fit_guided
from topoi.models.inputs import Inputs
from topoi.models.ridge import Array, Rows
from topoi.models.temperature import fit_temperature, log_loss
from topoi.runtime.progress import progress
from topoi.stats.agreement import micro_f1
from topoi.stats.folds import assign_folds
from topoi.tables.labelsets import UNCODED
from topoi.tables.spelling import label_key, text_key

Chosen = NDArray[np.bool_]  # (texts, concepts)

_DEFINITION_WORTH, _NAME_WORTH = 5.0, 1.0  # in examples
_VARIANCES = (10.0, 2.0, 0.4)  # the first suits few examples; noisy labels want less
_MARGIN = 0.9  # with several codes a row, how many logits behind the best a code may be
_MARGINS = (0.0, 0.3, 0.6, _MARGIN, 1.2, 1.6, 2.0, 2.5, 3.0)
_FOLDS, _LEAST_TO_VALIDATE, _ENOUGH = 5, 50, 1200  # no more folds are run once that many examples are held out
_SHARPNESS = 20.0  # logits for a unit of fit
_NEVER = 30.0  # logits behind
_TEXTS_AT_ONCE = 20_000
_DIGITS = 6  # a product's last bits depend on the size of its batch


@dataclass(frozen=True)
class Codes:
    names: list[str]
    scores: Array  # (texts, concepts)
    chosen: Chosen

    @property
    def coding(self) -> Coding:
        ranked = np.argsort(-self.scores, axis=1, kind="stable")
        scores = np.take_along_axis(np.where(self.chosen, self.scores, np.nan), ranked, axis=1)
        return Coding.from_ranks(ranked, scores, tuple(map(Concept, self.names)))


@dataclass(frozen=True)
class Validation:
    """What cross-validation on the examples chose, and the held-out examples' true and predicted codes."""

    variance: float
    temperature: float
    margin: float
    gold: Chosen
    chosen: Chosen


class Coder:
    """`seed` draws the folds on which settings are chosen. With None, the settings for few examples are used."""

    def __init__(self, codebook: Codebook, encoder: Encoder, seed: int | None) -> None:
        self.codebook, self.encoder, self._seed = codebook, encoder, seed
        self.examples, self._words = codebook.examples(), WordLists(codebook.entries)

    def code(self, texts: Sequence[str], min_score: float = 0.0, abstain: bool = True) -> Codes:
        if self.codebook.is_dictionary:
            scores, chosen = self._count(texts)
        else:
            logits, tuned = self.logits(texts), self.validation
            if not abstain:
                logits[np.isfinite(logits[:, :-1]).any(axis=1), -1] = -np.inf
            scores = special.softmax(logits / (tuned.temperature if tuned else 1), axis=1)[:, :-1]
            chosen = self._decide(logits, tuned.margin if tuned else _MARGIN)
        scores = scores.round(_DIGITS)
        sure = scores >= min_score
        if not self.codebook.is_dictionary:
            rows, examples = self.find_examples(texts)
            sure[rows] |= self.examples.has[examples, :-1]
        return Codes(self.codebook.names, scores, chosen & sure)

    def logits(self, texts: Sequence[str]) -> Array:
        """(texts, concepts and then "uncoded"). What the codebook says of one of its own examples stands."""
        by_fit = self.codebook.method == "nearest"
        logits = self._by_fit(texts) if by_fit else self.model.logits(texts, self._words.presence(texts))
        logits = self._merged(logits).round(_DIGITS)
        rows, examples = self.find_examples(texts)
        has, lacks = self.examples.has[examples], self.examples.lacks[examples]
        settled = has.any(axis=1, keepdims=True)
        logits[rows] = np.where(np.where(settled, ~has, lacks), -np.inf, np.where(settled, 0, logits[rows]))
        return logits

    def find_examples(self, texts: Sequence[str]) -> tuple[Rows, Rows]:
        """The texts that are examples or counter-examples, and which ones they are."""
        numbers = {key: number for number, key in enumerate(self.examples.keys)}
        found = np.array([numbers.get(key, -1) for key in text_key(pl.Series(texts, dtype=pl.String))], dtype=np.intp)
        return np.flatnonzero(found >= 0), found[found >= 0]

    def nearest_examples(self, texts: Sequence[str], count: int) -> Rows:
        """(texts, at most `count`), by sentence embedding, the nearest first."""
        vectors, count = self._lessons.features.vectors.astype(np.float64), min(count, len(self.examples.texts))
        return nearest(self.encoder.embed(texts), vectors, count, -np.inf)[0]  # type: ignore[arg-type]

    @cached_property
    def model(self) -> Guided:
        return fit_guided(self._guide, self._lessons, self.validation.variance if self.validation else _VARIANCES[0])

    @cached_property
    def validation(self) -> Validation | None:
        """None with too few examples to learn anything from it."""
        known = self.examples.has.sum(axis=1) > 0
        if self._seed is None or known.sum() < _LEAST_TO_VALIDATE or self.codebook.method == "nearest":
            return None
        folds = assign_folds(np.arange(len(known)), ~known, _FOLDS, np.random.default_rng(self._seed))
        held = [
            np.flatnonzero(known & (folds == fold))
            for fold in range(min(_FOLDS, math.ceil(_FOLDS * _ENOUGH / known.sum())))
        ]
        lessons, every = self._lessons[np.concatenate(held)], np.arange(len(known))
        tried: dict[float, tuple[float, float, Array]] = {}
        with progress("Cross-validating", len(held) * len(_VARIANCES)) as advance:
            for variance in _VARIANCES:
                parts = []
                for rows in held:
                    model = fit_guided(self._guide, self._lessons[np.setdiff1d(every, rows)], variance)
                    parts.append(self._merged(model.apply(self._lessons[rows])))
                    advance(1)
                logits = np.concatenate(parts)
                temperature = fit_temperature(logits, lessons.targets, False)
                loss = log_loss(logits / temperature, lessons.targets, False)
                if tried and loss > min(tried):  # a smaller variance would do worse still
                    break
                tried[loss] = variance, temperature, logits
        variance, temperature, logits = tried[min(tried)]
        gold, margin = lessons.has[:, :-1], _MARGIN
        if (gold.sum(axis=1) > 1).any():  # examples with one code each do not say how many a text may have
            margin = max(_MARGINS, key=lambda each: micro_f1(gold, self._decide(logits, each)))
        return Validation(variance, temperature, margin, gold, self._decide(logits, margin))

    def _by_fit(self, texts: Sequence[str]) -> Array:
        origin = centre(self.codebook.background, embed := self.encoder.embed)
        vectors = centred(embed(texts), origin).astype(np.float64)
        fits = np.column_stack([fit(each, vectors, origin, embed) for each in self.codebook.entries])  # type: ignore[arg-type]
        return _SHARPNESS * np.pad(fits, ((0, 0), (0, 1)), constant_values=self.codebook.least_fit)

    def _merged(self, logits: Array) -> Array:
        """Where a concept is itself called "none", a text that nothing fits belongs to it."""
        for own in np.flatnonzero(label_key(pl.Series(self.codebook.names)).is_in(UNCODED))[:1]:
            logits[:, own] = np.logaddexp(logits[:, own], logits[:, -1])
            logits[:, -1] = logits[:, own] - _NEVER
        return logits

    def _decide(self, logits: Array, margin: float) -> Chosen:
        best = np.arange(logits.shape[1]) == logits.argmax(axis=1, keepdims=True)
        if not self.codebook.several:
            return best[:, :-1]
        return (logits[:, :-1] >= logits.max(axis=1, keepdims=True) - margin) & (logits[:, :-1] > logits[:, -1:])

    def _count(self, texts: Sequence[str]) -> tuple[Array, Chosen]:
        starts = range(0, len(texts), _TEXTS_AT_ONCE)
        scores = np.concatenate([self._words.scores(texts[start : start + _TEXTS_AT_ONCE]) for start in starts])
        if self.codebook.several:
            return scores, scores > 0
        best = np.isclose(scores, scores.max(axis=1, keepdims=True))
        return scores, best & (scores > 0) & (best.sum(axis=1, keepdims=True) == 1)

    @cached_property
    def _guide(self) -> Guide:
        entries = self.codebook.entries
        worth = [_DEFINITION_WORTH if each.definition else _NAME_WORTH * bool(each.gloss) for each in entries]
        definitions = Features.of(Inputs([each.gloss or each.name for each in entries]), self.encoder)
        return Guide(self.encoder, background(self.encoder), definitions, np.array(worth))

    @cached_property
    def _lessons(self) -> Lessons:
        texts = self.examples.texts
        features = Features.of(Inputs(texts or self.codebook.names), self.encoder)[np.arange(len(texts))]
        return Lessons(features, self.examples.has, self.examples.lacks, self._words.presence(texts))
