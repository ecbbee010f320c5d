"""A table's distinct texts as directions from their centre."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.analysis.words import Words
from topoi.concepts.codebooks.prototypes import centre, centred
from topoi.models.encoder import Encoder, Vectors
from topoi.models.ridge import Rows
from topoi.runtime.errors import TopoiError
from topoi.tables.spelling import text_key

LEAST_POSTS = 20
_BACKGROUND, _CANDIDATES, _LONGEST = 40, 3000, 2000  # texts; among so many; of at most so many characters, if possible


class Space:
    """A post is a distinct text. Those of the `hidden` rows, or of that many random ones,
    are set aside, and nothing is made from them."""

    def __init__(
        self,
        texts: pl.Series,
        encoder: Encoder,
        seed: int,
        hidden: int | Sequence[int] = 0,
        background: Sequence[str] = (),
    ) -> None:
        keys = text_key(texts).replace("", None)
        self.firsts = (keys.is_first_distinct() & keys.is_not_null()).arg_true().to_numpy().astype(np.intp)
        if len(self.firsts) < LEAST_POSTS:
            raise TopoiError(f"Themes need {LEAST_POSTS} different texts, and there are {len(self.firsts)}.")
        self.texts: list[str] = texts.gather(self.firsts).to_list()
        self._posts = {key: post for post, key in enumerate(keys.gather(self.firsts))}
        self.of_row = np.array([self._posts.get(key, -1) for key in keys], np.intp)  # -1 without a text
        self.copies = np.bincount(self.of_row[self.of_row >= 0])
        self.encoder, self.seed, self._raw = encoder, seed, encoder.embed(self.texts)
        shuffled = np.random.default_rng([seed, 1]).permutation(np.flatnonzero(self.of_row >= 0))
        if isinstance(hidden, int):  # where texts have many copies, a few rows would take them all
            taken = pl.Series(self.of_row[shuffled[:hidden]]).is_first_distinct().cum_sum()
            hidden = int((taken <= len(self.texts) / 3).sum())
        self.sample = shuffled[:hidden] if isinstance(hidden, int) else np.array(hidden, np.intp)  # rows
        self.open = np.ones(len(self.texts), dtype=bool)
        self.open[self.of_row[self.sample]] = False
        self._lock = threading.Lock()
        self._lengths = np.array([len(each) for each in self.texts])
        usable = np.flatnonzero(self.open)
        self.background = tuple(background) or tuple(
            self.texts[each] for each in self.standing_for(usable, self._raw, _BACKGROUND)
        )
        self.origin = centre(self.background, self.embed)
        self.vectors = centred(self._raw, self.origin)

    @cached_property
    def words(self) -> Words:
        return Words(self.texts, phrases=True)

    def find(self, texts: Sequence[str]) -> Rows:
        """Each text's post, or -1."""
        return np.array([self._posts.get(key, -1) for key in text_key(pl.Series(texts, dtype=pl.String))], np.intp)

    def embed(self, texts: Sequence[str]) -> Vectors:
        posts = self.find(texts)
        vectors = self._raw[posts]
        if len(new := np.flatnonzero(posts < 0)):
            with self._lock:  # a tokenizer serves one thread at a time
                vectors[new] = self.encoder.embed([texts[each] for each in new.tolist()])
        return vectors

    def standing_for(self, posts: Rows, vectors: Vectors, count: int, among: Rows | None = None) -> list[int]:
        """A few posts whose mean is near that of all. Each in turn is the one that brings it nearest."""
        target, among = vectors[posts].mean(axis=0), posts if among is None else among
        short = among[self._lengths[among] <= _LONGEST]
        among = np.random.default_rng(self.seed).permutation(short if len(short) >= count else among)[:_CANDIDATES]
        own, total, chosen = vectors[among], np.zeros_like(target), list[int]()
        for size in range(1, min(count, len(among)) + 1):
            gains = own @ (size * target - total)
            gains[chosen] = -np.inf
            chosen.append(int(gains.argmax()))
            total += own[chosen[-1]]
        return among[chosen].tolist()

    def key_phrases(self, inside: NDArray[np.bool_], count: int = 8) -> tuple[str, ...]:
        """A phrase takes the place of its own words, and no word comes twice."""
        found = self.words.typical(inside, 3 * count, ratio=1.5) if inside.any() else ()
        kept, used = list[str](), set[str]()
        for place, term in enumerate(found):
            longer = next(
                (each for each in found[place : place + count] if term in each.split()[:2] and each != term), term
            )
            if not (stems := {word.removesuffix("s") for word in longer.split()}) & used:
                kept.append(longer)
                used |= stems
        return tuple(kept[:count])
