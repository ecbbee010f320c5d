"""A ground program's labels, and the groups that a split must keep whole."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from topoi.logic.ground.grounding import Grounding
from topoi.logic.network import Floats, Indexes, Mask, components, take
from topoi.logic.program import Predicate
from topoi.logic.syntax.parsing import suggestion
from topoi.runtime.errors import TopoiError, listed
from topoi.stats.folds import assign_folds

_LARGEST = 0.25  # the share of the labels that one group may have, where groups are found and not named


@dataclass(frozen=True, eq=False)
class Labels:
    """For each variable."""

    gold: Floats  # NaN without a label
    decisions: Indexes  # the same for rival values of one choice
    groups: Indexes  # -1 for one that belongs to none, and so to every split
    basis: str  # what a group is

    @cached_property
    def known(self) -> Mask:
        return ~np.isnan(self.gold)

    @cached_property
    def separable(self) -> bool:
        """Whether groups hold several decisions, and so can be solved apart from the others."""
        grouped = self.groups >= 0
        return len(np.unique(self.decisions[grouped])) > 1.5 * len(np.unique(self.groups[grouped]))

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


def read_labels(grounding: Grounding, mode: str, group: str | None) -> Labels:
    size = grounding.network.size
    gold, decisions, groups = np.full(size, np.nan), np.arange(size), np.full(size, -1)
    named: list[tuple[slice, pl.Series]] = []
    for relation in grounding.database.relations.values():
        predicate, own = relation.predicate, slice(relation.targets.start, relation.targets.stop)
        if (targets := predicate.targets) is None or targets.is_empty():
            continue
        keys = [each for each in predicate.arguments if each not in predicate.choice]
        firsts = pl.int_range(pl.len()).alias("#first")
        decisions[own] = (
            own.start
            + targets.with_columns(firsts).select(pl.col("#first").min().over(keys or pl.lit(0))).to_series().to_numpy()
        )
        if predicate.truth is not None:
            values = targets.join(predicate.truth, on=predicate.arguments, how="left", maintain_order="left")[
                "value"
            ].to_numpy()
            gold[own] = values if mode == "soft" else np.where(np.isnan(values), np.nan, values >= predicate.threshold)
        if group is not None and (found := _group_of(predicate, targets, grounding, group)) is not None:
            named.append((own, found))
        elif group is not None and predicate.truth is not None:
            raise TopoiError(_no_group(grounding, predicate, group))
    # Naming the right value says that its rivals are wrong.
    gold[np.isnan(gold) & (np.bincount(decisions, gold == 1, size) > 0)[decisions]] = 0
    if group is None:
        return Labels(gold, decisions, _linked(grounding, decisions, ~np.isnan(gold)), "set of linked atoms")
    names = (
        pl.concat([each.alias("") for _, each in named] or [pl.Series([], dtype=pl.String)])
        .drop_nulls()
        .unique()
        .sort()
    )
    for own, found in named:
        groups[own] = found.cast(pl.Enum(names)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
    lone = ~np.isnan(gold) & (groups < 0)
    groups[lone] = len(names) + decisions[lone]
    return Labels(gold, decisions, groups, group)


def _linked(grounding: Grounding, decisions: Indexes, known: Mask) -> Indexes:
    """Atoms that rules join. Hard rules come first, and a rule is passed over if it would make one group too large."""
    network, statements = grounding.network, grounding.program.statements
    owners, kept, groups = grounding.statements_of(np.arange(len(network.kinds))), [], decisions
    first = network.variables[network.starts[:-1]]
    for number in sorted(
        range(len(statements)), key=lambda each: (not statements[each].implied, statements[each].weight is not None)
    ):
        factors = np.flatnonzero(owners == number)
        if (
            groups[take(network, factors).variables]
            == np.repeat(groups[first[factors]], np.diff(network.starts)[factors])
        ).all():
            kept.append(factors)
            continue
        tried = components(take(network, np.concatenate([*kept, factors])))
        least = np.full(network.size, network.size)
        np.minimum.at(least, decisions, tried)  # PSL's choices need no rule that joins them
        tried = least[decisions]
        if np.bincount(tried[known]).max(initial=0) <= max(
            _LARGEST * known.sum(), np.bincount(groups[known]).max(initial=0)
        ):
            kept, groups = [*kept, factors], tried
    return groups


def _group_of(predicate: Predicate, targets: pl.DataFrame, grounding: Grounding, group: str) -> pl.Series | None:
    """For each target: its own argument, or the one value that a given predicate has for one of its arguments."""
    if column := _named(predicate, group):
        return targets[column]
    for other in grounding.program.predicates.values():
        if not other.is_open and (column := _named(other, group)):
            for argument, kind in zip(predicate.arguments, predicate.kinds, strict=False):
                if (key := _named(other, argument) or _named(other, kind)) not in (None, column):
                    pairs = other.observed.select(key, column).unique()
                    if pairs[:, 0].is_unique().all():
                        return targets[argument].replace_strict(pairs[:, 0], pairs[:, 1], default=None)
    return None


def _named(predicate: Predicate, name: str) -> str | None:
    pairs = (
        *zip(predicate.arguments, predicate.arguments, strict=True),
        *zip(predicate.kinds, predicate.arguments, strict=False),
    )
    return next((argument for each, argument in pairs if each.casefold() == name.casefold()), None)


def _no_group(grounding: Grounding, predicate: Predicate, group: str) -> str:
    names = list(
        dict.fromkeys(
            name for key, each in grounding.program.predicates.items() if "#" not in key for name in each.arguments
        )
    )
    if group.casefold() not in map(str.casefold, names):
        hint = suggestion(group, names) or f"The program has {listed(names, most=20)}."
        return f'--group "{group}" is not an argument of a predicate. {hint}'
    return f'--group "{group}": no given predicate has exactly one {group} for an argument of {predicate.name}.'
