"""Learns a ProbLog program's t(_) probabilities and networks from examples."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from problog.logic import AnnotatedDisjunction, Clause, Constant, Or, Term

from topoi.jobs.problog.model import Draft, clause_keys
from topoi.jobs.problog.predict import predict
from topoi.jobs.results import UNLISTED, Result
from topoi.logic.learn.training import Training
from topoi.logic.problog.chances import Layout, fit_chances
from topoi.logic.problog.circuit import Indexes
from topoi.logic.problog.declarations import Learnable, declare
from topoi.logic.problog.shapes import Examples
from topoi.logic.problog.source import Source
from topoi.logic.problog.terms import written
from topoi.logic.problog.weights import Floats, Group, Weights
from topoi.runtime.errors import TopoiError, listed
from topoi.stats.intervals import Estimate, share

_STARTS, _UNDECIDED = 3, 0.02  # of EM; and by how much equally good fits must differ for a probability to be in doubt
_LEAST_EXAMPLES = 10


@dataclass(frozen=True)
class Chance:
    at: str
    head: str
    probability: float
    cases: float | None  # how many times its choice is expected to have mattered
    others: tuple[float, float] | None  # the range over equally good fits, where the examples do not decide it


@dataclass(frozen=True)
class HeldOut:
    examples: int
    accuracy: Estimate
    majority_baseline: float


@dataclass(frozen=True, eq=False)
class FitResult(Result):
    examples: int
    shapes: int
    chances: tuple[Chance, ...]
    nets: dict[str, int]  # each one's distinct inputs
    epochs: int | None
    log_likelihood: float  # for an example, on average, of those learned from
    held_out: HeldOut | None
    notes: tuple[str, ...]
    provenance: dict[str, Any]

    program: str = field(metadata=UNLISTED)  # with the learned probabilities written in
    draft: Draft = field(metadata=UNLISTED)


def run_fit(
    source: Source, examples: Examples, training: Training, folds: int, seed: int, provenance: dict[str, Any]
) -> FitResult:
    if evidence := examples.shapes[0].formula.evidence:
        raise TopoiError(f"{source.place_of_evidence(evidence[0][0])}: to learn, move the evidence into the examples.")
    weights, rng = Weights(source.declared, examples), np.random.default_rng(seed)
    layout, notes = Layout.of(weights), list(examples.notes)
    if not weights.groups and not any(map(len, weights.instances.values())):
        raise TopoiError(f"No t(_) or nn(...) of {source.name} bears on these examples, so there is nothing to learn.")
    labelled = np.sort(np.concatenate([each.rows[each.shares.any(axis=1)] for each in examples.shapes]))
    if not len(labelled):
        raise TopoiError(f"{examples.name} has no label. It needs a column named as the query's last variable.")
    used = {number for number, _ in weights.groups}
    notes += [
        f"{each.at}: no example bears on this clause, so it is not learned."
        for at, each in enumerate(source.declared)
        if isinstance(each, Learnable) and at not in used
    ]

    cases, ranges, held_out, epochs, potentials = None, None, None, None, None
    if weights.nets:
        chances, likelihood, epochs, held_out, potentials = _with_networks(
            weights, layout, labelled, training, folds, rng, seed
        )
        notes += ["Beside networks, whether the examples decide each t(_) is not checked."] * bool(weights.groups)
    else:
        fits = [fit_chances(weights, layout, layout.start(rng, heeding=not at)) for at in range(_STARTS)]
        equal = [each for each in fits if each.likelihood > max(each.likelihood for each in fits) - 0.01]
        chances, likelihood, cases = (
            equal[0].chances,
            equal[0].likelihood / len(labelled),
            layout.total(equal[0].counts),
        )
        ranges = np.quantile([each.chances for each in equal], [0, 1], axis=0).T
        notes += ["EM had not settled when it stopped, so the last digits are unsure."] * (not equal[0].settled)
    found = [
        Chance(
            group.declared.at,
            written(head.apply_term(dict(zip(group.declared.keys, group.keys, strict=True)))),
            float(chances[at]),
            None if cases is None else round(float(cases[at]), 1),
            (float(ranges[at, 0]), float(ranges[at, 1]))
            if ranges is not None and np.ptp(ranges[at]) > _UNDECIDED
            else None,
        )
        for _, group in sorted(weights.groups.items(), key=lambda each: each[0][0])
        for at, head in enumerate(group.declared.heads, group.own.start)
        if layout.free[at]
    ]
    if doubtful := [each.head for each in found if each.others]:
        notes.append(
            f"The examples do not decide {listed(doubtful)}: other values fit them as well. Do not report those."
        )
    saved: dict[str, dict[str, list[float]]] = {}
    for (number, _), group in weights.groups.items():
        saved.setdefault(clause_keys(source.declared)[number], {})[group.name] = chances[group.own].tolist()
    return FitResult(
        examples=len(labelled),
        shapes=len(examples.shapes),
        chances=tuple(found),
        nets={name: len(each) for name, each in weights.instances.items()},
        epochs=epochs,
        log_likelihood=likelihood,
        held_out=held_out,
        notes=tuple(notes),
        provenance=provenance,
        program=_filled_in(source, weights, chances),
        draft=Draft(saved, potentials),
    )


def _with_networks(
    weights: Weights,
    layout: Layout,
    labelled: Indexes,
    training: Training,
    folds: int,
    rng: np.random.Generator,
    seed: int,
) -> tuple[Floats, float, int, HeldOut | None, Any]:
    from topoi.logic.problog.networks import Teacher, all_outputs, heads_and_inputs
    from topoi.models.potentials.module import Potentials
    from topoi.models.potentials.reading import Reading, Vocabulary

    if len(labelled) < _LEAST_EXAMPLES:
        raise TopoiError(
            f"{weights.examples.name}: training a network needs at least {_LEAST_EXAMPLES} labelled examples."
        )
    reading = Reading(*heads_and_inputs(weights, training.modules), Vocabulary())
    encoders = {each: training.encoder(each[0]) for each in reading.texts}
    model = Potentials(reading, encoders, training.modules, weights.learned, seed, weights.examples.tensors)
    teacher, descent = Teacher(model, weights, layout, layout.start(rng)), training.descent(model, seed)
    start, order = model.state(), rng.permutation(labelled)
    size = training.batch or int(np.clip(len(labelled) // 40, 2, min(descent.batch, 32)))

    def fit(chosen: Indexes) -> int:
        """A tenth of the examples say when to stop."""
        model.load_state_dict(start)
        stopping, rest = np.split(chosen, [-(-len(chosen) // 10)])
        return descent.run(partial(teacher.epoch, rest, size), descent.epochs, partial(teacher.mean_loss, stopping))

    right, labels = list[bool](), list[str]()
    for held in np.array_split(order, 5)[: folds * bool(weights.examples.shapes[0].answers)]:
        fit(order[~np.isin(order, held)])
        found = predict(weights, teacher.chances(), all_outputs(model, weights))
        right, labels = [*right, *found.right[held]], [*labels, *found.labels[held]]
    held_out = (
        HeldOut(len(right), share(np.array(right)), max(Counter(labels).values()) / len(labels)) if right else None
    )
    epochs = fit(order)
    return teacher.chances(), -teacher.mean_loss(labelled), epochs, held_out, model


def _filled_in(source: Source, weights: Weights, chances: Floats) -> str:
    groups: dict[int, list[Group]] = {}
    for (number, _), group in weights.groups.items():
        groups.setdefault(number, []).append(group)
    lines, number = [], 0
    for clause in source.clauses:
        declared = declare(clause, 0, lambda _: "")[1]
        lines += [_clause(each, chances) for each in groups[number]] if declared and number in groups else [clause]
        number += declared is not None
    opening = (
        "% Values of a t(_, X) that no example had are missing here, as are consulted files and facts from tables.\n"
    )
    lacking = len(source.files) > 2 or any(each.keys for each in weights.groups.values())
    return opening * lacking + "".join(f"{each}.\n".removeprefix("_directive ") for each in lines)


def _clause(group: Group, chances: Floats) -> Term:
    bound, body = dict(zip(group.declared.keys, group.keys, strict=True)), group.declared.body
    # Rounded down, so that they still add up to at most 1.
    heads = [
        head.apply_term(bound).with_probability(Constant(float(np.floor(chance * 1e9) / 1e9)))
        for head, chance in zip(group.declared.heads, chances[group.own], strict=False)
    ]
    if body is None:
        return Or.from_list(heads)
    return (
        AnnotatedDisjunction(heads, body.apply_term(bound)) if heads[1:] else Clause(heads[0], body.apply_term(bound))
    )
