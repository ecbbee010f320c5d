"""The retrieval of Bauer et al. (2023): word overlap, then the top 50 by TF-IDF, then BERTScore."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topoi.concepts.knowledge import Knowledge
from topoi.models.encoder import Advance, Arrays, Encoder
from topoi.runtime.errors import TopoiError

CANDIDATES = 50
_ROWS_AT_ONCE = 1024


class BertScoreIndex:
    def __init__(self, knowledge: Knowledge, encoder: Encoder) -> None:
        self.knowledge, self.encoder = knowledge, encoder
        # BERTScore reads an event together with its attributes.
        self.descriptions = [
            f"{event}: {'; '.join(attributes)}" if attributes else event
            for event, attributes in zip(knowledge.events["event"], knowledge.tails(), strict=True)
        ]

    def search(self, texts: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """Each text's candidate events and their F1, both (texts, CANDIDATES), best first; NaN where none."""
        values = self.encoder.cached(
            f"bertscore {self.knowledge.sha256}",
            texts,
            lambda chunks, advance: enumerate(self._score(chunk, advance) for chunk in chunks),
            "Matching",
        )
        both = np.frombuffer(b"".join(values), dtype=np.float32).reshape(len(texts), 2, CANDIDATES)
        return both[:, 0].astype(np.intp), both[:, 1]

    def candidates(self, texts: Sequence[str]) -> list[NDArray[np.intp]]:
        """Events that share a word with each text, the closest by TF-IDF first."""
        vectorizer, events = self._tfidf
        similarity = (vectorizer.transform(texts) @ events).tocsr()
        rows = (slice(start, stop) for start, stop in pairwise(similarity.indptr))
        return [
            similarity.indices[row][np.lexsort((similarity.indices[row], -similarity.data[row]))[:CANDIDATES]]
            for row in rows
        ]

    def event_tokens(self, events: Sequence[int]) -> dict[int, NDArray[np.float16]]:
        """The token vectors of these events, flat. Each is encoded when first needed, and cached."""

        def encode(chunks: Sequence[Sequence[str]], advance: Advance) -> Iterator[tuple[int, Arrays]]:
            for index, chunk in enumerate(chunks):
                yield index, [tokens.astype(np.float16) for tokens in self.encoder.network.tokens(chunk, advance)]

        values = self.encoder.cached("tokens", [self.descriptions[event] for event in events], encode, "Indexing")
        return {event: np.frombuffer(value, dtype=np.float16) for event, value in zip(events, values, strict=True)}

    @cached_property
    def _tfidf(self) -> tuple[Any, Any]:
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectorizer = TfidfVectorizer(stop_words="english")
        try:
            return vectorizer, vectorizer.fit_transform(self.knowledge.phrases).T.tocsr()
        except ValueError as error:
            raise TopoiError(f"{self.knowledge.name}: its events have no words to match on.") from error

    def _score(self, texts: Sequence[str], advance: Advance) -> list[NDArray[np.float32]]:
        results = []
        for start in range(0, len(texts), _ROWS_AT_ONCE):
            part = texts[start : start + _ROWS_AT_ONCE]
            pools = self.candidates(part)
            index = self.event_tokens(np.unique(np.concatenate(pools)).tolist())
            for tokens, pool in zip(self.encoder.network.tokens(part, advance), pools, strict=True):
                result = np.full((2, CANDIDATES), [[0], [np.nan]], dtype=np.float32)
                if len(pool):
                    scores = f1(tokens, [index[event] for event in pool])
                    order = np.argsort(-scores, kind="stable")
                    result[:, : len(pool)] = pool[order], scores[order]
                results.append(result)
        return results


def f1(text: NDArray[np.float32], events: Sequence[NDArray[np.float16]]) -> NDArray[np.float32]:
    """BERTScore of one text against several events, in one matrix product.

    As in `bert-score`, the opening and closing marks can be a token's best match but are not averaged.
    """
    import torch  # its conversion from half precision is vectorised, unlike numpy's

    width = text.shape[1]
    lengths = np.array([len(event) // width for event in events])
    ends = np.cumsum(lengths)
    starts = ends - lengths
    joined = torch.from_numpy(np.concatenate(events)).view(-1, width).float()
    similarity = (torch.from_numpy(text) @ joined.T).numpy()  # (text tokens, all the events' tokens)

    recall = np.maximum.reduceat(similarity[1:-1], starts, axis=1).mean(axis=0)
    best = similarity.max(axis=0)
    precision = (np.add.reduceat(best, starts) - best[starts] - best[ends - 1]) / np.maximum(lengths - 2, 1)
    return (2 * precision * recall / (precision + recall)).astype(np.float32)
