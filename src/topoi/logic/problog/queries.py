"""Examples as queries: one atom whose variables name a table's columns, as in addition(input(Left), input(Right), Sum).

What `input` marks is hidden from the program. The last other variable is the label.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np
import polars as pl
from problog.logic import Constant, Term, Var, list2term

from topoi.logic.problog.compiling import all_of, compile_formula
from topoi.logic.problog.formula import Formula, Literal
from topoi.logic.problog.shapes import INPUT, Examples, Shape
from topoi.logic.problog.source import Source
from topoi.logic.problog.terms import cell, constant, written
from topoi.logic.problog.truths import truths
from topoi.logic.syntax.facts import truth_values
from topoi.runtime.errors import TopoiError, listed
from topoi.tables import columns
from topoi.tables.read import Table

_QUICK = 20_000  # labels times gates


class Queries:
    """With `group`, the rows that share it are one example, and each input is the list of theirs."""

    def __init__(
        self, source: Source, query: str, table: Table, group: str | None, tensors: Sequence[str] = ()
    ) -> None:
        self._source, self._template, self._table = source, source.term(query, "--query"), table
        self._inputs, plain = _variables(self._template)
        self.valued = columns.usual_column(table, ["value"]) if "Value" not in (*self._inputs, *plain) else None
        self._label = plain.pop() if plain and not (self.valued and columns.usual_column(table, plain[-1:])) else None
        self._plain, self._tensors = plain, tensors
        found = {each: columns.usual_column(table, [each]) for each in (*self._inputs, *plain, *filter(None, [group]))}
        if missing := [each for each, column in found.items() if column is None]:
            raise TopoiError(
                f"{table.name} has no column {listed(missing)}. It has {listed(table.frame.columns, most=20)}."
            )
        label = self._label and columns.usual_column(table, [self._label])
        self.frame = pl.DataFrame(
            [self._cells(str(column), name in self._inputs).alias(name) for name, column in found.items()]
            or [pl.repeat(0, table.frame.height, eager=True)]
        )
        self.frame = self.frame.with_columns(
            **{
                "#label": columns.cells(table, label) if label else pl.lit(None, pl.String),
                "#value": self._values(),
                "#row": pl.int_range(pl.len()),
            }
        )
        self.example_of_row = np.arange(table.frame.height)
        if group is not None:
            self._gather(group)
        self.labelled = self.frame["#label" if self._label else "#value"].is_not_null().to_numpy()
        self.stated = bool(self._label or self.valued)  # or else each query is taken to be true
        self._column_of_tensors = [each for each in self._inputs if found[each] in tensors]

    def examples(self, tensors: Any, seconds: float) -> Examples:
        cells = {str(each): each for each in range(0 if tensors is None else len(tensors))}
        known, shapes = dict[str, int](), defaultdict[tuple[Any, ...], list[tuple[int, list[int]]]](list)
        for number, row in enumerate(self.frame.iter_rows(named=True)):
            lengths = tuple(len(row[each]) if isinstance(row[each], list) else None for each in self._inputs)
            codes = [
                int(each) if name in self._column_of_tensors else known.setdefault(each, len(cells) + len(known))
                for name in self._inputs
                for each in (row[name] if isinstance(row[name], list) else [row[name]])
            ]
            shapes[lengths, tuple(row[each] for each in self._plain)].append((number, codes))
        found = [self._shape(*key, *map(np.array, zip(*own, strict=True)), seconds) for key, own in shapes.items()]  # type: ignore[call-arg]
        return Examples(found, [*cells, *known], tensors, self._table.name)

    def _shape(
        self, lengths: Sequence[int | None], plain: Sequence[str], rows: Any, inputs: Any, seconds: float
    ) -> Shape:
        numbers, bound = count(), dict(zip(self._plain, map(constant, plain), strict=True))
        for name, length in zip(self._inputs, lengths, strict=True):
            marks = [Term(INPUT, Constant(next(numbers))) for _ in range(1 if length is None else length)]
            bound[name] = marks[0] if length is None else list2term(marks)
        labels = self.frame["#label"].gather(rows)
        formula, answers = self._answers(bound, labels.drop_nulls().unique(maintain_order=True).to_list())
        evidence = [each for _, _, each in formula.evidence]

        def combine(found: list[Any], true: Any) -> list[Any]:
            given, asked = all_of(found[len(answers) :], true), found[: len(answers)]
            return [given, *(each & given for each in (asked if self._label else (asked[0], ~asked[0])))]

        circuit = compile_formula(formula, [*answers.values(), *evidence], combine, seconds)
        targets, values = np.ones((len(rows), 2), np.int64), self.frame["#value"].gather(rows).to_numpy()
        if self._label is None:
            targets[:], shares = circuit.roots[1:], np.nan_to_num(np.column_stack([values, 1 - values]))
        else:
            places = [
                1 if each is None else circuit.roots[1 + at] if (at := _place(each, answers)) is not None else 0
                for each in labels
            ]
            targets[:, 0], shares = places, np.column_stack([labels.is_not_null(), np.zeros(len(rows))])
        names = list(answers) if self._label else ["true", "false"]
        return Shape(formula, circuit, rows, inputs.astype(np.int64).reshape(len(rows), -1), names, targets, shares)

    def _answers(self, bound: dict[str, Term], labels: list[str]) -> tuple[Formula, dict[str, Literal]]:
        """Each label that the program or the table has. A program may act otherwise with no label given, so
        each is grounded by itself. If that would be slow, a few are, to test a grounding that finds all at once."""
        if (label := self._label) is None:
            formula = self._source.ground([_filled(self._template, bound)])
            return formula, {"true": formula.queries[0][1]}
        terms: dict[str, Term] = {}
        with suppress(*[TopoiError] * bool(labels)):
            whole = self._source.ground([_filled(self._template, bound)])
            atoms = [(_at(self._template, label, atom), node) for atom, node in whole.queries if atom.is_ground()]
            terms, found = {cell(term): term for term, _ in atoms}, {cell(term): node for term, node in atoms}
        missing = {cell(constant(each)): constant(each) for each in labels if _place(each, terms) is None}
        if not (terms or missing):
            raise TopoiError(f"{self._source.name} gives no value for {label} in {written(self._template)}.")

        def one_by_one(some: dict[str, Term]) -> tuple[Formula, dict[str, Literal]]:
            asked = {name: _filled(self._template, bound | {label: term}) for name, term in some.items()}
            formula = self._source.ground(list(asked.values()))
            nodes = {written(atom): node for atom, node in formula.queries}
            return formula, {name: nodes.get(written(atom)) for name, atom in asked.items()}

        if terms and len(terms) * len(whole.gates) > _QUICK:
            formula, tried = one_by_one(dict(list(terms.items())[:: len(terms) // 2 + 1]) | missing)
            if _draws(formula, list(tried.values())) == _draws(whole, [found.get(each) for each in tried]):
                return whole, found
        return one_by_one(terms | missing)

    def _cells(self, column: str, is_input: bool) -> pl.Series:
        series = self._table.frame[column]
        cells = (
            series.cast(pl.List(pl.String))
            if is_input and series.dtype == pl.List
            else columns.cells(self._table, column)
        )
        if len(empty := cells.is_null().arg_true()) and not is_input:
            raise TopoiError(f'{self._table.name}: "{column}" is empty in row {listed(empty + 1)}. Fill or drop it.')
        return (
            cells.list.eval(pl.element().fill_null("")).fill_null([]) if cells.dtype == pl.List else cells.fill_null("")
        )

    def _values(self) -> pl.Series | pl.Expr:
        if self.valued is None:
            return pl.lit(1.0)
        return truth_values(
            columns.cells(self._table, self.valued),
            pl.int_range(1, self._table.frame.height + 1, eager=True),
            f"{self._table.name}, row ",
        )

    def _gather(self, group: str) -> None:
        others = [each for each in self.frame.columns if each not in (*self._inputs, group, "#row")]
        grouped = self.frame.group_by(group, maintain_order=True)
        if (torn := grouped.agg(pl.col(others).drop_nulls().n_unique()).filter(pl.max_horizontal(others) > 1)).height:
            raise TopoiError(
                f"{self._table.name}: the rows of {group} {listed([torn[0, 0]])} differ in more than their inputs."
            )
        keys = self.frame[group]
        self.frame = grouped.agg(pl.col(self._inputs).exclude(group), pl.col(*others, "#row").drop_nulls().first())
        self.example_of_row = keys.replace_strict(
            self.frame[group], pl.int_range(self.frame.height, eager=True)
        ).to_numpy()


def _draws(formula: Formula, literals: list[Literal]) -> list[int]:
    """Their truth in some thousands of worlds, which are the same for any formula with the same atoms."""

    def leaf(choice: int, value: int) -> int:
        bits = hashlib.shake_128(formula.choices[choice].names[value].encode()).digest(2048)
        return int.from_bytes(bits[:1024]) & int.from_bytes(bits[1024:])

    return truths(formula, literals, leaf, -1)


def _variables(term: Term) -> tuple[list[str], list[str]]:
    """Those in `input`, and the others."""
    if isinstance(term, Var):
        if term.name == "_":
            raise TopoiError('--query cannot have "_". Name a column, or write a constant.')
        return [], [term.name]
    if term.functor == "input" and len(term.args) == 1 and isinstance(term.args[0], Var):
        return [term.args[0].name], []
    parts = [_variables(each) for each in term.args]
    inputs, plain = (list(dict.fromkeys(name for each in parts for name in each[side])) for side in (0, 1))
    return inputs, plain


def _filled(term: Term, bound: dict[str, Term]) -> Term:
    if isinstance(term, Var):
        return bound.get(term.name, term)
    if term.functor == "input" and len(term.args) == 1 and isinstance(term.args[0], Var):
        return bound[term.args[0].name]
    return term.with_args(*(_filled(each, bound) for each in term.args)) if term.args else term


def _at(template: Term, variable: str, atom: Term) -> Term | None:
    """What stands in `atom` where the template has the variable."""
    if isinstance(template, Var) or template.functor == "input":
        return atom if isinstance(template, Var) and template.name == variable else None
    found = (_at(own, variable, other) for own, other in zip(template.args, atom.args, strict=False))
    return next((each for each in found if each is not None), None)


def _place(label: str, answers: Sequence[str] | dict[str, Any]) -> int | None:
    """Of the answer that is spelt so, or else of the one that differs only in letter case."""
    names, label = list(answers), cell(constant(label))
    alike = [at for at, each in enumerate(names) if each.casefold() == label.casefold()]
    return names.index(label) if label in names else alike[0] if len(alike) == 1 else None
