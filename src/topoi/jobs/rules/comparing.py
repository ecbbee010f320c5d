"""Scores several models' answers on the same labels, with intervals by group."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from topoi.jobs.rules.scoring import GROUP, hits, score
from topoi.logic.learn.problem import Problem
from topoi.logic.network import Floats, Mask
from topoi.stats.intervals import Estimate, paired_change, share


@dataclass(frozen=True)
class Standing:
    accuracy: Estimate
    change: Estimate | None  # from the model that it is compared with
    f1: float | None
    auc: float | None


@dataclass(frozen=True)
class Comparison:
    """For one predicate."""

    scored: int  # atoms, or with one right value of an argument, its choices
    groups: int
    majority_baseline: float
    methods: dict[str, Standing]  # each against the one before it
    reference: str  # the method that each of `without` is against
    without: dict[int, Standing]  # by a rule's number


def compare(
    problem: Problem, scored: Mask, methods: Mapping[str, Floats], reference: str, without: Mapping[int, Floats]
) -> dict[str, Comparison]:
    """Each model has a value for every variable, of which those that are `scored` count."""
    found = {}
    for name, relation in problem.grounding.database.relations.items():
        predicate, own = relation.predicate, slice(relation.targets.start, relation.targets.stop)
        if predicate.targets is None or not scored[own].any():
            continue
        atoms = predicate.targets.with_columns(pl.Series(GROUP, problem.labels.groups[own]))
        tables = {
            key: atoms.with_columns(value=values[own]).filter(scored[own])
            for key, values in (*methods.items(), *without.items())
        }
        figures = {key: score(predicate, table) for key, table in tables.items()}
        if (first := figures[reference]) is None:
            continue
        right = {key: hits(predicate, table)[0] for key, table in tables.items()}
        groups, before = hits(predicate, tables[reference])[1], dict(zip(list(methods)[1:], methods, strict=False))
        standings = {
            key: Standing(
                share(right[key], groups),
                paired_change(right[other], right[key], groups) if other else None,
                each.f1,
                each.auc,
            )
            for key, each in figures.items()
            for other in [before.get(key) if isinstance(key, str) else reference]
            if each
        }
        found[name] = Comparison(
            first.scored,
            len(np.unique(groups)),
            first.majority_baseline,
            {key: standings[key] for key in methods},
            reference,
            {key: standings[key] for key in without},
        )
    return found
