"""A ground rule in the user's own names, with its atoms' values and texts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from topoi.logic.ground.database import Relation
from topoi.logic.ground.grounder import Block
from topoi.logic.ground.grounding import Grounding
from topoi.logic.network import Floats
from topoi.logic.program import Predicate, atom_text

_MOST_ATOMS, _CHARACTERS = 12, 300


@dataclass(frozen=True)
class GroundRule:
    line: int
    weight: float | None  # None if it is hard
    text: str
    atoms: dict[str, float]  # its open atoms' values, and its observed ones' unless plainly true
    texts: dict[str, str]  # by what has them, as in "post p1"


class Phrases:
    def __init__(self, grounding: Grounding, values: Floats) -> None:
        self._grounding, self._values = grounding, values

    def of_factor(self, factor: int) -> GroundRule:
        network = self._grounding.network
        variables = network.variables[network.starts[factor] : network.starts[factor + 1]][:_MOST_ATOMS]
        block, binding = self._grounding.binding_of(factor)
        found = self.of_binding(block, binding, variables.tolist())
        if self._grounding.program.statements[block.rule.statement].learned:
            return replace(found, weight=round(float(self._grounding.weights[factor] / block.rule.share), 4))
        return found

    def of_binding(self, block: Block, binding: Mapping[str, int], variables: Iterable[int] = ()) -> GroundRule:
        database = self._grounding.database
        found = [(*database.atom_of(variable), float(self._values[variable])) for variable in variables]
        for number, term in enumerate(block.rule.terms):
            relation: Relation = database.relations[term.literal.predicate]
            if (row := binding.get(str(number))) is not None and row < len(relation.values):
                found.append((relation.predicate, database.arguments(relation, row), float(relation.values[row])))
        atoms = {
            atom_text(predicate.name, [each[:60] for each in arguments]): round(value, 4)
            for predicate, arguments, value in found
            if predicate.is_open or value != 1
        }
        texts = {
            key: text for predicate, arguments, _ in found for key, text in self.texts(predicate, arguments).items()
        }
        statement = self._grounding.program.statements[block.rule.statement]
        return GroundRule(statement.at.line, statement.weight, self._grounding.text_of(block, binding), atoms, texts)

    def texts(self, predicate: Predicate, arguments: Iterable[str]) -> dict[str, str]:
        found = {}
        for kind, argument in zip(predicate.kinds, arguments, strict=False):
            if kind in self._texts and (text := self._texts[kind].get(argument)):
                found[f"{kind} {argument}"] = " ".join(text[:_CHARACTERS].split()) + " […]" * (len(text) > _CHARACTERS)
        return found

    @cached_property
    def _texts(self) -> dict[str, dict[str, str]]:
        """By kind and name. A predicate's text belongs to its first argument, if that has only one."""
        found = {}
        for each in self._grounding.program.predicates.values():
            if "text" in each.kinds[1:] and each.observed[each.arguments[0]].is_unique().all():
                pairs = each.observed.select(pl.nth(0, each.kinds.index("text", 1)))
                found[each.kinds[0]] = dict(pairs.iter_rows())
        return found
