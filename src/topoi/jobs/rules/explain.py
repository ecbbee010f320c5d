"""Why an atom has its value: the ground rules for and against it, and what would change it."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from topoi.jobs.results import Result
from topoi.jobs.rules.model import Model, ground_with
from topoi.jobs.rules.phrases import GroundRule, Phrases
from topoi.jobs.rules.solving import Settings, check_evidence, check_mode, solve
from topoi.logic.ground.grounding import Grounding
from topoi.logic.network import EQUALITY, HARD, Floats, Indexes, Network, components, joined, singles, take, violations
from topoi.logic.program import Program, atom_text
from topoi.logic.solve.nodes import find_nodes
from topoi.logic.solve.solver import ConflictError, Solution
from topoi.logic.syntax.parsing import suggestion, unquoted
from topoi.runtime.errors import TopoiError, listed

_DRAWS = 1000
_SHOWN, _TRIED = 20, 6  # ground rules on each side; rules whose effect is found by solving again


@dataclass(frozen=True)
class Reason:
    rule: GroundRule
    strength: float | None  # how much less it costs one way, all else as it is; None if it is hard


@dataclass(frozen=True)
class Alternative:
    """The best answer in which the atom has the other value."""

    cost: float  # more than the answer's
    changes: dict[str, float]
    more_changes: int
    weights: tuple[dict[str, float], ...]  # a rule's line and weight, and a weight at which the atom does change


@dataclass(frozen=True, eq=False)
class ExplanationResult(Result):
    atom: str
    value: float
    mode: str
    status: str
    observed: bool
    rival: str | None  # where only one value can be true, the one it is compared with
    texts: dict[str, str]
    supporting: tuple[Reason, ...] = ()
    opposing: tuple[Reason, ...] = ()
    counts: tuple[int, int] = (0, 0)  # of all ground rules for and against
    # A rule's line, and the value without its groundings on this atom: None if nothing would then decide it.
    without: tuple[dict[str, float | None], ...] = ()
    alternative: Alternative | None = None  # in map mode, unless the hard rules allow none
    notes: tuple[str, ...] = ()


def run_explanation(program: Program, model: Model | None, atom: str, settings: Settings) -> ExplanationResult:
    check_mode(program, settings.mode)
    grounding = ground_with(program, model)
    notes = (*grounding.program.notes, *check_evidence(grounding))
    name, row = _find(grounding, atom)
    if row is None:
        return ExplanationResult(atom.strip(), 0.0, settings.mode, "exact", True, None, {}, notes=notes)
    relation = grounding.database.relations[name]
    arguments, values = grounding.database.arguments(relation, row), np.zeros(grounding.network.size)
    phrases = Phrases(grounding, values)
    texts = phrases.texts(relation.predicate, arguments)
    result = ExplanationResult(atom_text(name, arguments), 0, settings.mode, "exact", True, None, texts, notes=notes)
    if row < len(relation.values):
        return replace(result, value=float(relation.values[row]))

    case = _Case(grounding, relation.first + row - len(relation.values), settings)
    values[case.variables] = case.solution.values
    other = case.opposite() if settings.mode == "map" else None
    pulls, rival = case.pulls(other)
    strengths = np.where(case.network.hard, np.sign(pulls) * 1e300, pulls)

    def reasons(sign: int) -> tuple[Reason, ...]:
        chosen = np.flatnonzero(sign * strengths > 1e-9)
        return tuple(
            Reason(
                phrases.of_factor(case.factors[each]),
                None if case.network.hard[each] else round(abs(float(pulls[each])), 4),
            )
            for each in chosen[np.argsort(-sign * strengths[chosen], kind="stable")[:_SHOWN]]
        )

    return replace(
        result,
        value=round(float(case.solution.values[case.own]), 6) + 0.0,
        status=max(case.solution.status, other.status if other else "exact", key=lambda each: each == "cut short"),
        observed=False,
        rival=None if rival is None else grounding.name_of(case.variables[rival]),
        supporting=reasons(1),
        opposing=reasons(-1),
        counts=(int((strengths > 1e-9).sum()), int((strengths < -1e-9).sum())),
        without=case.without(strengths),
        alternative=case.alternative(other) if other else None,
    )


class _Case:
    """The atom's connected component, which is all that bears on it."""

    def __init__(self, grounding: Grounding, variable: int, settings: Settings) -> None:
        whole, labels = grounding.network, components(grounding.network)
        self.variables = np.flatnonzero(labels == labels[variable])
        self.factors = np.flatnonzero(labels[whole.variables[whole.starts[:-1]]] == labels[variable])
        self.network, self.own = (
            take(whole, self.factors, self.variables),
            int(np.searchsorted(self.variables, variable)),
        )
        self._grounding, self._weights = grounding, grounding.weights[self.factors]
        self._statements, self._nodes = grounding.statements_of(self.factors), find_nodes(self.network)
        self._family = np.flatnonzero(self._nodes.of_variable == self._nodes.of_variable[self.own])
        self._touching = np.zeros(len(self.factors), dtype=bool)
        self._touching[self.network.owners[np.isin(self.network.variables, self._family)]] = True
        self.solution = solve(grounding, settings, self.network, self.factors)
        self._settings = replace(settings, seconds=settings.seconds / (2 * _TRIED))  # for each further solving

    def opposite(self) -> Solution | None:
        return self._forced(self.network, self._weights, 1 - self.solution.values[self.own])

    def _forced(self, network: Network, weights: Floats, value: float) -> Solution | None:
        forced = singles(np.array([self.own]), np.ones(1), np.array([-value]), HARD | EQUALITY, network.size)
        with suppress(ConflictError):
            return self._settings.solve(joined([network, forced], network.size), np.append(weights, 0))
        return None

    def pulls(self, other: Solution | None) -> tuple[Floats, int | None]:
        """What each factor costs more if the atom is false than if it is true; and the rival that is then true."""
        values, rivals, rival = self.solution.values, self._family[self._family != self.own], None
        scores = other.values if other and values[self.own] else values
        must = self._nodes.variable_of[self._nodes.starts[self._nodes.of_variable[self.own]]] >= 0
        if len(rivals) and (must or scores[rivals].max() > 0.5):
            rival = int(rivals[scores[rivals].argmax()])
        near, change = take(self.network, np.flatnonzero(self._touching)), np.zeros(len(self.factors))
        # Probabilities are no degrees of truth, so there the other atoms are drawn, as if independent.
        rng, used = np.random.default_rng(self._settings.seed), np.unique(near.variables)
        draws, world = _DRAWS if self._settings.mode == "marginal" else 1, values.copy()
        for _ in range(draws):
            world[used] = rng.random(len(used)) < values[used] if draws > 1 else values[used]
            for sign, true in ((-1, [self.own]), (1, [] if rival is None else [rival])):
                world[self._family] = np.isin(self._family, true)
                change[self._touching] += sign * violations(near, world) / draws
        pulls = np.where(self.network.hard, change, self._weights * change)
        self._merge_outputs(pulls)
        return pulls, rival

    def _merge_outputs(self, pulls: Floats) -> None:
        """A network's scores for rival values say one thing, so they become one pull, on the atom's own grounding."""
        lasts, alone = self._grounding.last_atoms[self.factors], np.diff(self.network.starts) == 1
        for number, statement in enumerate(self._grounding.program.statements):
            own = self._touching & alone & (self._statements == number)
            if statement.head and len(first := np.flatnonzero(own & (lasts == self.variables[self.own]))) == 1:
                total, pulls[own] = pulls[own].sum(), 0
                pulls[first] = total

    def without(self, strengths: Floats) -> tuple[dict[str, float | None], ...]:
        implied = np.array([each.implied for each in self._grounding.program.statements])
        touching = self._touching & ~implied[self._statements] if len(implied) else self._touching
        sway = np.bincount(self._statements[touching], np.minimum(np.abs(strengths[touching]), 1e100) + 1e-9)
        found: list[dict[str, float | None]] = []
        for statement in np.argsort(-sway, kind="stable")[: min(_TRIED, np.count_nonzero(sway))]:
            kept = np.flatnonzero(~(touching & (self._statements == statement)))
            network, weights = take(self.network, kept), self._weights[kept]
            solution = self._settings.solve(network, weights)
            value, undecided = float(solution.values[self.own]), not touching[kept].any()
            if self._settings.mode == "map" and (other := self._forced(network, weights, 1 - value)):
                undecided = other.objective - solution.objective <= 1e-9
            found.append({"line": self._line(statement), "value": None if undecided else round(value, 4) + 0.0})
        return tuple(found)

    def alternative(self, other: Solution) -> Alternative:
        margin = max(0.0, other.objective - self.solution.objective)
        changed: Indexes = np.flatnonzero(other.values != self.solution.values)
        shifts = np.bincount(self._statements, self._weights * (other.violations[:-1] - self.solution.violations))
        weights = []
        for statement in np.argsort(-np.abs(shifts), kind="stable")[:_TRIED] if margin > 1e-9 else ():
            # The two answers tie at this multiple of the rule's weight. Just past it, see whether the atom does change.
            scale = 1 - 1.02 * margin / shifts[statement] if abs(shifts[statement]) > 1e-9 else -1
            tried = np.where(self._statements == statement, scale * self._weights, self._weights)
            if scale >= 0 and self._settings.solve(self.network, tried).values[self.own] == other.values[self.own]:
                weight = self._grounding.program.statements[statement].weight or 0.0
                weights.append({"line": self._line(statement), "weight": weight, "changes_at": float(scale * weight)})
        changes = {
            self._grounding.name_of(self.variables[each]): float(other.values[each]) for each in changed[:_SHOWN]
        }
        return Alternative(round(margin, 6), changes, len(changed) - len(changes), tuple(weights))

    def _line(self, statement: int) -> int:
        return self._grounding.program.statements[statement].at.line


def _find(grounding: Grounding, atom: str) -> tuple[str, int | None]:
    """The predicate's name, and the atom's row in its relation: None for a given atom that has no fact."""
    match, relations = re.fullmatch(r"(?s)\s*([^\s(]+)\s*\((.*)\)\s*", atom), grounding.database.relations
    if not match:
        raise TopoiError(f"{listed([atom])} is not an atom. Write it as Name(first,second), in quotes for the shell.")
    name = next((each for each in relations if each.casefold() == match[1].casefold()), None)
    if name is None:
        hint = suggestion(match[1], relations) or f"The program has {listed(relations)}."
        raise TopoiError(f"{match[1][:60]} is not a predicate. {hint}")
    parts = [
        each.strip()
        for each in re.findall(r"""\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'(?=\s*(?:,|$))|[^,]+)""", match[2])
    ]
    symbols, wanted = (
        grounding.database.symbols,
        (match[2], ",".join(unquoted(each) if each else each for each in parts)),
    )
    keys = pl.select(
        pl.concat_str([symbols.gather(column).alias(column.name) for column in relations[name].codes], separator=",")
    ).to_series()
    for found in (keys.is_in(wanted), keys.str.to_lowercase().is_in([each.lower() for each in wanted])):
        if found.sum() == 1:
            return name, found.arg_true()[0]
    constants = [unquoted(each) for each in parts if each]
    if (
        not relations[name].predicate.is_open
        and len(constants) == relations[name].codes.width
        and all(each in symbols for each in constants)
    ):
        return name, None
    example = f" One of its atoms is {atom_text(name, [keys[-1][:100]])}." if len(keys) else ""
    raise TopoiError(f"{atom[:200]} is neither a target nor observed, or names several atoms.{example}")
