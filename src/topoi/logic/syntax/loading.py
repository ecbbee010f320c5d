"""Gives each predicate of a Topoi program its observed atoms, its targets and its truth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl
from lark import Token

from topoi.logic.program import Constant, Literal, Place, Predicate, Variable
from topoi.logic.syntax.declarations import Declaration, Parameter, TableSource
from topoi.logic.syntax.facts import closed, distinct_atoms, every_atom, with_rivals
from topoi.logic.syntax.parsing import Files, suggestion
from topoi.logic.syntax.sources import Sources
from topoi.logic.syntax.supplies import Supplies
from topoi.runtime.errors import TopoiError, counted, listed


class Loader:
    def __init__(self, declarations: Mapping[str, Declaration], files: Files, supplies: Supplies):
        self._declarations, self._sources = declarations, Sources(files, supplies)
        self._facts, self._applying = supplies.facts, supplies.purpose == "apply"
        self._own_labels = files.folder is not None and not (self._applying and self._facts)
        self.notes, self._offered = self._sources.notes, supplies.offered
        known = [*declarations, *(table.file for each in declarations.values() for table in each.tables)]
        for name in () if supplies.offered else self._facts.keys() - set(known):
            raise TopoiError(f'--facts "{name}" is not a predicate or a file of the program. {suggestion(name, known)}')

    def predicates(
        self, stated: Sequence[tuple[Literal, Token | None]], overs: Mapping[str, Literal]
    ) -> dict[str, Predicate]:
        rows: dict[str, list[list[object]]] = {name: [] for name in self._declarations}
        for literal, value in stated:
            if float(value or 1) > 1:
                literal.at.fail("a truth value is from 0 to 1.")
            rows[literal.predicate].append([*map(_value_of, literal.arguments), float(value or 1)])
        predicates = {name: self._observed(each, rows[name]) for name, each in self._declarations.items()}
        for name, declared in self._declarations.items():
            if declared.is_open:
                predicates[name] = self._opened(declared, predicates, overs.get(name))
        return predicates

    def _observed(self, declared: Declaration, rows: list[list[object]]) -> Predicate:
        empty, sources = declared.empty, [each for each in declared.tables if each.role == "from"]
        if declared.name in self._facts:
            first = sources[0] if sources else TableSource("from", "", None, None, declared.at)
            sources = [replace(first, file=declared.name)]
        if not (sources or rows or declared.is_open):
            declared.at.fail(f'{declared.name} has no facts. Add from "FILE" or some "fact" lines, or pass --facts.')
        stated = pl.DataFrame(rows, empty.observed.schema, orient="row")
        atoms = distinct_atoms(
            pl.concat([stated, *(self._sources.read(each, declared) for each in sources)]), declared.name, declared.at
        )
        return replace(empty, observed=with_rivals(atoms, declared.choices) if declared.is_open else atoms)

    def _opened(self, declared: Declaration, predicates: Mapping[str, Predicate], over: Literal | None) -> Predicate:
        predicate, name, at = predicates[declared.name], declared.name, declared.at
        keys = [each for each in declared.parameters if not each.values]
        choices = [pl.DataFrame({argument: values}) for argument, values in declared.domains.items()]
        only_keys = replace(declared, parameters=tuple(keys))
        if listings := [self._sources.read(each, only_keys) for each in declared.tables if each.role == "targets"]:
            parts = [pl.concat(listings).drop("value").unique(maintain_order=True)]
        else:
            parts = self._domain(keys, declared, predicates, over) if keys else []
        targets = every_atom([*parts, *choices], name, at).select(predicate.arguments)
        if not listings:  # a listed target that is also observed is a mistake, which grounding reports
            targets = targets.join(predicate.observed, on=predicate.arguments, how="anti", maintain_order="left")
        if targets.is_empty() and predicate.observed.is_empty() and not self._offered:
            at.fail(f"{name} has no targets. Check the facts that they come from.")
        return replace(predicate, targets=targets, truth=self._truth(declared, targets, predicate.observed))

    def _truth(self, declared: Declaration, targets: pl.DataFrame, observed: pl.DataFrame) -> pl.DataFrame | None:
        sources = [each for each in declared.tables if each.role == "labels"]
        if self._applying:  # new tables need no labels, and the old labels are not theirs
            sources = [each for each in sources if self._own_labels or each.file in self._facts]
            sources = [each for each in sources if self._sources.can_read(each, declared)]
        if not sources:
            return None
        name, arguments = declared.name, targets.columns
        truth = distinct_atoms(pl.concat(self._sources.read(each, declared) for each in sources), name, declared.at)
        known = pl.concat([targets, observed.drop("value")])
        if strays := truth.join(known, on=arguments, how="anti").height:
            self.notes.append(f"{counted(strays, 'labelled atom')} of {name} not among its targets, and so not scored.")
        if all(self._sources.lists_true_atoms(each, declared) for each in sources):
            return closed(truth, targets)
        keys = [each for each in arguments if each not in declared.choices]
        torn = (pl.col("value") == 1).sum().over(keys or pl.lit(0)) > 1
        if declared.choices and (count := truth.filter(torn).height):
            self.notes.append(f"{counted(count, 'label')} of {name} contradict each other, and are not scored.")
            truth = truth.filter(~torn)
        if any(each.several for each in declared.parameters) and not any(each.value for each in sources):
            named = [each.name for each in declared.parameters if not each.values]
            return closed(truth, targets.join(truth, on=named, how="semi", maintain_order="left") if named else targets)
        return with_rivals(truth, declared.choices)

    def _domain(
        self,
        keys: Sequence[Parameter],
        declared: Declaration,
        predicates: Mapping[str, Predicate],
        over: Literal | None,
    ) -> list[pl.DataFrame]:
        """The values of an open predicate's arguments, as frames whose rows are to be combined in every way."""
        given = [each for each in predicates.values() if not each.is_open]
        names = [each.name for each in keys]
        if over is not None:
            return [_listed_by(over, names, predicates[over.predicate])]
        if whole := [each.observed.select(names) for each in given if set(names) <= set(each.arguments)]:
            return [pl.concat(whole).unique(maintain_order=True)]
        parts = []
        for key in keys:
            found = [
                each.observed[argument].alias(key.name)
                for each in (*given, predicates[declared.name])
                for argument, kind in zip(each.arguments, each.kinds, strict=True)
                if kind == key.kind and each.observed.height
            ]
            if not found:
                key.at.fail(
                    f'no given predicate has an argument "{key.kind}", so its values are unknown. Name it as one of '
                    'theirs, or add "over", or targets "FILE".'
                )
            parts.append(pl.concat(found).unique(maintain_order=True).to_frame())
        return parts


def _value_of(argument: Variable | Constant) -> str:
    if isinstance(argument, Variable):
        argument.at.fail("a fact has no variables. Put quotes round a name that starts with a capital.")
    return argument.value


def _listed_by(over: Literal, names: Sequence[str], predicate: Predicate) -> pl.DataFrame:
    """In `over`, the open predicate's arguments stand for themselves."""
    at: Place = over.at
    if predicate.is_open:
        at.fail(f'"over" needs a given predicate, and {predicate.name} is open.')
    atoms, found = predicate.observed.filter(pl.col("value") > 0), {}
    for column, each in zip(predicate.arguments, over.arguments, strict=True):
        if isinstance(each, Constant) and each.value in names:
            found[each.value] = column
        elif isinstance(each, Constant):
            atoms = atoms.filter(pl.col(column) == each.value)
    if missing := [name for name in names if name not in found]:
        at.fail(f'write {listed(missing)} in its place here, and "_" for what does not matter.')
    return atoms.select(pl.col(column).alias(name) for name, column in found.items()).unique(maintain_order=True)
