"""A program's atoms with their constants as numbers, and the rows that match an atom of a rule."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.logic.program import Argument, Comparison, Constant, Literal, Predicate, Program, atom_text

ROW = "row"  # a view's column of rows in its relation; every other column is "?" and a variable's name


@dataclass(frozen=True, eq=False)
class Relation:
    """A predicate's observed atoms, and then its targets."""

    predicate: Predicate
    codes: pl.DataFrame  # a column for each argument
    values: NDArray[np.float64]  # of the observed atoms
    first: int  # the variable of the first target

    @property
    def targets(self) -> range:
        return range(self.first, self.first + self.codes.height - len(self.values))

    @cached_property
    def variety(self) -> list[int]:
        return [column.n_unique() for column in self.codes]


@dataclass(frozen=True, eq=False)
class View:
    rows: pl.DataFrame
    variety: Mapping[str, int]  # for each variable's column, about how many values it has

    def without_rows(self) -> "View":
        return View(self.rows.drop(ROW), self.variety) if self.variety else View(self.rows.rename({ROW: "#"}), {})


class Database:
    def __init__(self, program: Program) -> None:
        frames = {name: _atoms(each) for name, each in program.predicates.items()}
        stated = [
            each.value
            for rule in (*program.rules, *(rule for _, rule in program.guides))
            for part in rule.parts()
            for each in part.arguments
            if isinstance(each, Constant)
        ]
        cells = [column.unique().alias("") for frame in frames.values() for column in frame]
        self.symbols = (
            pl.concat([pl.Series("", stated, pl.String), *cells]).unique().sort()
        )  # so codes order as texts do
        coded = pl.Enum(self.symbols)
        self._codes = dict(zip(stated, pl.Series(stated, dtype=coded).to_physical(), strict=True))
        self.relations: dict[str, Relation] = {}
        self.size = 0
        for name, predicate in program.predicates.items():
            codes = frames[name].select(pl.all().cast(coded).to_physical().cast(pl.UInt32))
            relation = self.relations[name] = Relation(
                predicate, codes, predicate.observed["value"].to_numpy(), self.size
            )
            self.size = relation.targets.stop
            if relation.targets and len(relation.values) and len(both := codes.is_duplicated().arg_true()):
                predicate.at.fail(
                    f"{atom_text(name, frames[name].row(both[0]))[:200]} is both observed and a target. Keep one."
                )

    def view(self, literal: Literal, unless: float | None = None, without: tuple[str, ...] = ()) -> View:
        """The atoms that match, less those observed with the value `unless`. Anonymous variables and those in
        `without` are dropped, and the truest atom stands for all that differ only in them."""
        relation = self.relations[literal.predicate]
        rows = relation.codes.rename(lambda name: f":{name}").with_row_index(ROW)
        columns: dict[str, str] = {}
        tests, variety, dropped = [], {}, False
        if unless is not None and (useless := relation.values == unless).any():
            tests.append(pl.lit(pl.Series(np.pad(~useless, (0, len(relation.targets)), constant_values=True))))
        for place, (column, argument) in enumerate(zip(rows.columns[1:], literal.arguments, strict=True)):
            if isinstance(argument, Constant):
                tests.append(pl.col(column) == self._codes[argument.value])
            elif (name := f"?{argument.name}") in columns:
                tests.append(pl.col(column) == pl.col(columns[name]))
            else:
                columns[name] = column
                if argument.anonymous or argument.name in without:
                    dropped = True
                else:
                    variety[name] = relation.variety[place]
        rows = (rows.filter(tests) if tests else rows).select(ROW, **{name: columns[name] for name in variety})
        if dropped:
            if not relation.targets and (relation.values < 1).any():
                rows = rows[np.argsort(-relation.values[rows[ROW].to_numpy()], kind="stable")]
            rows = rows.unique(list(variety), keep="first", maintain_order=True) if variety else rows.head(1)
        return View(rows, variety)

    def test(self, comparison: Comparison) -> pl.Expr:
        left, right = map(self._code, comparison.arguments)
        if comparison.operator in ("=", "!="):
            return left == right if comparison.operator == "=" else left != right
        strict = comparison.operator in ("<", "before")
        as_texts = left < right if strict else left <= right
        if comparison.operator not in ("<", "<="):
            return as_texts
        first, second = (pl.lit(self._numbers).gather(each) for each in (left, right))
        return (first < second if strict else first <= second).fill_null(as_texts)

    def atom_of(self, variable: int) -> tuple[Predicate, tuple[str, ...]]:
        relation = next(each for each in self.relations.values() if variable in each.targets)
        return relation.predicate, self.arguments(relation, len(relation.values) + variable - relation.first)

    def arguments(self, relation: Relation, row: int) -> tuple[str, ...]:
        return tuple(self.symbols[code] for code in relation.codes.row(row))

    @cached_property
    def _numbers(self) -> pl.Series:
        return self.symbols.cast(pl.Float64, strict=False).fill_nan(None)

    def _code(self, argument: Argument) -> pl.Expr:
        return (
            pl.lit(self._codes[argument.value], pl.UInt32)
            if isinstance(argument, Constant)
            else pl.col(f"?{argument.name}")
        )


def _atoms(predicate: Predicate) -> pl.DataFrame:
    return pl.concat([predicate.observed.drop("value"), *([] if predicate.targets is None else [predicate.targets])])
