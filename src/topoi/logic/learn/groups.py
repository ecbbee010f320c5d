"""The groups of atoms that a split must keep whole: named by an argument, linked by rules, or with one text."""

import numpy as np
import polars as pl

from topoi.logic.ground.grounding import Grounding
from topoi.logic.network import Indexes, Mask, Network, components, take
from topoi.logic.program import Predicate
from topoi.logic.syntax.parsing import suggestion
from topoi.runtime.errors import TopoiError, listed

_LARGEST, _LARGEST_MERGED = 0.25, 0.1  # shares of the labels that a group may have, where it is found and not named


def named_groups(grounding: Grounding, group: str) -> Indexes:
    """-1 for a variable that has none."""
    groups, named = np.full(grounding.network.size, -1), []
    for relation in grounding.database.relations.values():
        if (targets := (predicate := relation.predicate).targets) is None or targets.is_empty():
            continue
        if _named(predicate, group) in predicate.choice:
            raise TopoiError(
                f'--group "{group}" is what {predicate.name} decides. Name what its labels share, such as a thread.'
            )
        if (found := _group_of(predicate, targets, grounding, group)) is not None:
            named.append((relation.targets, found.alias("")))
        elif predicate.truth is not None:
            raise TopoiError(_no_group(grounding, predicate, group))
    names = pl.concat([pl.Series("", [], pl.String), *(each for _, each in named)]).drop_nulls().unique().sort()
    for own, found in named:
        groups[own.start : own.stop] = found.cast(pl.Enum(names)).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
    return groups


def with_copies(groups: Indexes, texts: Indexes, variables: Indexes, counted: Mask) -> Indexes:
    """Groups are one if their `variables` have the same one of `texts`, unless that would make a group too large."""
    inside, count = groups[variables] >= 0, groups.max(initial=0) + 1
    pairs = np.column_stack([groups[variables], count + texts])[inside]
    size, zeros = count + texts.max(initial=0) + 1, np.zeros(len(pairs))
    links = Network(
        2 * np.arange(len(pairs) + 1),
        pairs.ravel().astype(np.int32),
        np.ones(pairs.size),
        zeros,
        zeros.astype(np.uint8),
        size,
    )
    merged = np.where(groups >= 0, components(links)[groups], -1)
    before, after = (np.bincount(each[counted] + 1).max(initial=0) for each in (groups, merged))
    return merged if after <= max(_LARGEST_MERGED * counted.sum(), before) else groups


def linked_groups(grounding: Grounding, decisions: Indexes, counted: Mask) -> Indexes:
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
        if np.bincount(tried[counted]).max(initial=0) <= max(
            _LARGEST * counted.sum(), np.bincount(groups[counted]).max(initial=0)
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
