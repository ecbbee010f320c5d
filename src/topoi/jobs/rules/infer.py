"""Solves a program, and gathers what its report shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from topoi.jobs.results import UNLISTED, Result
from topoi.jobs.rules.model import Model, ground_with
from topoi.jobs.rules.phrases import GroundRule, Phrases
from topoi.jobs.rules.scoring import Score, score
from topoi.jobs.rules.solving import Settings, check_evidence, check_mode, solve
from topoi.logic.ground.grounding import Grounding
from topoi.logic.network import SQUARED, Floats
from topoi.logic.program import Program
from topoi.logic.solve.solver import Solution
from topoi.runtime.errors import counted

_SHOWN, _IN_ALL, _DIGITS = 15, 300, 6  # broken groundings of a rule, and of all rules
_BROKEN = 0.01  # a soft rule's violation from which it counts as broken


@dataclass(frozen=True)
class RuleFigures:
    line: int
    text: str
    weight: float | None  # None if it is hard
    mark: str  # "learn", and then `weight` is the usual one; or a network, and then that is its scale
    groundings: int  # that depend on an open atom
    coverage: float  # the share of the open atoms that they have
    broken: float  # how many of them; for marginals, their expected violation
    cost: float
    refuted: int  # further groundings that the observed atoms alone break
    worst: tuple[tuple[float, GroundRule], ...]  # each with its violation


@dataclass(frozen=True)
class PredicateFigures:
    atoms: int
    true: int  # with a value of at least a half
    score: Score | None


@dataclass(frozen=True, eq=False)
class InferenceResult(Result):
    mode: str
    status: str  # "exact", "converged" or "cut short"
    objective: float
    gap: float | None  # the most by which the objective can exceed the least
    sampling: dict[str, float] | None  # the largest standard error and R-hat of a sampled probability
    components: dict[str, int]  # by the method that solved them
    predicates: dict[str, PredicateFigures]
    rules: tuple[RuleFigures, ...]
    notes: tuple[str, ...]
    provenance: dict[str, Any]

    tables: Mapping[str, pl.DataFrame] = field(metadata=UNLISTED)  # by open predicate: its arguments, then value

    @property
    def atoms(self) -> dict[str, float]:
        found: dict[str, float] = {}
        for name, table in self.tables.items():
            keys = pl.concat_str(pl.lit(f"{name}("), pl.concat_str(pl.exclude("value"), separator=","), pl.lit(")"))
            found |= dict(table.select(keys, "value").iter_rows())
        return found


def run_inference(
    program: Program, model: Model | None, settings: Settings, provenance: dict[str, Any]
) -> InferenceResult:
    check_mode(program, settings.mode)
    grounding = ground_with(program, model)
    notes = [*grounding.program.notes, *check_evidence(grounding)]
    solution = solve(grounding, settings, grounding.network)

    tables, predicates = {}, {}
    for name, relation in grounding.database.relations.items():
        if relation.predicate.targets is not None and relation.predicate.shown:
            values = solution.values[relation.targets.start : relation.targets.stop].round(_DIGITS) + 0.0  # never -0
            tables[name] = relation.predicate.targets.with_columns(value=values)
            predicates[name] = PredicateFigures(
                len(values), int((values >= 0.5).sum()), score(relation.predicate, tables[name])
            )
    rules = _rule_figures(grounding, solution, settings.mode)
    sampled = "sampling" in solution.methods
    return InferenceResult(
        mode=settings.mode,
        status=solution.status,
        objective=solution.objective,
        gap=None if settings.mode == "marginal" else solution.gap,
        sampling={"error": solution.error, "rhat": solution.rhat} if sampled else None,
        components=solution.methods,
        predicates=predicates,
        rules=rules,
        notes=(*notes, *_cautions(grounding, rules, predicates, settings.mode)),
        provenance=provenance,
        tables=tables,
    )


def _rule_figures(grounding: Grounding, solution: Solution, mode: str) -> tuple[RuleFigures, ...]:
    network, phrases, figures = grounding.network, Phrases(grounding, solution.values), []
    shown = min(_SHOWN, _IN_ALL // max(len(grounding.program.statements), 1))
    # A statement's blocks follow each other.
    bounds = np.searchsorted(
        [block.rule.statement for block in grounding.blocks], np.arange(len(grounding.program.statements) + 1)
    )
    for statement, first, last in zip(grounding.program.statements, bounds, bounds[1:], strict=False):
        blocks, (start, stop) = grounding.blocks[first:last], grounding.ends[[first, last]]
        costs = solution.violations[start:stop]
        distances: Floats = (
            np.sqrt(costs) if mode != "marginal" and (network.kinds[start:stop] & SQUARED).any() else costs
        )
        weights = grounding.weights[start:stop]
        cost = float((weights * costs).sum())
        # Alchemy's clause for a conjunction's negation, or a grounding that was learned to count the other way.
        if (flipped := weights * (statement.weight or 0) < 0).any():
            distances = np.where(flipped, 1 - distances, distances)
        broken = np.flatnonzero(distances >= _BROKEN)
        worst = broken[_largest(distances[broken], shown)]
        touched = np.zeros(network.size, dtype=bool)
        touched[network.variables[network.starts[start] : network.starts[stop]]] = True
        examples = [(round(float(distances[each]), 4), phrases.of_factor(start + each)) for each in worst]
        figures.append(
            RuleFigures(
                line=statement.at.line,
                text=statement.plain,
                weight=statement.weight,
                mark=statement.mark,
                groundings=int(stop - start),
                coverage=float(touched.sum() / max(network.size, 1)),
                broken=float(distances.sum()) if mode == "marginal" else len(broken),
                cost=cost,
                refuted=sum(block.refuted.height for block in blocks),
                worst=tuple(examples),
            )
        )
    return tuple(figures)


def _largest(values: Floats, count: int) -> list[int]:
    """Their places, the largest first, and of equal ones the first."""
    least = np.partition(values, -count - 1)[-count - 1] if len(values) > count else -np.inf
    places = np.flatnonzero(values >= least)
    return places[np.argsort(-values[places], kind="stable")[:count]].tolist()


def _cautions(
    grounding: Grounding, rules: tuple[RuleFigures, ...], predicates: dict[str, PredicateFigures], mode: str
) -> list[str]:
    notes, network = [], grounding.network
    if idle := list(dict.fromkeys(str(rule.line) for rule in rules if not rule.groundings)):
        notes.append(
            f"No grounding depends on an open atom, and so there is no effect, for line {', '.join(idle[:10])}."
        )
    weighed = np.zeros(network.size, dtype=bool)
    for block, start, stop in zip(grounding.blocks, grounding.ends, grounding.ends[1:], strict=False):
        if not grounding.program.statements[block.rule.statement].implied:
            weighed[network.variables[network.starts[start] : network.starts[stop]]] = True
    for name, figures in predicates.items():
        relation = grounding.database.relations[name]
        predicate, reached = relation.predicate, pl.Series(weighed[relation.targets.start : relation.targets.stop])
        if predicate.choice and predicate.targets is not None:  # a rule on one value bears on its rivals
            keys = [each for each in predicate.arguments if each not in predicate.choice]
            reached = (
                predicate.targets.select(pl.lit(reached).any().over(keys or pl.lit(0))).to_series()
                if not reached.all()
                else reached
            )
        if unreached := int((~reached).sum()):
            meaning = "even" if mode == "marginal" else "arbitrary"
            notes.append(
                f"No rule bears on {counted(unreached, 'atom')} of {name}. Their values are {meaning}, and say nothing."
            )
        if predicate.truth is not None and figures.score is None:
            notes.append(f"No target of {name} has a label, so nothing is scored. Observed atoms are not targets.")
    return notes
