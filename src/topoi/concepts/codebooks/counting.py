"""Finds a codebook's words, stems and phrases in texts."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from topoi.concepts.codebooks.codebook import Entry
from topoi.models.ridge import Array, Rows
from topoi.runtime.errors import TopoiError, listed
from topoi.runtime.progress import note
from topoi.tables.spelling import text_key

_WORD = r"[\p{L}\p{N}\p{M}]+(?:'\p{L}+)*"
_LONGEST_PHRASE = 20
_NO_HITS = {"row": pl.Int64, "concept": pl.Int64}


class WordLists:
    def __init__(self, entries: Sequence[Entry]) -> None:
        terms = pl.DataFrame(
            [(concept, *each) for concept, entry in enumerate(entries) for each in entry.words.items()],
            {"concept": pl.Int64, "term": pl.String, "weight": pl.Float64},
            orient="row",
        )
        words, term = _words(terms["term"]), pl.col("term")
        terms = terms.with_columns(phrase=words.list.join(" "), length=words.list.len(), stem=term.str.ends_with("*"))
        usable = pl.col("length").is_between(1, _LONGEST_PHRASE) & ~term.str.contains(r"\*.")
        if unusable := terms.filter(~usable)["term"].unique(maintain_order=True).to_list():
            if len(unusable) == terms["term"].n_unique():
                raise TopoiError(f'None of {listed(unusable)} is a word, a phrase, or a stem that ends in "*".')
            note(f'Left out, as not words, phrases or stems that end in "*": {listed(unusable)}.')
        self.weighted = terms["weight"].count() > 0
        self._terms = terms.filter(usable).with_columns(
            pl.col("weight").fill_null(1.0), cut=pl.when("stem").then(pl.col("phrase").str.len_chars())
        )
        self._concepts = len(entries)

    def __bool__(self) -> bool:
        return not self._terms.is_empty()

    def scores(self, texts: Sequence[str]) -> Array:
        """(texts, concepts). Without weights, the share of a text's words that are the concept's, as in LIWC.
        With weights, their mean over the words that the dictionary has, as in eMFD."""
        totals, words, known = self._count(texts)
        return totals / np.maximum(known if self.weighted else words, 1)[:, None]

    def presence(self, texts: Sequence[str]) -> Array:
        """(texts, concepts): 1 where a text has one of the concept's words; with weights, as `scores`."""
        if not self:
            return np.zeros((len(texts), self._concepts))
        return np.clip(self.scores(texts), -1, 1) if self.weighted else np.sign(self._count(texts)[0])

    def hits(self, texts: Sequence[str]) -> pl.DataFrame:
        """The `row` of a text beside a `concept`, for each word of it that matches."""
        return self._hits(_words(pl.Series(texts, dtype=pl.String))) if self else pl.DataFrame(schema=_NO_HITS)

    def _count(self, texts: Sequence[str]) -> tuple[Array, Rows, Rows]:
        """For each text: each concept's total weight, the number of words, and the number that match."""
        lists = _words(pl.Series(texts, dtype=pl.String))
        hits, totals = self._hits(lists), np.zeros((len(texts), self._concepts))
        np.add.at(totals, (hits["row"].to_numpy(), hits["concept"].to_numpy()), hits["weight"].to_numpy())
        known = np.bincount(hits.unique("place")["row"].to_numpy(), minlength=len(texts))
        return totals, lists.list.len().to_numpy(), known

    def _hits(self, lists: pl.Series) -> pl.DataFrame:
        places = lists.to_frame("word").with_row_index("row").explode("word").drop_nulls().with_row_index("place")
        found = []
        for (length,), terms in self._terms.group_by("length", maintain_order=True):
            run = pl.concat_str([pl.col("word").shift(-step) for step in range(length)], separator=" ")
            within = pl.col("row") == pl.col("row").shift(1 - length)
            runs = places.select("row", "place", run=pl.when(within).then(run)).drop_nulls()
            found.append(runs.join(_matches(runs["run"].unique(), terms), on="run"))
        # A word that matches several of a concept's terms counts once, with the longest one's weight.
        hits = pl.concat(found).sort("place", "concept", pl.col("phrase").str.len_chars(), ~pl.col("stem"), "weight")
        return hits.unique(["place", "concept"], keep="last", maintain_order=True)


def _words(texts: pl.Series) -> pl.Series:
    plain = text_key(texts).str.replace_all("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return plain.str.replace_all(r"https?://\S+", " ").str.extract_all(_WORD)


def _matches(runs: pl.Series, terms: pl.DataFrame) -> pl.DataFrame:
    """Each distinct run of words beside each term that it matches. A stem is matched by cutting runs to its length."""
    parts = []
    for (cut,), alike in terms.group_by("cut", maintain_order=True):
        keyed = pl.DataFrame({"run": runs, "phrase": runs if cut is None else runs.str.head(cut)})
        parts.append(keyed.join(alike, on="phrase").select("run", "phrase", "stem", "concept", "weight"))
    return pl.concat(parts)
