"""A person's explanations as a rule program, and whether one of them helps a classifier of their labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from topoi.jobs.rules.crossing import FOLDS
from topoi.logic.ground.grounding import Grounding, ground
from topoi.logic.learn.labels import read_labels
from topoi.logic.learn.problem import Problem
from topoi.logic.learn.supervised import Supervised
from topoi.logic.learn.training import Training
from topoi.logic.learn.weighing import Unknowns
from topoi.logic.network import take
from topoi.logic.syntax.native import parse_native
from topoi.logic.syntax.parsing import Files, Fragment, quoted
from topoi.logic.syntax.supplies import Supplies
from topoi.runtime.errors import TopoiError
from topoi.runtime.progress import progress
from topoi.stats.intervals import Estimate, paired_change, share
from topoi.tables.read import Table

_LEAST, _MOST = 30, 3000  # labelled posts in a trial


@dataclass(frozen=True)
class Change:
    post: int
    label: str
    before: str
    after: str
    chance_before: float  # of `after`
    chance_after: float


@dataclass(frozen=True)
class Trial:
    covered: list[int]  # posts, labelled or not
    scored: int
    without: Estimate  # accuracy
    with_it: Estimate
    change: Estimate
    weight: float  # the mean over the folds; below 0 if the labels run against the rule
    changes: list[Change]


def write_rules(rules: Sequence[str], labels: Sequence[str], names: Mapping[str, str], encoder: str) -> str:
    """`names` has the columns of "rows.csv" for "post", "text", "theme" and "label"."""
    post, text, theme, label = (quoted(names[each]) for each in ("post", "text", "theme", "label"))
    lines = [
        f'given Post(post, body: text) from "rows.csv" ({post}, {text})',
        f'given Theme(post, theme: exact) from "rows.csv" ({post}, {theme})',
        f"open Label(post, label: one of {{{', '.join(map(quoted, labels))}}}) over Post(post, _)",
        f'    labels "rows.csv" ({post}, {label})',
        "",
        f"net reader = text {quoted(encoder)}",
        "reader(Body): Post(P, Body) -> Label(P, L)",
        *(f"learn: {each}" for each in rules),
    ]
    return "\n".join(lines) + "\n"


def grounded(program: str, rows: pl.DataFrame) -> tuple[Grounding, int]:
    """And the number of its last written rule. It can read no file."""
    supplies = Supplies({"rows.csv": Table(rows, "rows.csv", "")}, purpose="learn")
    parsed = parse_native(Fragment.of("rule", program), Files(None), supplies)
    return ground(parsed), len(parsed.statements) - 2  # "one of" adds the very last


def try_rule(program: str, rows: pl.DataFrame, device: str, seed: int) -> Trial:
    """Of the program's last rule, by cross-validation. `rows` has post, text, theme, label and group, for each post."""
    from topoi.logic.learn.networks import Networks

    everyone, rule = grounded(program, rows)
    factors = np.flatnonzero(everyone.statements_of(np.arange(len(everyone.network.kinds))) == rule)
    values = everyone.network.size // rows.height
    covered = rows["post"].gather(np.unique(take(everyone.network, factors).variables // values)).to_list()
    known = rows.drop_nulls("label")
    if known.height < _LEAST or known["group"].n_unique() < 2 * FOLDS:
        raise TopoiError(f"Trying a rule takes {_LEAST} labelled posts, from {2 * FOLDS} authors if there are any.")
    known = known.sample(min(known.height, _MOST), seed=seed).sort("post")
    grounding, rule = grounded('given Group(post, group: exact) from "rows.csv"\n' + program, known)
    labels = read_labels(grounding, "marginal", "group")
    problem = Problem(grounding, "marginal", Unknowns(grounding, "marginal"), labels, seed)
    found, weights = np.zeros((2, grounding.network.size)), []
    with progress("Cross-validating", FOLDS) as advance:
        networks = Networks(problem, Training(Path(), device=device))
        for held in labels.folds(labels.known, FOLDS, np.random.default_rng(seed)):
            learner = Supervised(problem, networks, labels.apart(labels.known & ~held, held))
            for own, fitted in zip(found, (learner.leaving_out(rule), learner.joint), strict=True):
                own[held] = problem.answer(held, fitted.scalars, fitted.scores, fitted.without, np.full(len(held), 0.5))
            weights.append(problem.unknowns.record(rule, learner.joint.scalars)["weight"])
            advance(1)

    targets = grounding.program.predicates["Label"].targets
    assert targets is not None
    names, chances = targets["label"][:values].to_list(), found.reshape(2, -1, values)
    (before, after), truth, groups = (
        chances.argmax(axis=2),
        labels.gold.reshape(-1, values).argmax(axis=1),
        labels.groups[::values],
    )
    changes = [
        Change(
            known["post"][at],
            names[truth[at]],
            names[before[at]],
            names[after[at]],
            *chances[:, at, after[at]].tolist(),
        )
        for at in np.flatnonzero(before != after).tolist()
    ]
    right = before == truth, after == truth
    return Trial(
        covered,
        known.height,
        share(right[0], groups),
        share(right[1], groups),
        paired_change(*right, groups),
        float(np.mean(weights)),
        changes,
    )
