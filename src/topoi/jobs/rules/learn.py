"""Learns a program's weights and networks, and gathers what its report shows."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from topoi.jobs.results import UNLISTED, Result
from topoi.jobs.rules import cautions, voting
from topoi.jobs.rules.comparing import Comparison
from topoi.jobs.rules.crossing import FOLDS, cross_validate
from topoi.jobs.rules.model import Draft, rule_keys
from topoi.jobs.rules.readiness import check_learnable, choose_method
from topoi.jobs.rules.solving import check_evidence, check_mode, conflicts
from topoi.logic.ground.grounding import ground
from topoi.logic.learn.labels import read_labels
from topoi.logic.learn.problem import Problem
from topoi.logic.learn.supervised import Fitted, Supervised
from topoi.logic.learn.training import Training
from topoi.logic.learn.weak import Weak
from topoi.logic.learn.weighing import Unknowns
from topoi.logic.program import Program

if TYPE_CHECKING:
    from topoi.logic.learn.networks import Networks


@dataclass(frozen=True)
class Plan:
    """None leaves a choice to the program and its data."""

    method: str | None
    mode: str | None
    group: str | None
    folds: int | None
    seed: int
    training: Training


@dataclass(frozen=True)
class LearnedRule:
    number: int
    line: int
    mark: str  # as it stands before the colon
    text: str
    groundings: int
    written: float | None  # its weight, or where learning began; None if it is hard
    weight: float | None = None  # if it was learned
    by: dict[str, float] = field(default_factory=dict)  # for each value of its keys, or each output of its network
    scale: float | None = None  # of its network's scores


@dataclass(frozen=True, eq=False)
class LearningResult(Result):
    method: str
    mode: str
    labelled: int  # decisions
    groups: int  # that have labels
    group: str  # what one is
    folds: int  # of five, on which the comparison was scored
    epochs: dict[str, int]
    rules: tuple[LearnedRule, ...]
    comparison: dict[str, Comparison]  # by predicate
    functions: tuple[voting.FunctionFigures, ...]
    shares: dict[str, voting.Shares]
    entities: dict[str, int]  # in the shared space, by kind
    notes: tuple[str, ...]
    provenance: dict[str, Any]

    embeddings: pl.DataFrame | None = field(metadata=UNLISTED)  # kind, name, and each dimension
    draft: Draft = field(metadata=UNLISTED)


def run_learning(program: Program, plan: Plan, provenance: dict[str, Any]) -> LearningResult:
    method = choose_method(program, plan.method)
    mode = plan.mode or ("marginal" if method == "weak" else program.mode)
    check_mode(program, mode)
    parts = {name: (path.name, path.read_bytes()) for name, path in program.parts.items()}  # before they can change
    grounding = ground(program)
    notes = [*program.notes, *check_evidence(grounding)]
    problem = Problem(
        grounding,
        mode,
        Unknowns(grounding, mode),
        read_labels(grounding, mode, plan.group, method == "weak"),
        plan.seed,
    )
    labels, networks = problem.labels, None
    check_learnable(problem, method)
    if any(each.head for each in (*program.statements, *(each for each, _ in program.guides))):
        from topoi.logic.learn.networks import Networks

        networks = Networks(problem, plan.training)
    scoring = networks if problem.unknowns.inputs else None
    notes += cautions.on_rules(problem, method)

    folds, comparison, shares = 0, {}, {}
    functions: tuple[voting.FunctionFigures, ...] = ()
    with conflicts(grounding, mode):
        if method == "links":
            fitted = Fitted(problem.unknowns.start, np.zeros(0))
        elif method == "weak":
            fitted, values, unmet = (weak := Weak(problem)).fit(scoring)
            notes += dict.fromkeys(f"{each.at}: learning did not meet this expectation." for each in unmet)
            notes += cautions.on_values(problem, weak.backed, "No labelling function votes for")
            comparison = voting.compare_weak(weak, fitted)
            functions, shares = voting.function_figures(weak, values), voting.shares(weak, values)
        else:
            folds = (1 if networks and networks.descent.slow else FOLDS) if plan.folds is None else plan.folds
            if folds and labels.count(labels.known) < FOLDS:
                folds, notes = (
                    0,
                    [*notes, f"With labels in fewer than {FOLDS} groups, none could be held out to score."],
                )
            fitted = Supervised(problem, scoring, labels.known).fit(method)
            comparison = cross_validate(problem, scoring, method, folds) if folds else {}
            notes += cautions.on_values(problem, labels.gold >= 0.5, "No label has the value")
            notes += cautions.on_scores(problem, comparison, method if scoring else "learned") if comparison else ()
    notes += cautions.on_networks(problem, networks, method, fitted) if networks else ()

    if scoring is not None:
        scoring.model.load_state_dict(fitted.state)
    embeddings = None if networks is None else networks.embeddings()
    records = {number: problem.unknowns.record(number, fitted.scalars) for number in problem.unknowns.slots}
    counts = np.bincount(problem.unknowns.weighing.statements, minlength=len(program.statements))
    return LearningResult(
        method=method,
        mode=mode,
        labelled=len(np.unique(labels.decisions[labels.known])),
        groups=labels.count(labels.known),
        group=labels.basis,
        folds=folds,
        epochs=fitted.epochs,
        rules=tuple(
            LearnedRule(at, each.at.line, each.mark, each.plain, int(counts[at]), each.weight, **records.get(at, {}))
            for at, each in enumerate(program.statements)
            if not (each.implied or at in fitted.without)
        ),
        comparison=comparison,
        functions=functions,
        shares=shares,
        entities={} if embeddings is None else dict(embeddings.group_by("kind", maintain_order=True).len().rows()),
        notes=tuple(dict.fromkeys(notes)),
        provenance=provenance | {"encoders": [each.record for each in networks.encoders.values()] if networks else []},
        embeddings=embeddings,
        draft=Draft(
            _record(program, method, mode, records, networks), parts, None if networks is None else networks.model
        ),
    )


def _record(
    program: Program, method: str, mode: str, records: dict[int, dict[str, Any]], networks: "Networks | None"
) -> dict[str, Any]:
    keys = rule_keys(program.statements)
    return {
        "program": program.name,
        "method": method,
        "mode": mode,
        "rules": {keys[number]: each for number, each in records.items()},
        "networks": networks and {"rules": rule_keys(networks.statements)},
        "inputs": list(program.files.values()),
    }
