"""A ground program's labels, and how to hold some out so that a model cannot have seen them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from topoi.logic.ground.grounding import Grounding
from topoi.logic.learn.groups import linked_groups, named_groups, with_copies
from topoi.logic.network import Floats, Indexes, Mask, components, take, totals
from topoi.stats.folds import assign_folds
from topoi.tables.spelling import text_key

_LEAST_KEPT = 0.25  # of the training labels, when those with copies are dropped
_MOST_TIED = 1000  # labels; so many together cannot be told from one text


@dataclass(frozen=True, eq=False)
class Labels:
    """For each variable."""

    gold: Floats  # NaN without a label
    decisions: Indexes  # the same for rival values of one choice
    values: Indexes  # the same for one value of one predicate
    groups: Indexes  # -1 for one that belongs to none, and so to every split
    basis: str  # what a group is
    separable: bool  # whether groups hold several decisions, and so can be solved apart from the others
    reading: tuple[
        Indexes, Indexes
    ]  # not by variable: each text that a network reads, beside a variable that it teaches

    @cached_property
    def known(self) -> Mask:
        return ~np.isnan(self.gold)

    def count(self, chosen: Mask) -> int:
        """Of the groups with these labels."""
        return len(np.unique(self.groups[chosen]))

    def folds(self, chosen: Mask, count: int, rng: np.random.Generator) -> list[Mask]:
        """These labels in up to `count` folds."""
        folds = np.full(len(chosen), -1)
        folds[chosen] = assign_folds(self.groups[chosen], np.zeros(chosen.sum(), dtype=bool), count, rng)
        return [folds == each for each in range(folds.max() + 1)]

    def around(self, chosen: Mask) -> Mask:
        """The variables that are solved to answer for these labels."""
        return np.isin(self.groups, np.append(self.groups[chosen], -1)) | (not self.separable)

    def copies(self, held: Mask) -> Mask:
        """The variables that share a text with those `held`, which a network could get right by heart."""
        texts, variables = self.reading
        return np.isin(self.decisions, self.decisions[variables[np.isin(texts, texts[held[variables]])]])

    def apart(self, chosen: Mask, held: Mask) -> Mask:
        """These labels without such copies; or all, if nearly all texts recur, as categories do."""
        kept = chosen & ~self.copies(held)
        return kept if kept.sum() >= _LEAST_KEPT * chosen.sum() else chosen

    def shares(self, chosen: Mask) -> Floats:
        """How often each variable's value is true among these labels."""
        size = len(self.values)
        true, known = (totals(self.values[chosen], each, size) for each in (self.gold[chosen], np.ones(chosen.sum())))
        return ((true + 0.5) / (known + 1))[self.values]


def read_labels(grounding: Grounding, mode: str, group: str | None, weak: bool = False) -> Labels:
    """If `weak`, the groups do not depend on which atoms have labels."""
    size = grounding.network.size
    gold, decisions, values = np.full(size, np.nan), np.arange(size), np.arange(size)
    for relation in grounding.database.relations.values():
        predicate, own = relation.predicate, slice(relation.targets.start, relation.targets.stop)
        if (targets := predicate.targets) is None or targets.is_empty():
            continue
        keys = [each for each in predicate.arguments if each not in predicate.choice]
        decisions[own], values[own] = (own.start + _firsts(targets, each) for each in (keys, predicate.choice))
        if predicate.truth is not None:
            truth = targets.join(predicate.truth, on=predicate.arguments, how="left", maintain_order="left")[
                "value"
            ].to_numpy()
            gold[own] = truth if mode == "soft" else np.where(np.isnan(truth), np.nan, truth >= predicate.threshold)
    # Naming the right value says that its rivals are wrong.
    gold[np.isnan(gold) & (np.bincount(decisions, gold == 1, size) > 0)[decisions]] = 0
    counted = ~np.isnan(gold) | weak
    groups = linked_groups(grounding, decisions, counted) if group is None else named_groups(grounding, group)
    grouped, groups = groups >= 0, np.where(counted & (groups < 0), groups.max(initial=0) + 1 + decisions, groups)
    separable = len(np.unique(decisions[grouped])) > 1.5 * len(np.unique(groups[grouped]))
    reading = _reading(grounding, counted)
    return Labels(
        gold,
        decisions,
        values,
        with_copies(groups, *reading, counted),
        group or "set of linked atoms",
        separable,
        reading,
    )


def inputs_read(grounding: Grounding) -> Iterator[tuple[int, str, str, Indexes, Indexes]]:
    """For each variable that a network reads or that weights go by: its statement, name and kind; and for each
    grounding, its value's code beside the variable of the last atom. A span's phrase is left out."""
    lasts = grounding.last_atoms
    for block, start in zip(grounding.blocks, grounding.ends, strict=False):
        if learned := grounding.program.statements[block.rule.statement].learned:
            parts = learned.head.inputs if learned.head else ()
            kinds = [
                "" if each.reader == "span" and at else kind for each in parts for at, kind in enumerate(each.kinds)
            ]
            variables = lasts[start : start + block.bindings.height]
            for name, kind in (
                zip(learned.inputs, kinds, strict=True) if parts else zip(learned.keys, learned.keys, strict=True)
            ):
                if kind and f"?{name}" in block.bindings:
                    codes = block.bindings[f"?{name}"].to_numpy().astype(np.int64)
                    yield block.rule.statement, name, kind, codes[variables >= 0], variables[variables >= 0]


def _reading(grounding: Grounding, counted: Mask) -> tuple[Indexes, Indexes]:
    """Texts are the same but for case, spacing, links and the mark of a retweet. An atom without a label is taught by
    those that hard rules tie to it, so they have its text too."""
    found = [each[3:] for each in inputs_read(grounding) if each[2] == "text"]
    if not found:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    codes, variables = map(np.concatenate, zip(*found, strict=True))
    used, places = np.unique(codes, return_inverse=True)
    keys = text_key(grounding.database.symbols.gather(used).str.replace_all(r"https?://\S+|^RT @\w+:?", " "))
    tied = components(take(grounding.network, np.flatnonzero(grounding.network.hard)))
    pairs = pl.DataFrame({"text": keys.rank("dense").cast(pl.Int64).gather(places), "variable": variables}).filter(
        (keys != "").gather(places)
    )
    latent = pairs.filter(~counted[pairs["variable"]]).select("text", tied=pl.lit(tied).gather("variable")).unique()
    labelled = pl.DataFrame({"variable": np.flatnonzero(counted), "tied": tied[counted]}).filter(
        pl.len().over("tied") <= _MOST_TIED
    )
    every = pl.concat([pairs, latent.join(labelled, on="tied").drop("tied")])
    return every["text"].to_numpy(), every["variable"].to_numpy()


def _firsts(targets: pl.DataFrame, columns: Sequence[str]) -> Indexes:
    """For each row, the first that is the same in these columns."""
    numbered = targets.with_columns(pl.int_range(pl.len()).alias("#row"))
    return numbered.select(pl.col("#row").min().over(list(columns) or pl.lit(0))).to_series().to_numpy()
