"""Solves a grounded program or a piece of it, and words what stands in the way."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from topoi.logic.ground.grounding import Grounding
from topoi.logic.network import Floats, Indexes, Network
from topoi.logic.program import Program
from topoi.logic.solve.solver import ConflictError, Solution, Solver
from topoi.runtime.cluster import Cluster
from topoi.runtime.errors import TopoiError, counted

_CONFLICTS_SHOWN = 12


@dataclass(frozen=True)
class Settings:
    mode: str
    seconds: float
    seed: int
    cluster: Cluster | None = None

    def solve(self, network: Network, weights: Floats) -> Solution:
        return Solver(network, self.mode).solve(weights, self.seconds, self.seed, self.cluster)


def check_mode(program: Program, mode: str) -> None:
    for rule in program.rules:
        if mode == "soft" and (rule.weight or 0) < 0:
            program.statements[rule.statement].at.fail(
                "--mode soft cannot take a negative weight, or a weighted conjunction from Alchemy. "
                "Negate the rule's head, or use map or marginal."
            )


def check_evidence(grounding: Grounding) -> list[str]:
    """Refuses observed atoms that break a hard rule by themselves. PSL lets them pass, so there it returns notes."""
    notes = []
    for block in grounding.blocks:
        if block.rule.weight is None and block.refuted.height:
            statement = grounding.program.statements[block.rule.statement]
            at, example = statement.at, block.refuted.row(0, named=True)
            problem = (
                f"the observed atoms alone break this hard rule {counted(block.refuted.height, 'time')}, "
                f"as in {grounding.text_of(block, example)}."
            )
            if not grounding.program.trusts_evidence:
                at.fail(f"{problem} Mend the data{'' if statement.implied else ', or give the rule a weight'}.")
            notes.append(f"{at}: {problem} As in PSL, those groundings are left out.")
    return notes


def solve(grounding: Grounding, settings: Settings, network: Network, factors: Indexes | None = None) -> Solution:
    """`network` is the grounding's, or those `factors` of it."""
    factors = np.arange(len(network.kinds)) if factors is None else factors
    if settings.mode == "soft" and (grounding.weights < 0).any():
        raise TopoiError("--mode soft cannot take the negative weights that this model has. Use map or marginal.")
    with conflicts(grounding, settings.mode, factors=factors):
        return settings.solve(network, grounding.weights[factors])


@contextmanager
def conflicts(
    grounding: Grounding, mode: str, given: str = "the observed atoms", factors: Indexes | None = None
) -> Iterator[None]:
    """Words a conflict among the grounding's factors, or among those `factors`."""
    try:
        yield
    except ConflictError as error:
        conflict, lines = error.factors if factors is None else factors[error.factors], []
        for factor in conflict[:_CONFLICTS_SHOWN]:
            block, binding = grounding.binding_of(factor)
            lines.append(
                f"  {grounding.program.statements[block.rule.statement].at}: {grounding.text_of(block, binding)}"
            )
        lines += [f"  and {len(conflict) - _CONFLICTS_SHOWN:,} more"] * (len(conflict) > _CONFLICTS_SHOWN)
        opening = f"Given {given}, these hard rules cannot all hold{' with true and false values' * (mode != 'soft')}:"
        raise TopoiError("\n".join([opening, *lines, "Give one a weight, or mend the data."])) from None
