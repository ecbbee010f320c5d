"""A ground program with its labels and unknowns, and the pieces of it that a split sees."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topoi.logic.ground.grounding import Grounding
from topoi.logic.learn.labels import Labels
from topoi.logic.learn.losses import Contrast, Loss, Nudge
from topoi.logic.learn.weighing import Unknowns, Weighing
from topoi.logic.network import (
    Floats,
    Indexes,
    Mask,
    Network,
    components,
    conditioned,
    joined,
    singles,
    take,
    violations,
    within,
)
from topoi.logic.solve.nodes import Nodes, find_nodes
from topoi.logic.solve.repeated import Repeated
from topoi.logic.solve.solver import ConflictError

_NUDGE = 1e-4
_ANSWERING = 16.0  # as `ordering.WIDEST`


@dataclass(frozen=True, eq=False)
class Piece:
    network: Network
    variables: Indexes  # their numbers in the whole network
    weighing: Weighing
    gold: Floats

    def of(self, inside: Mask) -> "Piece":
        factors, variables = within(self.network, inside), np.flatnonzero(inside)
        return Piece(
            take(self.network, factors, variables),
            self.variables[variables],
            self.weighing.take(factors),
            self.gold[variables],
        )


@dataclass(frozen=True, eq=False)
class Problem:
    grounding: Grounding
    mode: str
    unknowns: Unknowns
    labels: Labels
    seed: int

    @cached_property
    def nodes(self) -> Nodes:
        return find_nodes(self.grounding.network)

    @cached_property
    def relational(self) -> list[int]:
        """The statements that the networks do without when they decide alone."""
        return [at for at, each in enumerate(self.grounding.program.statements) if not (each.head or each.implied)]

    def rng(self) -> np.random.Generator:
        """Always from its start, so that no stage depends on what ran before it."""
        return np.random.default_rng(self.seed)

    def settled(self, chosen: Mask) -> Floats:
        """These labels, and what hard rules make of them for atoms that have none. NaN elsewhere.

        Raises `ConflictError` if the labels break hard rules.
        """
        network, gold = self.grounding.network, np.where(chosen, self.labels.gold, np.nan)
        if self.mode == "soft":
            return gold
        hard = np.flatnonzero(network.hard)
        rest, kept = conditioned(take(network, hard), gold)
        if len(broken := np.setdiff1d(np.flatnonzero(violations(network, np.nan_to_num(gold))[hard]), kept)):
            raise ConflictError(hard[broken[:1]])
        try:
            values = (solver := Repeated(rest, "marginal", self.rng())).solve(np.zeros(len(kept))).values
        except ConflictError as error:
            raise ConflictError(hard[kept[error.factors]]) from None
        sure = solver.exact & (np.abs(values - values.round()) < 1e-12) & ~self.labels.known[~chosen]
        gold[~chosen] = np.where(sure, values.round(), np.nan)
        return gold

    def piece(self, chosen: Mask, without: Collection[int] = ()) -> Piece:
        """All that bears on these labels, as if their groups were the only data, and `without` those statements."""
        return self._piece(
            chosen, without, np.where(chosen, self.labels.gold, np.nan) if without else self.settled(chosen)
        )

    def loss(self, piece: Piece) -> Loss:
        """By which the rules' own weights are learned."""
        if self.mode == "soft":
            return Nudge(piece.network, piece.gold, self.rng())
        return Contrast(piece.network, piece.gold, False, self.rng())

    def solver(self, piece: Piece) -> Repeated:
        return Repeated(piece.network, self.mode, self.rng(), _ANSWERING)

    def answer(
        self, chosen: Mask, scalars: Floats, scores: Floats, without: Collection[int], leaning: Floats
    ) -> Floats:
        """The values of the `chosen` variables, found without any label. Where all else is equal, a variable whose
        `leaning` is higher is true: it is from 0 to 1, and a half has no effect."""
        piece = self._piece(chosen, without, np.full(len(chosen), np.nan))
        size, pulls = piece.network.size, _NUDGE * (leaning[piece.variables] - 0.5)
        network, weights = piece.network, piece.weighing.weights(scalars, scores)
        if self.mode == "map":
            network = joined([network, singles(np.arange(size), np.ones(size), np.zeros(size), 0, size)], size)
            weights, pulls = np.append(weights, -pulls), 0 * pulls
        values = Repeated(network, self.mode, self.rng(), _ANSWERING).solve(weights, thorough=True).values
        return (values + pulls)[chosen[piece.variables]]

    def _piece(self, chosen: Mask, without: Collection[int], gold: Floats) -> Piece:
        network, weighing = self.grounding.network, self.unknowns.weighing
        factors = np.flatnonzero(~np.isin(weighing.statements, list(without)))
        piece = Piece(take(network, factors), np.arange(network.size), weighing.take(factors), gold)
        piece = piece.of(self.labels.around(chosen))
        linked = components(piece.network)
        return piece.of(np.isin(linked, linked[chosen[piece.variables]]))
