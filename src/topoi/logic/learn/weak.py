"""Learning without labels, by variational EM: the rules teach the networks, and both then judge each rule."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from topoi.logic.learn.expectations import Expecting
from topoi.logic.learn.problem import Problem
from topoi.logic.learn.supervised import Fitted
from topoi.logic.learn.votes import Tally, Votes
from topoi.logic.network import Floats, Indexes, Mask, totals, violations
from topoi.logic.program import Statement

if TYPE_CHECKING:
    from topoi.logic.learn.networks import Networks


_ROUNDS, _FOLDS = 2, 3


@dataclass(frozen=True, eq=False)
class Weak:
    problem: Problem

    @cached_property
    def slots(self) -> Indexes:
        """Each factor's function: its scalar if it is learned, or after those its statement. -1 for a network's."""
        weighing, count = self.problem.unknowns.weighing, len(self.problem.unknowns.start)
        own = np.where(
            weighing.offsets >= 0,
            weighing.offsets,
            np.where(weighing.bases >= 0, weighing.bases, count + weighing.statements),
        )
        return np.where((weighing.cells >= 0) | self.problem.grounding.network.hard, -1, own)

    @cached_property
    def voting(self) -> Indexes:
        """The factors that are votes: soft, and on one atom."""
        network = self.problem.grounding.network
        return np.flatnonzero((np.diff(network.starts) == 1) & (self.slots >= 0) & (self._gains != 0))

    @cached_property
    def votes(self) -> Votes:
        network, nodes = self.problem.grounding.network, self.problem.nodes
        states = nodes.state_of[network.variables[network.starts[self.voting]]]
        return Votes(nodes.starts, states, self.slots[self.voting], self._gains[self.voting])

    @property
    def backed(self) -> Mask:
        """The variables that a vote is for, or whose only rival a vote is against."""
        nodes, votes = self.problem.nodes, self.votes
        voted, pairs = nodes.variable_of[votes.states], np.diff(nodes.starts)[nodes.of_variable] == 2
        opposed = np.isin(nodes.of_variable, nodes.of_variable[voted[votes.strengths < 0]])
        return np.isin(np.arange(len(pairs)), voted[votes.strengths > 0]) | (pairs & opposed)

    @property
    def functions(self) -> int:
        return len(self._written)

    def trust(self, votes: Votes) -> Floats:
        """The label model: each function's weight, from these votes alone."""
        return votes.fit(self._written, self._learned)

    def fit(self, networks: "Networks | None") -> tuple[Fitted, Floats, list[Statement]]:
        """Also each variable's probability, and the expectations that could not be met."""
        problem, weighing = self.problem, self.problem.unknowns.weighing
        expecting, trust = Expecting(problem.grounding, problem.rng()), self.trust(self.votes)
        scalars, scores = self._scalars(trust), np.zeros(weighing.starts[-1])
        chance = expecting.plain(np.zeros(len(self.slots)))
        most = self._total(self._most)
        tally = Tally(most, self._total(chance.violations) / most.clip(min=1e-9), self._written)
        # At first the networks learn only where the rules say something.
        said = np.abs(expecting.plain(weighing.weights(scalars, scores)).values - chance.values) > 0.02
        informed = (np.bincount(problem.nodes.of_variable, said) > 0)[problem.nodes.of_variable]
        found, epochs = expecting.solve(weighing.weights(scalars, scores)), 0
        # Unless shares are expected, the value with most functions must not win for that alone.
        balanced = all(each.learned for each, _ in problem.grounding.program.guides)
        for _ in range(_ROUNDS):
            if networks is not None:
                scores, epochs = self._held_out_scores(networks, np.where(informed, found.values, np.nan), balanced)
                informed[:] = True
            found = expecting.solve(weighing.weights(scalars, scores))
            broken = found.violations.copy()
            broken[self.voting] = 0
            broken = self._total(broken) + self.votes.broken(problem.nodes.chances(found.values), trust, self._written)
            trust = np.where(self._learned, tally.weights(broken), self._written)
            scalars = self._scalars(trust)
            found = expecting.solve(weighing.weights(scalars, scores))
        if networks is None:
            return Fitted(scalars, scores), found.values, expecting.unmet
        networks.fit(found.values, epochs, balanced=balanced)
        fitted = Fitted(scalars, networks.scores(), networks.model.state(), {"local": epochs})
        return fitted, found.values, expecting.unmet

    def _held_out_scores(self, networks: "Networks", values: Floats, balanced: bool) -> tuple[Floats, int]:
        """Each from a network that did not learn that atom, since it would only give the rules their own votes back."""
        problem, weighing = self.problem, self.problem.unknowns.weighing
        network, scores, epochs = problem.grounding.network, np.zeros(weighing.starts[-1]), []
        for held in problem.labels.folds(np.ones(network.size, dtype=bool), _FOLDS, problem.rng()):
            epochs.append(
                networks.fit(
                    np.where(problem.labels.apart(~held, held), values, np.nan),
                    held=np.where(held, values, np.nan),
                    balanced=balanced,
                )
            )
            cells = weighing.cells[held[problem.grounding.last_atoms] & (weighing.cells >= 0)]
            scores[cells] = networks.scores()[cells]
        return scores, round(np.mean(epochs))

    @cached_property
    def _gains(self) -> Floats:
        """What a factor on one atom is violated less if that is true."""
        network = self.problem.grounding.network
        return violations(network, np.zeros(network.size)) - violations(network, np.ones(network.size))

    @cached_property
    def _most(self) -> Floats:
        network = self.problem.grounding.network
        return network.constants + np.bincount(network.owners, network.coefficients.clip(min=0), len(network.kinds))

    @cached_property
    def _written(self) -> Floats:
        """Each function's weight before learning."""
        unknowns = self.problem.unknowns
        found = np.zeros(len(unknowns.start) + len(self.problem.grounding.program.statements) + 1)
        found[self.slots] = unknowns.weighing.weights(unknowns.start, np.zeros(unknowns.weighing.starts[-1]))
        return found[:-1]

    @cached_property
    def _learned(self) -> Mask:
        weighing = self.problem.unknowns.weighing
        return self._total((weighing.shares == 1) & ~weighing.positive) > 0

    def _total(self, amounts: Floats | Mask) -> Floats:
        return totals(self.slots, amounts, self.functions)

    def _scalars(self, weights: Floats) -> Floats:
        start = self.problem.unknowns.start
        return start + (weights - self._written)[: len(start)]
