"""Turns the networks' inputs into arrays. Each distinct text is kept, and encoded, once."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from topoi.models.encoder import Vectors
from topoi.models.features import common_ngrams, log_counts, tfidf
from topoi.models.potentials.heads import ENTITIES, TEXTUAL, Head, Input
from topoi.models.ridge import Rows
from topoi.runtime.errors import TopoiError, listed
from topoi.tables.spelling import respelled

Source = tuple[str, bool]  # see `Input.source`

_CONTEXT = 8  # words on each side of a span
_NGRAMS = 30_000  # of each text that a network reads


@dataclass(eq=False)
class Vocabulary:
    """What learning fixed about the inputs. No label goes into it."""

    entities: pl.DataFrame | None = None
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)

    def fixed(self, names: Sequence[str], make: Callable[[], Sequence[NDArray[Any]]]) -> list[NDArray[Any]]:
        if names[0] not in self.arrays:
            self.arrays |= zip(names, make(), strict=True)
        return [self.arrays[name] for name in names]


@dataclass(frozen=True, eq=False)
class Part:
    """One input of a head, for each of its instances."""

    input: Input
    rows: tuple[Rows, ...] = ()  # among the texts of its source, for each that it reads; or among the entities
    ngrams: sparse.csr_matrix | None = None
    numbers: Vectors | None = None
    raw: tuple[pl.Series, ...] = ()  # for a network from Python


class Reading:
    """`inputs` has a frame for each head, with a row for each instance and a text column for each argument."""

    def __init__(self, heads: Sequence[Head], inputs: Sequence[pl.DataFrame], vocabulary: Vocabulary) -> None:
        self.heads, self.vocabulary = heads, vocabulary
        known = pl.DataFrame(schema=ENTITIES) if vocabulary.entities is None else vocabulary.entities
        columns = [_by_input(head, frame, known) for head, frame in zip(heads, inputs, strict=True)]
        texts: dict[Source, list[pl.Series]] = {}
        named = [pl.DataFrame({"kind": head.kind, "name": head.outputs}, ENTITIES) for head in heads if head.kind]
        for each, some in (pair for pairs in columns for pair in pairs):
            if each.reader in TEXTUAL:
                texts.setdefault(each.source, []).extend(some)
            elif each.reader == "entity":
                named.append(some[0].to_frame("name").select(pl.lit(each.kinds[0]).alias("kind"), "name"))
        self.texts: Mapping[Source, pl.Series] = {
            source: pl.concat(each.alias("") for each in some).unique().sort() for source, some in texts.items()
        }
        # Those that learning knew come first.
        self.entities = pl.concat([known, *named]).unique(maintain_order=True)
        if vocabulary.entities is None:
            vocabulary.entities = self.entities
        self.parts = [
            [self._part(f"{number}.{place}", head, *pair) for place, pair in enumerate(pairs)]
            for number, (head, pairs) in enumerate(zip(heads, columns, strict=True))
        ]

    def entity_rows(self, kind: str, names: pl.Series) -> Rows:
        own = self.entities.with_row_index().filter(pl.col("kind") == kind)
        return names.replace_strict(own["name"], own["index"], return_dtype=pl.Int64).to_numpy().astype(np.intp)

    def _part(self, key: str, head: Head, input: Input, columns: list[pl.Series]) -> Part:
        if input.reader == "python":
            return Part(input, raw=tuple(columns))
        if input.reader == "entity":
            return Part(input, (self.entity_rows(input.kinds[0], columns[0]),))
        if input.reader == "numbers":
            values = np.column_stack([each.cast(pl.Float64).to_numpy() for each in columns])
            if not (np.abs(values) < 1e30).all():
                raise TopoiError(f"{head.net} is given a number that is infinite or too large. Mend or drop its row.")
            mean, spread = self.vocabulary.fixed(
                [f"{key}.mean", f"{key}.spread"], lambda: (values.mean(0), values.std(0))
            )
            return Part(
                input, numbers=((values - mean) / np.where(spread > 0, spread, 1)).clip(-10, 10).astype(np.float32)
            )
        rows = tuple(_rows(each, self.texts[input.source]) for each in columns if input.reader in TEXTUAL)
        if input.finetuned or input.reader == "meaning" or not head.outputs:
            return Part(input, rows)
        matrices = [self._ngrams(f"{key}.{place}", each) for place, each in enumerate(columns)]
        return Part(input, rows, sparse.hstack(matrices, format="csr", dtype=np.float32))

    def _ngrams(self, key: str, texts: pl.Series) -> sparse.csr_matrix:
        distinct = texts.unique().sort()
        counts = log_counts(distinct.to_list())
        ngrams, idf = self.vocabulary.fixed([f"{key}.ngrams", f"{key}.idf"], lambda: common_ngrams(counts, _NGRAMS))
        return tfidf(counts, ngrams, idf)[_rows(texts, distinct)]


def _rows(texts: pl.Series, among: pl.Series) -> Rows:
    return among.search_sorted(texts).to_numpy().astype(np.intp)


def _by_input(head: Head, frame: pl.DataFrame, known: pl.DataFrame) -> list[tuple[Input, list[pl.Series]]]:
    columns, found = frame.get_columns(), []
    for each in head.inputs:
        own, columns = columns[: len(each.kinds)], columns[len(each.kinds) :]
        if each.reader == "entity" and known.height:
            own = [respelled(own[0], known.filter(kind=each.kinds[0])["name"])]
        found.append((each, _span_texts(head.net, own) if each.reader == "span" else own))
    return found


def _span_texts(net: str, columns: list[pl.Series]) -> list[pl.Series]:
    """The whole text, the span, and the words before and after it."""
    rows = []
    for text, *where in zip(*columns, strict=True):
        if where[1:]:
            start, end = (float(each) for each in where)
            if not (0 <= start < end <= len(text) and start.is_integer() and end.is_integer()):
                raise TopoiError(f"{net}: characters {where[0]} to {where[1]} are not within {listed([text])}.")
        else:
            phrase = re.escape(where[0])
            if not (match := re.search(rf"(?i)(?<!\w){phrase}(?!\w)", text) or re.search(f"(?i){phrase}", text)):
                raise TopoiError(f"{net}: {listed(where)} is not in its text, {listed([text])}.")
            start, end = match.span()
        before, after = text[: int(start)].split()[-_CONTEXT:], text[int(end) :].split()[:_CONTEXT]
        rows.append((text, text[int(start) : int(end)], " ".join(before), " ".join(after)))
    return pl.DataFrame(rows, dict.fromkeys("abcd", pl.String), orient="row").get_columns()
