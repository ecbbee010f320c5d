"""Chooses a design from the labels and codebooks that there are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from topoi.concepts.codebooks.codebook import Codebook
from topoi.concepts.codebooks.files import built_in_name, load_codebook
from topoi.jobs.opinions.design import LEAST_LABELS, Aspect, Design
from topoi.jobs.opinions.mentions import find_mentions
from topoi.jobs.opinions.morality import NONE, read_foundation
from topoi.jobs.opinions.posts import Posts
from topoi.runtime.errors import TopoiError, counted, listed
from topoi.tables.labelsets import UNCODED, each_label

BUILT_IN = {"foundation": "moral-foundations", "frames": "policy-frames"}
_FAMILIAR, _LEAST_POSTS = 100, 5  # entities at most, and the labelled posts that each must be in


def plan(
    posts: Posts, wanted: Sequence[str], codebooks: Mapping[str, str | Path], blank: Design
) -> tuple[Design, list[str]]:
    """`blank` is a design without aspects. Also returns notes."""
    aspects, notes = {}, []
    for name in wanted:
        lists = posts.frame[name].drop_nulls() if name in posts.frame else pl.Series([], dtype=pl.List(pl.String))
        values, source = tuple(each_label(lists).unique().sort()), codebooks.get(name) or BUILT_IN.get(name)
        if len(lists) >= LEAST_LABELS and len(values) > 1:
            sizes = lists.list.len()
            aspects[name] = Aspect(name, values, name == "frames" or (sizes != 1).any(), True, int((sizes > 0).all()))
        elif len(lists):
            instead = "Its codebook decides instead" if source else "It is left out"
            notes.append(
                f"Learning the {name} takes {LEAST_LABELS} labels of two values or more, not {len(lists)} of "
                f"{len(values)}. {instead}."
            )
        if source and (name not in aspects or name == "foundation"):
            aspects[name] = _with_codebook(aspects.get(name), name, source, values)
    if not aspects:
        raise TopoiError("Nothing is left to find. Name a column of labels or a codebook, with --stance for example.")
    design = replace(blank, aspects=aspects)
    if others := [value for value, own in design.foundations.items() if not own and not _means_none(value)]:
        notes.append(
            f'Posts whose foundation is {listed(others)} get no roles. Those need names such as "care" or "care/harm".'
        )
    counts = {name: posts.spans.filter(pl.col(name) != NONE).height for name in ("role", "polarity")}
    notes += [
        f"Learning the {name} takes {LEAST_LABELS} entities with one, not {count}."
        for name, count in counts.items()
        if 0 < count < LEAST_LABELS
    ]
    enough = {name: count >= LEAST_LABELS and bool(design.roles) for name, count in counts.items()}
    design = replace(
        design, learns_roles=enough["role"] and design.learned("foundation"), learns_polarity=enough["polarity"]
    )
    if design.contexts and not design.learns:
        notes.append(
            f"With no labels to learn from, {counted(len(design.contexts), '--context column')} cannot be used."
        )
        design = replace(design, contexts=())
    if design.learns_roles:
        marked = find_mentions(posts.where(posts.labelled([], True)), design).filter(pl.col("role") != NONE)
        uses = marked.group_by("entity").agg(posts=pl.col("row").n_unique()).filter(pl.col("posts") >= _LEAST_POSTS)
        design = replace(design, familiar=tuple(uses.sort("posts", "entity", descending=True)["entity"][:_FAMILIAR]))
    return design, notes


def codebook_name(aspect: str, source: str | Path) -> str:
    """Of a built-in one, or of a file's copy beside the program."""
    return built_in_name(source) or f"{aspect}-{Path(source).name}"


def _with_codebook(learned: Aspect | None, name: str, source: str | Path, labels: Sequence[str]) -> Aspect:
    book = load_codebook(source)
    if name != "foundation":
        several = book.several and name != "stance"
        return Aspect(
            name,
            tuple(book.names) if several else _with_none(book.names),
            several,
            False,
            codebook=codebook_name(name, source),
        )
    values = learned.values if learned else _foundations(book, labels)
    aspect, meanings = learned or Aspect(name, values, False, False), []
    for code in book.names:
        foundation, tone = read_foundation(code)
        fitting = [each for each in values if each == code or (foundation and read_foundation(each)[0] == foundation)]
        fitting = [each for each in fitting if read_foundation(each)[1] == tone] or fitting
        meanings += [(code, each, tone or NONE) for each in fitting]
    if not meanings:
        return aspect
    return replace(
        aspect, codebook=codebook_name(name, source), scored=not book.is_dictionary, meanings=tuple(meanings)
    )


def _foundations(book: Codebook, labels: Sequence[str]) -> tuple[str, ...]:
    """A virtue and its vice are one foundation, spelt as any of the user's `labels` spells it."""
    spelt = {read_foundation(each)[0]: each for each in labels}
    return _with_none([spelt.get(own, own) if (own := read_foundation(each)[0]) else each for each in book.names])


def _with_none(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(each for each in names if each.casefold() != NONE), NONE]))


def _means_none(label: str) -> bool:
    return "".join(filter(str.isalpha, label.casefold())) in (*UNCODED, "nonmoral", "neutral", "other")
