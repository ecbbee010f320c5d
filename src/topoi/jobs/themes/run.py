"""From a table, and perhaps a codebook to start from, to a codebook of themes and each row's theme."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from topoi.concepts.codebooks.codebook import Codebook, Entry
from topoi.concepts.codebooks.coder import Coder
from topoi.jobs.results import UNLISTED, Result
from topoi.jobs.themes.proposing import propose, usual_count
from topoi.jobs.themes.space import Space
from topoi.runtime.errors import TopoiError, counted
from topoi.tables.read import Table
from topoi.tables.spelling import text_key
from topoi.tables.write import with_ours

_TYPICAL = 5


@dataclass(frozen=True)
class Theme:
    name: str
    proposed: bool  # and not from the codebook that was given
    rows: int
    phrases: tuple[str, ...]
    typical: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class ThemesResult(Result):
    themes: tuple[Theme, ...]
    texts: int  # rows with one
    covered: float
    notes: tuple[str, ...]
    provenance: dict[str, Any]

    rows: pl.DataFrame
    codebook: Codebook = field(metadata=UNLISTED)


def as_nearest(start: Codebook, space: Space) -> tuple[Codebook, list[str]]:
    """With one code a row, by the method "nearest". Also returns notes."""
    examples, notes = start.examples(), []
    shared = {text for text, has in zip(examples.texts, examples.has, strict=True) if has.sum() > 1}
    entries = tuple(
        replace(each, examples=tuple(text for text in each.examples if text not in shared)) for each in start.entries
    )
    if start.method != "nearest":
        notes.append(
            f"{start.name}: here each post gets only its nearest concept, so codes can differ from those of that "
            "codebook."
        )
    return replace(start, entries=entries, several=False, method="nearest", background=space.background), notes


def run_themes(
    table: Table, texts: pl.Series, space: Space, start: Codebook | None, count: int | None, provenance: dict[str, Any]
) -> ThemesResult:
    book, notes = Codebook(f"Themes of {table.name}", (), method="nearest", background=space.background), list[str]()
    left = np.ones(len(space.texts), dtype=bool)
    if start is not None:
        book, notes = as_nearest(start, space)
        coder = Coder(book, space.encoder, None)
        left[coder.code(space.texts).chosen.any(axis=1)] = False
        left[coder.find_examples(space.texts)[0]] = False
    wanted = usual_count(int(left.sum())) if count is None else count
    found = propose(space, np.flatnonzero(left), wanted, book.names)
    entries = [Entry(each.name, examples=tuple(space.texts[post] for post in each.seeds)) for each in found]
    if not (entries or book.entries):
        raise TopoiError(f"{table.name} has too few different texts for {counted(wanted, 'theme')}. Ask for fewer.")
    if count and len(found) < count:
        notes.append(f"There were posts enough for only {counted(len(found), 'new theme')}.")
    book = replace(book, entries=(*book.entries, *entries)).checked(book.name)

    distinct, coder = texts.drop_nulls().unique(maintain_order=True), Coder(book, space.encoder, None)
    codes = coder.code(distinct.to_list())
    taught = text_key(distinct).is_in(start.examples().keys if start else [])  # no label went into Topoi's own
    coded = pl.DataFrame({"text": distinct, "theme": codes.coding.joined(len(distinct)), "is_example": taught})
    ours = texts.to_frame("text").join(coded, on="text", how="left", maintain_order="left")
    posts, themes = ours[space.firsts], []
    for place, name in enumerate(book.names):
        own = np.flatnonzero(inside := posts["theme"].eq_missing(name).to_numpy())
        typical = own[np.argsort(-(space.vectors[own] @ space.vectors[own].sum(axis=0)), kind="stable")[:_TYPICAL]]
        rows, proposed = int((ours["theme"] == name).sum()), place >= len(book.entries) - len(entries)
        themes.append(
            Theme(name, proposed, rows, space.key_phrases(inside), tuple(space.texts[each] for each in typical))
        )
    return ThemesResult(
        themes=tuple(sorted(themes, key=lambda each: -each.rows)),
        texts=texts.count(),
        covered=ours["theme"].count() / texts.count(),
        notes=tuple(notes),
        provenance=provenance,
        rows=with_ours(table.frame, ours.select("theme", "is_example")),
        codebook=book,
    )
