"""An atom's probability, and its most probable proofs."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from topoi.jobs.problog.answering import Answering
from topoi.jobs.problog.infer import rounded
from topoi.jobs.problog.model import Learned
from topoi.jobs.results import Result
from topoi.logic.problog.compiling import all_of
from topoi.logic.problog.formula import Formula
from topoi.logic.problog.proofs import Proof, SearchStoppedError, proofs
from topoi.logic.problog.source import Source
from topoi.logic.problog.terms import written
from topoi.runtime.errors import TopoiError

SHOWN, _MOST_TRIED = 5, 200


@dataclass(frozen=True)
class ProofFigures:
    facts: dict[str, float]  # each with its probability; a goal that must fail starts with \+
    probability: float
    given_evidence: float


@dataclass(frozen=True, eq=False)
class ProofsResult(Result):
    atom: str
    value: float  # given the evidence
    evidence: int  # atoms
    proofs: tuple[ProofFigures, ...]  # that the evidence allows, the most probable first
    complete: bool  # whether no other proof can be more probable than one of these
    notes: tuple[str, ...] = ()


def run_proofs(source: Source, text: str, learned: Learned, seconds: float) -> ProofsResult:
    if not (atom := source.term(text, "The atom")).is_ground():
        raise TopoiError(
            f"{written(atom)} has a variable. Explain one atom at a time; `topoi infer --query` lists them."
        )
    formula = source.ground([atom], named=True)
    answering, goal = Answering(source, formula, learned, seconds), formula.queries[0][1]
    with source.errors(grounding=False):
        value, search, found, complete = (
            answering.exact([goal])[0][0],
            proofs(formula, goal, answering.weights),
            list[ProofFigures](),
            False,
        )
        for _ in range(_MOST_TRIED // SHOWN):
            more, stopped = list[Proof](), True
            with suppress(SearchStoppedError):
                more.extend(islice(search, SHOWN))
                stopped = False
            found = sorted([*found, *_figures(formula, answering, more)], key=lambda each: -each.probability)[:SHOWN]
            complete = not stopped and (
                len(more) < SHOWN
                or (len(found) == SHOWN and found[-1].probability >= np.exp(more[-1].bound) * (1 - 1e-9))
            )
            if complete or stopped:
                break
    return ProofsResult(written(atom), rounded(value), len(formula.evidence), tuple(found), complete)


def _figures(formula: Formula, answering: Answering, some: list[Proof]) -> list[ProofFigures]:
    literals = sorted({each for proof in some for each in proof.literals}, key=abs)

    def wholes(truths: list[Any], true: Any) -> list[Any]:
        return [
            all_of([truth for truth, each in zip(truths, literals, strict=True) if each in proof.literals], true)
            for proof in some
        ]

    logs = answering.logs(literals, lambda truths, true: [*truths, *wholes(truths, true)])
    chances, given = dict(zip(literals, np.exp(logs), strict=False)), answering.exact(literals, wholes)[0]
    return [
        ProofFigures(
            {_name(formula, each): rounded(chances[each]) for each in literals if each in proof.literals},
            rounded(np.exp(log)),
            rounded(later),
        )
        for proof, log, later in zip(some, logs[len(literals) :], given, strict=True)
        if later > 0
    ]


def _name(formula: Formula, literal: int, depth: int = 3) -> str:
    if literal < 0:
        inner = _name(formula, -literal, depth)
        return f"\\+{inner}"
    # The grounder may name a gate after an atom that is its negation, which says nothing here.
    if literal in formula.leaves or not depth or not formula.names.get(literal, "\\+").startswith("\\+"):
        return formula.names.get(literal, "…")
    every, children = formula.gates[literal]
    return (
        "("
        + (", " if every else "; ").join(
            [*(_name(formula, each, depth - 1) for each in children[:5]), *"…" * (len(children) > 5)]
        )
        + ")"
    )
