"""A grounded program: its network, and the way back from a factor to the user's rule and constants."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topoi.logic.ground.database import Database
from topoi.logic.ground.grounder import Block, RulePlan
from topoi.logic.ground.joins import quick_bound
from topoi.logic.ground.sizes import check_size, measure, too_large
from topoi.logic.network import Floats, Indexes, Network, joined
from topoi.logic.program import Program, atom_text

_LONGEST_CONSTANT = 60


@dataclass(frozen=True, eq=False)
class Grounding:
    program: Program
    database: Database
    blocks: tuple[Block, ...]  # whose factors follow each other in `network`
    network: Network
    learned: Floats | None = None  # the factors' weights, if they are a model's and not those written

    @cached_property
    def ends(self) -> Indexes:
        return np.cumsum([0, *(block.bindings.height for block in self.blocks)])

    @cached_property
    def weights(self) -> Floats:
        """Of each factor; zero if it is hard."""
        if self.learned is not None:
            return self.learned
        return np.repeat([block.rule.weight or 0.0 for block in self.blocks], np.diff(self.ends)).astype(np.float64)

    @cached_property
    def last_atoms(self) -> Indexes:
        """For each factor, the variable of its rule's last atom, or -1 if that is none."""
        found = np.full(self.ends[-1], -1)
        for block, start in zip(self.blocks, self.ends, strict=False):
            relation = self.database.relations[block.rule.terms[-1].literal.predicate]
            if (column := str(len(block.rule.terms) - 1)) in block.bindings:
                rows = block.bindings[column].cast(int).fill_null(-1).to_numpy() - len(relation.values)
                found[start : start + len(rows)] = np.where(rows >= 0, relation.first + rows, -1)
        return found

    def statements_of(self, factors: Indexes) -> Indexes:
        numbers = np.array([block.rule.statement for block in self.blocks], dtype=np.int64)
        return numbers[np.searchsorted(self.ends, factors, side="right") - 1]

    def binding_of(self, factor: int) -> tuple[Block, dict[str, int]]:
        number = int(np.searchsorted(self.ends, factor, side="right")) - 1
        return self.blocks[number], self.blocks[number].bindings.row(factor - self.ends[number], named=True)

    def text_of(self, block: Block, binding: Mapping[str, int]) -> str:
        """The rule as it was written, with constants for its variables."""
        statement = self.program.statements[block.rule.statement]
        text = statement.text
        for start, end, name in reversed(statement.variables):
            if (code := binding.get(f"?{name}")) is not None:
                value = self.database.symbols[code]
                text = text[:start] + value[:_LONGEST_CONSTANT] + "…" * (len(value) > _LONGEST_CONSTANT) + text[end:]
        return " ".join(text.split())

    def name_of(self, variable: int) -> str:
        predicate, arguments = self.database.atom_of(variable)
        return atom_text(predicate.name, arguments)


def plan_rules(program: Program, database: Database) -> list[RulePlan]:
    return [RulePlan(rule, database, program.statements[rule.statement].at) for rule in program.rules]


def ground(program: Program) -> Grounding:
    database = Database(program)
    plans = plan_rules(program, database)
    if too_large(measure(program, plans, quick_bound)):
        check_size(program.statements, measure(program, plans))
    done = []
    while plans:  # each plan's views are freed as soon as it is done
        done.append(plans.pop(0).ground())
    return Grounding(
        program, database, tuple(block for block, _ in done), joined([each for _, each in done], database.size)
    )
