"""What the labelling functions cover, where they conflict, and how they compare with what was learned from them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from topoi.jobs.rules.comparing import Comparison, compare
from topoi.jobs.rules.crossing import MOST_LEFT_OUT
from topoi.logic.learn.supervised import Fitted
from topoi.logic.learn.votes import Votes
from topoi.logic.learn.weak import Weak
from topoi.logic.network import Floats, Indexes
from topoi.stats.intervals import Estimate, share


@dataclass(frozen=True)
class FunctionFigures:
    rule: int  # its number
    key: str | None  # where the rule has a weight for each value of some variables
    decisions: int  # that it votes on
    coverage: float  # their share of its predicate's
    overlap: float  # the share of them on which another function votes
    conflicts: float  # and on which one votes otherwise
    learned_accuracy: float  # how often the model expects it to be right
    accuracy: Estimate | None  # on the labels


@dataclass(frozen=True)
class Shares:
    """Of a predicate's decisions, by the value that they get."""

    majority_vote: dict[str, float]  # the rest have no vote, or a tie
    model: dict[str, float]
    agreement: float | None  # where the vote decides


def function_figures(weak: Weak, values: Floats) -> tuple[FunctionFigures, ...]:
    problem, votes = weak.problem, weak.votes
    labels, variables = problem.labels, problem.nodes.variable_of[votes.states]
    keys = {place: name for slots in problem.unknowns.slots.values() for name, place in slots.offsets.items()}
    sizes = np.zeros(len(values))
    for relation in problem.grounding.database.relations.values():
        sizes[relation.targets] = len(np.unique(labels.decisions[relation.targets]))
    cast = pl.DataFrame(
        {
            "rule": problem.unknowns.weighing.statements[weak.voting],
            "function": votes.functions,
            "decision": labels.decisions[variables],
            "variable": variables,
            "for": votes.strengths > 0,
            "expected": np.where(votes.strengths > 0, values[variables], 1 - values[variables]),
            "right": np.where(votes.strengths > 0, labels.gold[variables], 1 - labels.gold[variables]),
            "group": labels.groups[variables],
            "size": sizes[variables],
        }
    ).unique(["function", "variable", "for"], maintain_order=True)
    # A vote for a value conflicts with one for another value, and with one against its own.
    backing, opposing = pl.col("for").sum(), (~pl.col("for")).sum()
    rivals = backing.over("decision") - backing.over("variable") + opposing.over("variable")
    cast = cast.with_columns(
        overlap=pl.col("function").n_unique().over("decision") > 1,
        conflict=pl.when("for").then(rivals).otherwise(backing.over("variable")) > 0,
    )
    figures = []
    for (rule, function), own in cast.sort("rule", "function", maintain_order=True).group_by(
        "rule", "function", maintain_order=True
    ):
        count, known = own["decision"].n_unique(), own.filter(pl.col("right").is_not_nan())
        overlap, conflicts, expected = own.select(pl.col("overlap", "conflict", "expected").mean()).row(0)
        measured = share(known["right"].to_numpy() == 1, known["group"].to_numpy()) if known.height else None
        figures.append(
            FunctionFigures(
                rule, keys.get(function), count, count / own["size"][0], overlap, conflicts, expected, measured
            )
        )
    return tuple(figures)


def shares(weak: Weak, values: Floats) -> dict[str, Shares]:
    problem, found = weak.problem, {}
    voted, decided = (
        _winners(weak, each) for each in (weak.votes.beliefs(np.ones(weak.functions)), problem.nodes.chances(values))
    )
    for name, relation in problem.grounding.database.relations.items():
        predicate, own = relation.predicate, relation.targets
        if predicate.targets is None or not own:
            continue
        nodes, states = problem.nodes.of_variable[own], problem.nodes.state_of[own]
        names = pl.concat_str(predicate.choice, separator=",") if predicate.choice else pl.lit("true")
        table = (
            predicate.targets.with_columns(names.alias("#name"))
            .select(name="#name")
            .with_columns(vote=voted[nodes] == states, model=decided[nodes] == states)
        )
        table = table.group_by("name", maintain_order=True).agg(pl.all().mean())
        sure = np.unique(nodes[voted[nodes] >= 0])
        agreement = float((voted[sure] == decided[sure]).mean()) if len(sure) else None
        found[name] = Shares(
            dict(table.select("name", "vote").rows()), dict(table.select("name", "model").rows()), agreement
        )
    return found


def compare_weak(weak: Weak, fitted: Fitted) -> dict[str, Comparison]:
    """No label was learned from, so all are scored. Rules are left out of the label model, which is quick to fit."""
    problem, votes, known = weak.problem, weak.votes, weak.problem.labels.known
    if not known.any():
        return {}
    luck = problem.rng().random(len(known))  # decides where nothing else does
    fallback = 1e-3 * (luck - 0.5)

    def answer(without: list[int]) -> Floats:
        values = np.zeros(len(known))
        values[known] = problem.answer(known, fitted.scalars, fitted.scores, without, luck)
        return values

    def modelled(some: Votes) -> Floats:
        return problem.nodes.values(some.beliefs(weak.trust(some))) + fallback

    owners = problem.unknowns.weighing.statements[weak.voting]
    majority = problem.nodes.values(votes.beliefs(np.ones(weak.functions))) + fallback
    methods = {"majority vote": majority, "label model": modelled(votes)}
    methods |= {"network": answer(problem.relational)} if len(fitted.scores) else {}
    rules = np.unique(owners).tolist()
    without = {at: modelled(votes.only(owners != at)) for at in (rules if 1 < len(rules) <= MOST_LEFT_OUT else [])}
    return compare(problem, known, methods | {"weak": answer([])}, "label model", without)


def _winners(weak: Weak, chances: Floats) -> Indexes:
    """Each node's likeliest state, or -1 for a tie."""
    starts = weak.problem.nodes.starts
    best = chances >= np.repeat(np.maximum.reduceat(chances, starts[:-1]), np.diff(starts)) - 1e-9
    return np.where(
        np.add.reduceat(best, starts[:-1]) == 1, np.add.reduceat(best * np.arange(len(best)), starts[:-1]), -1
    )
