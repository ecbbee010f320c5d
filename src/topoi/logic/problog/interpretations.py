"""Examples that say of some atoms whether they are true: a table with a column for each, or ProbLog's evidence file."""

import hashlib
import re
from contextlib import suppress
from functools import cache, reduce
from operator import and_, getitem
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import polars as pl
from problog.logic import Term

from topoi.logic.problog.compiling import compile_formula
from topoi.logic.problog.shapes import Examples, Shape
from topoi.logic.problog.source import Source, prolog_text
from topoi.logic.problog.terms import written
from topoi.logic.syntax.facts import truth_values
from topoi.logic.syntax.kinds import without_gaps
from topoi.runtime.errors import TopoiError, listed
from topoi.tables import columns
from topoi.tables.content import read_bytes
from topoi.tables.read import Table


def evidence_table(path: Path, source: Source) -> Table:
    """Lines of evidence(atom, true), with a line of dashes between examples."""

    @cache
    def stated(clause: str) -> tuple[str, str]:
        term = source.term(clause, f"{path.name}:")
        if term.functor != "evidence" or not term.args or str((*term.args, "true")[1]) not in ("true", "false"):
            raise TopoiError(
                f"{path.name}: expected evidence(atom, true) or evidence(atom, false), not {listed([clause])}."
            )
        true = (str((*term.args, "true")[1]) == "true") != term.args[0].is_negated()
        return written(abs(term.args[0])), str(true)

    content = read_bytes(path)
    blocks = re.split(r"(?m)^\s*---+\s*$", re.sub(r"(?m)^\s*%.*", "", prolog_text(content, path.name)))
    rows = [
        [stated(each.strip()) for each in re.split(r"(?<=\))\s*\.(?:[ \t]*%.*)?(?:\s|$)", block) if each.strip()]
        for block in blocks
    ]
    if torn := [at for at, each in enumerate(filter(None, rows), 1) if len(dict(each)) < len(set(each))]:
        raise TopoiError(f"{path.name}: in example {listed(torn)}, an atom is both true and false.")
    if not any(rows):
        raise TopoiError(f"{path.name} has no evidence.")
    return Table(
        pl.DataFrame([dict(each) for each in rows if each], infer_schema_length=None),
        path.name,
        hashlib.sha256(content).hexdigest(),
    )


def interpretations(table: Table, source: Source, seconds: float) -> Examples:
    atoms = {column: atom for column in table.frame.columns if (atom := _atom(column, source)) is not None}
    if not atoms:
        raise TopoiError(
            f"{table.name}: none of its columns ({listed(table.frame.columns)}) is an atom of {source.name}. "
            "For labelled queries, pass --query."
        )
    rows = pl.int_range(1, table.frame.height + 1, eager=True)
    values = np.column_stack(
        [truth_values(without_gaps(columns.cells(table, each)), rows, f"{table.name}, row ") for each in atoms]
    )
    if len(partly := np.flatnonzero(((values > 0) & (values < 1)).any(axis=1))):
        raise TopoiError(f"{table.name}, row {partly[0] + 1}: an atom must be true, false or empty.")
    patterns, numbers = np.unique(np.nan_to_num(values, nan=2).astype(np.int8), axis=0, return_inverse=True)
    formula = source.ground(list(atoms.values()))
    nodes = {written(atom): node for atom, node in formula.queries}

    def combine(truths: list[Any], true: Any) -> list[Any]:
        order = sorted(range(len(truths)), key=lambda at: -(truths[at].node_level() or 0))
        states = [(~truths[at], truths[at], true) for at in order]
        return [true, *(reduce(and_, map(getitem, states, each), true) for each in patterns[:, order].tolist())]

    circuit = compile_formula(formula, [nodes[written(each)] for each in atoms.values()], combine, seconds)
    targets = np.column_stack([1 + numbers, 0 * numbers])
    shape = Shape(
        formula,
        circuit,
        np.arange(len(numbers)),
        np.zeros((len(numbers), 0), np.int64),
        (),
        targets,
        np.tile([1.0, 0], (len(numbers), 1)),
    )
    others = [each for each in table.frame.columns if each not in atoms]
    return Examples(
        [shape],
        name=table.name,
        notes=(f"{table.name}: left out, as not atoms of {source.name}: {listed(others)}.",) * bool(others),
    )


def _atom(column: str, source: Source) -> Term | None:
    for spelling in (column, normalize("NFKC", column), normalize("NFKC", column).lower()):
        with suppress(TopoiError):
            if (atom := source.term(spelling, "")).is_ground() and source.defines(atom):
                return atom
    return None
