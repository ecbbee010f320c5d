"""What a reader must know before trusting a learned model or its scores."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from topoi.jobs.rules.comparing import Comparison
from topoi.logic.learn.labels import inputs_read
from topoi.logic.learn.problem import Problem
from topoi.logic.learn.supervised import Fitted
from topoi.logic.network import Mask
from topoi.runtime.errors import counted, listed

if TYPE_CHECKING:
    from topoi.logic.learn.networks import Networks

_MANY = 20  # values of a variable, above which they are likelier names than categories


def on_rules(problem: Problem, method: str) -> Iterator[str]:
    program, weighing = problem.grounding.program, problem.unknowns.weighing
    for number, each in enumerate(program.statements):
        own = weighing.statements == number
        if each.learned and not own.any():
            yield f"{each.at}: this rule has no grounding, so nothing is learned for it."
        elif each.learned and method == "weak" and (weighing.positive | (weighing.shares != 1))[own].all():
            yield f"{each.at}: without labels, this kind of rule keeps the weight that it starts from."
    if method != "weak":
        yield from (
            f'{each.at}: "expect" has an effect only with --method weak.'
            for each, _ in program.guides
            if not each.learned
        )


def on_values(problem: Problem, supported: Mask, lacking: str) -> Iterator[str]:
    """Of a predicate's values for which no variable is `supported`, where some other is."""
    values = problem.labels.values
    for name, relation in problem.grounding.database.relations.items():
        own, predicate = relation.targets, relation.predicate
        if predicate.choice and predicate.targets is not None and supported[own].any():
            absent = predicate.targets.filter(~np.isin(values[own], values[supported])).select(
                pl.concat_str(predicate.choice, separator=",")
            )
            if absent.height:
                names = listed(absent.to_series().unique(maintain_order=True))
                yield f"{lacking} {names} of {name}, so the model will seldom give it."


def on_networks(problem: Problem, networks: "Networks", method: str, fitted: Fitted) -> Iterator[str]:
    if method in ("local", "joint"):
        for each in networks.untaught(problem.settled(problem.labels.known)):
            yield (
                f"{each.at}: no label bears directly on this network, so it stays blank. "
                "--method likelihood or global trains it through the other rules."
            )
    if fitted.epochs and not any(fitted.epochs.values()):
        yield "No training did better than none on the examples held out to stop by, so the networks are blank."
    kinds = networks.model.reading.entities.partition_by("kind", as_dict=True)
    for ((one,), first), ((other,), second) in combinations(kinds.items(), 2):
        shared = first["name"].filter(
            first["name"].is_in(second["name"].implode()) & ~first["name"].str.contains(r"^\d+$")
        )
        if 2 * len(shared) > max(min(first.height, second.height), 10):
            yield (
                f'"{one}" and "{other}" share {counted(len(shared), "name")}, but have separate vectors. '
                f'If they are one kind, declare "{other}: {one}".'
            )


def on_scores(problem: Problem, comparison: Mapping[str, Comparison], saved: str) -> Iterator[str]:
    """For scores on held-out labels."""
    labels, statements = problem.labels, problem.grounding.program.statements
    held = labels.folds(labels.known, 5, problem.rng())[0]
    if (labels.apart(labels.known & ~held, held) & labels.copies(held)).any():
        yield "Nearly all texts recur, so copies could not be held out together. The scores hold only for these texts."
    for number, name, kind, codes, variables in inputs_read(problem.grounding):
        codes, groups = codes[labels.known[variables]], labels.groups[variables][labels.known[variables]]
        values, counts = np.unique(np.unique(np.column_stack([codes, groups]), axis=0)[:, 0], return_counts=True)
        if kind not in ("text", "number") and len(values) > _MANY and np.isin(codes, values[counts > 1]).mean() > 0.5:
            yield (
                f"{statements[number].at}: held-out labels mostly have a value of {name} that was also trained on, so "
                "the scores hold only for known ones. For new ones, pass its argument as --group."
            )
    for name, compared in comparison.items():
        first = next(iter(compared.methods))
        if compared.methods[saved].accuracy.value < compared.methods[first].accuracy.value:
            yield f'On {name}, the saved model is less accurate than "{first}".'
