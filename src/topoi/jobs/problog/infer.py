"""Answers a ProbLog program's queries, or one query for each row of a table."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from topoi.jobs.problog.answering import Answering
from topoi.jobs.problog.model import Learned
from topoi.jobs.results import UNLISTED, Result
from topoi.logic.problog.source import Source
from topoi.logic.problog.terms import cell, written

if TYPE_CHECKING:
    import polars as pl

_DIGITS = 12  # significant


@dataclass(frozen=True, eq=False)
class AnswersResult(Result):
    atoms: dict[str, float]  # the queries
    mode: str
    status: str  # "exact" or "sampled"
    objective: float  # minus the log of the evidence's probability, or of the likeliest world's
    evidence: int  # atoms
    intervals: dict[str, tuple[float, float]] | None  # 95%, if sampled
    samples: int | None  # that met the evidence
    world: dict[str, float] | None  # in map mode, whether each probabilistic fact or head is chosen
    notes: tuple[str, ...]
    provenance: dict[str, Any]

    cells: Mapping[str, tuple[str, ...]] = field(metadata=UNLISTED)  # each query's predicate and arguments

    @cached_property
    def tables(self) -> Mapping[str, "pl.DataFrame"]:
        """By predicate: its arguments, then value, and if sampled the interval's ends."""
        import polars as pl

        rows: dict[tuple[str, int], list[tuple[object, ...]]] = {}
        for atom, (name, *arguments) in self.cells.items():
            ends = self.intervals[atom] if self.intervals else ()
            rows.setdefault((name, len(arguments)), []).append((*arguments, self.atoms[atom], *ends))
        names = file_names([name for name, _ in rows])
        return {
            name: pl.DataFrame(
                own,
                [*(f"argument_{at + 1}" for at in range(arity)), "value", *["low", "high"] * bool(self.intervals)],
                orient="row",
            )
            for name, ((_, arity), own) in zip(names, rows.items(), strict=True)
        }


def file_names(names: list[str]) -> list[str]:
    """Safe, and different in more than letter case.

    >>> file_names(["path", "../x", "Path"])
    ['path', '___x', 'Path_2']
    """
    found: dict[str, str] = {}
    for name in (re.sub(r"\W", "_", each)[:100] or "_" for each in names):
        free = next(
            each
            for each in (name, *(f"{name}_{at}" for at in range(2, len(names) + 2)))
            if each.casefold() not in found
        )
        found[free.casefold()] = free
    return list(found.values())


def run_answers(
    source: Source,
    queries: list[str],
    learned: Learned,
    mode: str,
    samples: int | None,
    seconds: float,
    seed: int,
    provenance: dict[str, Any],
) -> AnswersResult:
    formula = source.ground([source.term(each, "--query") for each in queries] or None)
    asked = dict(sorted(((written(atom), (atom, node)) for atom, node in formula.queries), key=lambda each: each[0]))
    answering, literals = Answering(source, formula, learned, seconds), [node for _, node in asked.values()]
    intervals, kept, world = None, None, None
    with source.errors(grounding=False):
        if samples is not None:
            estimates, kept = answering.sampled(literals, samples, np.random.default_rng(seed))
            values, log = np.array([each.value for each in estimates]), math.log(kept / samples)
            intervals = {atom: (each.low, each.high) for atom, each in zip(asked, estimates, strict=True)}
        elif mode == "map":
            values, log, world = answering.likeliest(literals)
        else:
            values, log = answering.exact(literals)
    return AnswersResult(
        atoms={atom: rounded(value) for atom, value in zip(asked, values, strict=True)},
        mode=mode,
        status="exact" if samples is None else "sampled",
        objective=rounded(max(0.0, -log)),
        evidence=len(formula.evidence),
        intervals=intervals,
        samples=kept,
        world=world,
        notes=(f"{source.name} asks nothing. Add query(atom). to it, or pass --query.",)
        * (not asked and mode != "map"),
        provenance=provenance,
        cells={name: (cell(str(atom.functor)), *map(cell, atom.args)) for name, (atom, _) in asked.items()},
    )


def rounded(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}")
