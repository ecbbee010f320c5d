"""Texts to codings of events: each text's best events, or clusters around the most common ones."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from topoi.concepts.bertscore import BertScoreIndex
from topoi.concepts.coding import Coding, Concept
from topoi.concepts.knowledge import Knowledge
from topoi.concepts.nearest import least_fit, nearest
from topoi.concepts.structures import Structures
from topoi.models.encoder import Encoder, Vectors

METHODS = ("nearest", "paper")

# In a corpus about one thing, one event is near every text. Ranking takes this part of an event's mean cosine
# off, which splits that cluster; taking all of it off gave clusters with misleading names.
_DISCOUNT = 0.5


class Retriever:
    def __init__(self, knowledge: Knowledge, encoder: Encoder, min_fit: float | None = None) -> None:
        self.knowledge, self.encoder, self._min_fit = knowledge, encoder, min_fit
        self.structures = Structures(encoder)

    @cached_property
    def min_fit(self) -> float:
        return least_fit(self.encoder) if self._min_fit is None else self._min_fit

    @cached_property
    def event_vectors(self) -> Vectors:
        return self.encoder.embed(self.knowledge.phrases)

    def top_events(self, texts: Sequence[str], count: int, method: str, relation: str = "xAttr") -> Coding:
        """Up to `count` events for each text. They do not depend on the other texts."""
        if method == "paper":
            ranked, scores = BertScoreIndex(self.knowledge, self.encoder).search(texts)
        else:
            ranked, scores = nearest(self.encoder.embed(texts), self.event_vectors, count, self.min_fit)
        return self._coding(ranked[:, :count], scores[:, :count], relation)

    def clusters(self, vectors: Vectors, choosing: NDArray[np.bool_], count: int) -> Coding:
        """Each text in the nearest that fits of the `count` events most common in the `choosing` rows."""
        events = self.event_vectors
        discount = _DISCOUNT * events @ vectors[choosing].mean(axis=0)
        best, cosines = nearest(vectors[choosing], events, 1, self.min_fit, discount)
        uses = np.bincount(best[~np.isnan(cosines)], minlength=len(events))
        common = np.argsort(-uses, kind="stable")[: max(1, min(count, np.count_nonzero(uses)))]
        best, cosines = nearest(vectors, events[common], 1, self.min_fit, discount[common])
        return self._coding(common[best], cosines, "xAttr")

    def agreed_structures(self, vectors: Vectors, readings: NDArray[np.str_]) -> NDArray[np.str_]:
        """Each text's structure where its nearest event has the one that it reads as, and otherwise "none"."""
        coding = self._coding(*nearest(vectors, self.event_vectors, 1, self.min_fit), "xAttr")
        agreed = np.full_like(readings, "none")
        for concept, rows in zip(coding.concepts, coding.members(), strict=True):
            agreed[rows] = np.where(readings[rows] == concept.structure, readings[rows], "none")
        return agreed

    def _coding(self, ranked: NDArray[np.intp], scores: NDArray[np.float32], relation: str) -> Coding:
        events = np.unique(ranked[~np.isnan(scores)]).tolist()
        names, tails = self.knowledge.events["event"], self.knowledge.tails(relation)
        concepts = tuple(
            Concept(names[event], tuple(tails[event]), structure)
            for event, structure in zip(events, self.structures.of_events(self.knowledge, events), strict=True)
        )
        return Coding.from_ranks(np.searchsorted(events, ranked), scores, concepts)
