"""Grounds and compiles a table's queries, once for each shape."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from problog.logic import Constant, Term, Var, list2term

from topoi.logic.problog.compiling import all_of, compile_formula
from topoi.logic.problog.formula import Formula, Literal
from topoi.logic.problog.query_table import QueryTable
from topoi.logic.problog.shapes import INPUT, Examples, Shape
from topoi.logic.problog.source import Source
from topoi.logic.problog.terms import cell, constant, written
from topoi.logic.problog.truths import truths
from topoi.runtime.errors import TopoiError

_QUICK = 20_000  # labels times gates


class Queries:
    def __init__(self, source: Source, table: QueryTable, seconds: float) -> None:
        self._source, self._table, self._seconds = source, table, seconds
        self._template, self._label = table.template, table.label

    def examples(self, numbered: Sequence[str] = (), tensors: Any = None) -> Examples:
        """The `numbered` columns have the numbers of rows of `tensors`."""
        table, cells = self._table, [str(each) for each in range(0 if tensors is None else len(tensors))]
        known, shapes = dict[str, int](), defaultdict[tuple[Any, ...], list[tuple[int, list[int]]]](list)
        for number, row in enumerate(table.frame.iter_rows(named=True)):
            lengths = tuple(len(row[each]) if isinstance(row[each], list) else None for each in table.inputs)
            places: dict[int, int] = {}  # equal inputs are one term, as they would be in ProbLog
            marks = tuple(
                places.setdefault(
                    int(each) if table.columns[name] in numbered else known.setdefault(each, len(cells) + len(known)),
                    len(places),
                )
                for name in table.inputs
                for each in (row[name] if isinstance(row[name], list) else [row[name]])
            )
            shapes[lengths, marks, tuple(row[each] for each in table.plain)].append((number, list(places)))
        found = [
            self._shape(self._bound(*key), *(np.array(each, np.int64) for each in zip(*own, strict=True)))
            for key, own in shapes.items()
        ]
        return Examples(found, [*cells, *known], tensors, table.table.name, table.notes, table.names)

    def _bound(self, lengths: Sequence[int | None], marks: Sequence[int], plain: Sequence[str]) -> dict[str, Term]:
        terms = (Term(INPUT, Constant(each)) for each in marks)
        inputs = [next(terms) if length is None else list2term(list(islice(terms, length))) for length in lengths]
        return dict(zip((*self._table.inputs, *self._table.plain), (*inputs, *map(constant, plain)), strict=True))

    def _shape(self, bound: dict[str, Term], rows: Any, inputs: Any) -> Shape:
        labels, values = (self._table.frame[each].gather(rows) for each in ("#label", "#value"))
        formula, answers = self._answers(bound, labels.drop_nulls().unique(maintain_order=True).to_list())

        def combine(found: list[Any], true: Any) -> list[Any]:
            given, asked = all_of(found[len(answers) :], true), found[: len(answers)]
            return [given, *(each & given for each in (asked if self._label else (asked[0], ~asked[0])))]

        circuit = compile_formula(
            formula, [*answers.values(), *(each for _, _, each in formula.evidence)], combine, self._seconds
        )
        if self._label is None:
            said, shares = np.tile([0, 1], (len(rows), 1)), np.nan_to_num(np.column_stack([values, 1 - values]))
        else:
            places = {each: _place(each, answers) for each in labels.drop_nulls().unique()}
            said = np.array([[places.get(each) or 0] * 2 for each in labels])
            shares = np.column_stack([labels.is_not_null(), np.zeros(len(rows))])
        names = list(answers) if self._label else ["true", "false"]
        return Shape(formula, circuit, rows, inputs, names, 1 + said, shares)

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


def _draws(formula: Formula, literals: list[Literal]) -> list[int]:
    """Their truth in some thousands of worlds, which are the same for any formula with the same atoms."""

    def leaf(choice: int, value: int) -> int:
        bits = hashlib.shake_128(formula.choices[choice].names[value].encode()).digest(2048)
        return int.from_bytes(bits[:1024]) & int.from_bytes(bits[1024:])

    return truths(formula, literals, leaf, -1)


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
