"""A `given` or `open` declaration in Topoi's language, as it was written."""

from dataclasses import dataclass
from typing import Any

import polars as pl
from lark import Token, Tree

from topoi.logic.program import Constant, Place, Predicate, Variable
from topoi.logic.syntax.expressions import Expressions, parts_of
from topoi.logic.syntax.facts import no_atoms
from topoi.logic.syntax.parsing import unquoted
from topoi.tables.spelling import label_key


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str | None  # "text", "number", or a name of the user's own
    values: tuple[str, ...]  # if it is "one of" or "any of" them
    at: Place
    several: bool = False  # "any of"

    @property
    def kind(self) -> str:
        return self.type or self.name


@dataclass(frozen=True)
class Column:
    name: str
    at: Place
    split: bool = False  # a cell holds several values
    codebook: str | None = None  # a cell is a text, to be coded
    scored: bool = False  # then every concept is a value, as true as its score


@dataclass(frozen=True)
class TableSource:
    role: str  # "from", "labels" or "targets"
    file: str
    columns: tuple[Column, ...] | None  # by default, named as the parameters are
    value: Column | None
    at: Place


@dataclass(frozen=True)
class Declaration:
    name: str
    is_open: bool
    parameters: tuple[Parameter, ...]
    tables: tuple[TableSource, ...]
    over: Tree[Token] | None  # a given atom that lists its targets
    at: Place

    @property
    def choices(self) -> dict[str, tuple[str, ...]]:
        return {each.name: each.values for each in self.parameters if each.values and not each.several}

    @property
    def domains(self) -> dict[str, tuple[str, ...]]:
        return {each.name: each.values for each in self.parameters if each.values}

    @property
    def empty(self) -> Predicate:
        names, kinds = (tuple(getattr(each, part) for each in self.parameters) for part in ("name", "kind"))
        targets = no_atoms(names).drop("value") if self.is_open else None
        return Predicate(self.name, names, self.at, no_atoms(names), targets, kinds=kinds, choice=tuple(self.choices))


def read_declaration(node: Tree[Token], reader: Expressions) -> Declaration:
    mark, name, *rest = parts_of(node)[1]
    parameters = tuple(_parameter(each, reader) for each in rest if each.data == "parameter")
    tables = tuple(_table(each, reader) for each in rest if each.data == "table")
    overs = [each.children[0] for each in rest if each.data == "over"]
    declared = Declaration(str(name), mark == "open", parameters, tables, next(iter(overs), None), reader.at(name))
    if len(parameters) > 50:
        declared.at.fail("a predicate may have at most 50 arguments.")
    seen = {"value"}
    for each in parameters:
        if each.name.casefold() in seen:
            each.at.fail(f'"{each.name}" is taken, by another argument or by the column of truth values. Rename it.')
        seen.add(each.name.casefold())
    for at in (*(each.at for each in tables if each.role != "from"), *map(reader.at, overs)):
        if not declared.is_open:
            at.fail(f'{name} is given, so it has no labels or targets. Use "from", or declare it "open".')
    if overs[1:] or (overs and any(each.role == "targets" for each in tables)):
        reader.at(overs[-1]).fail('give the targets in one way: with one "over", or with "targets".')
    return declared


def _parameter(node: Tree[Token], reader: Expressions) -> Parameter:
    name, kind = parts_of(node)[1]
    if not isinstance(kind, Tree):
        return Parameter(str(name), kind and str(kind), (), reader.at(name))
    arguments = [reader.argument(each) for each in kind.children[1:]]
    values = tuple(each.value if isinstance(each, Constant) else each.name for each in arguments)
    blank = any(isinstance(each, Variable) and each.anonymous for each in arguments) or not all(map(str.strip, values))
    if blank or label_key(pl.Series(values)).is_duplicated().any():
        reader.at(kind).fail("these values must all differ, in more than letter case, and none may be blank.")
    return Parameter(str(name), None, values, reader.at(name), kind.children[0] == "any")


def _table(node: Tree[Token], reader: Expressions) -> TableSource:
    role, file, columns, value = parts_of(node)[1]

    def column(split: Any, name: Token, how: Any, codebook: Any) -> Column:
        return Column(unquoted(name), reader.at(name), bool(split), codebook and unquoted(codebook), how == "scored")

    named = None if columns is None else tuple(column(*each.children) for each in columns.children)
    return TableSource(str(role), unquoted(file), named, value and column(None, value, None, None), reader.at(file))
