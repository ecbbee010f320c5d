"""A codebook: named concepts, each with a definition, examples, counter-examples and words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.runtime.errors import TopoiError, listed
from topoi.tables.spelling import label_key, text_key

METHODS, LEAST_FIT = ("learned", "nearest"), 0.2
MAX_CONCEPTS = 500
MAX_ITEMS = 500_000  # examples and words together


@dataclass(frozen=True)
class Entry:
    name: str
    definition: str = ""
    examples: tuple[str, ...] = ()
    counter_examples: tuple[str, ...] = ()
    words: Mapping[str, float | None] = field(default_factory=dict)  # each with its weight, if it has one
    parts: tuple["Entry", ...] = ()  # for "nearest": further ways to be of this concept, as after a merge

    @property
    def all_examples(self) -> tuple[str, ...]:
        return (*self.examples, *(text for each in self.parts for text in each.examples))

    @property
    def gloss(self) -> str:
        """The concept as a text for the encoder.

        >>> Entry("GovDistrust", "They lie.").gloss, Entry("care.vice", words={"hurt*": None}).gloss, Entry("1").gloss
        ('Gov Distrust: They lie.', 'care vice: hurt', '')
        """
        name = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", self.name) if any(map(str.isalpha, self.name)) else ""
        weightiest = sorted(self.words, key=lambda word: -(self.words[word] or 0))[:30]
        return ": ".join(filter(None, [name, self.definition or ", ".join(weightiest).replace("*", "")]))


@dataclass(frozen=True)
class Examples:
    """Each distinct example. The arrays have a column for each concept, and a last one for "uncoded"."""

    texts: list[str]
    keys: list[str]  # see `text_key`
    has: NDArray[np.bool_]
    lacks: NDArray[np.bool_]


@dataclass(frozen=True)
class Codebook:
    name: str
    entries: tuple[Entry, ...]
    several: bool = False  # codes a row
    description: str = ""
    uncoded: tuple[str, ...] = ()  # examples of no concept
    sha256: str = field(default="", compare=False)  # of its file
    method: str = METHODS[0]
    least_fit: float = LEAST_FIT  # this and the next are for "nearest"
    background: tuple[str, ...] = ()  # texts whose mean stands for the corpus's

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    @property
    def record(self) -> dict[str, object]:
        return {"name": self.name, "sha256": self.sha256, "concepts": len(self.entries)}

    @property
    def is_dictionary(self) -> bool:
        """With nothing but word lists, coding is counting."""
        explained = any(entry.definition or entry.examples or entry.counter_examples for entry in self.entries)
        return any(entry.words for entry in self.entries) and not (
            explained or self.uncoded or self.method == "nearest"
        )

    def examples(self) -> Examples:
        lists = [*(entry.all_examples for entry in self.entries), self.uncoded]
        lists += [*(entry.counter_examples for entry in self.entries), ()]
        texts = pl.Series([text for each in lists for text in each], dtype=pl.String)
        keys, firsts, rows = np.unique(text_key(texts).to_numpy(), return_index=True, return_inverse=True)
        marks = np.zeros((len(keys), len(lists)), dtype=bool)
        marks[rows, np.repeat(np.arange(len(lists)), [len(each) for each in lists])] = True
        has, lacks = np.hsplit(marks, 2)
        return Examples(texts.gather(firsts).to_list(), keys.tolist(), has, lacks)

    def checked(self, source: str) -> "Codebook":
        """This codebook, unless it is too large or contradicts itself."""
        if not 0 < len(self.entries) <= MAX_CONCEPTS:
            raise TopoiError(f"{source} has {len(self.entries):,} concepts, but 1 to {MAX_CONCEPTS} are needed.")
        items = sum(len(each.all_examples) + len(each.counter_examples) + len(each.words) for each in self.entries)
        check_items(items + len(self.uncoded), source)
        names = pl.Series(self.names)
        if repeated := names.filter(label_key(names).is_duplicated()).to_list():
            raise TopoiError(f"{source}: {listed(repeated)} name the same concept. Merge or rename them.")
        if self.several and (joined := [name for name in self.names if ";" in name]):
            raise TopoiError(f'{source}: {listed(joined)} has a ";", which separates a row\'s codes. Rename it.')
        examples = self.examples()
        count = examples.has.sum(axis=1)
        for faulty, problem in (
            ((examples.has & examples.lacks).any(axis=1), "is both an example and a counter-example of one concept"),
            (examples.has[:, -1] & (count > 1), "is an example of a concept, and is also listed as uncoded"),
            ((count > 1) & (not self.several), "is an example of several concepts, but codes_per_row is one"),
        ):
            if faulty.any():
                raise TopoiError(f"{source}: {listed([examples.texts[faulty.argmax()]])} {problem}.")
        return self


def check_items(count: int, source: str) -> None:
    if count > MAX_ITEMS:
        raise TopoiError(f"{source} has over {MAX_ITEMS:,} examples and words. Use a part of it.")


def distinct(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, texts))))
