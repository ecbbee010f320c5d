"""A table read for a query whose variables name its columns, as in addition(input(Left), input(Right), Sum).

What `input` marks is hidden from the program. The last other variable is the label, unless a column has truth values.
"""

import numpy as np
import polars as pl
from problog.logic import Term, Var

from topoi.logic.problog.terms import written
from topoi.logic.syntax.facts import truth_values
from topoi.runtime.errors import TopoiError, listed
from topoi.tables import columns
from topoi.tables.read import Table
from topoi.tables.spelling import tidy_labels


class QueryTable:
    """`frame` has a row for each example, with a column for each variable but the label, "#label" and "#value".

    With `group`, the rows that share it are one example, and each input is the list of theirs.
    """

    def __init__(self, template: Term, table: Table, group: str | None) -> None:
        self.template, self.table, (self.inputs, plain) = template, table, _variables(template)
        self.columns = {
            each: columns.usual_column(table, [each]) for each in (*self.inputs, *plain, *filter(None, [group]))
        }
        named = (columns.usual_column(table, [each]) for each in ("value", template.functor, *["label"] * (not plain)))
        valued = next((each for each in named if each and each not in self.columns.values()), None)
        self.label = plain.pop() if plain and not (valued and self.columns[plain[-1]]) else None
        self.plain, self.stated = plain, bool(self.label or valued)
        label = self.columns.pop(self.label or "", None)
        if missing := [each for each, column in self.columns.items() if column is None]:
            raise TopoiError(
                f"{table.name} has no column {listed(missing)}. It has {listed(table.frame.columns, most=20)}."
            )
        rows = pl.int_range(1, table.frame.height + 1, eager=True)
        self.frame = pl.DataFrame(
            [rows.alias("#row"), *(self._cells(str(column), name).alias(name) for name, column in self.columns.items())]
        )
        values = truth_values(columns.cells(table, valued), rows, f"{table.name}, row ") if valued else pl.lit(1.0)
        labels = columns.cells(table, label) if label else pl.lit(None, pl.String)
        self.frame, self.example_of_row = (
            self.frame.with_columns(**{"#label": labels, "#value": values}),
            np.arange(len(rows)),
        )
        if group is not None:
            self._gather(group)
        self.names = self.frame[group or "#row"]
        self.labelled = self.frame["#label" if self.label else "#value"].is_not_null().to_numpy() & self.stated
        self.notes = (
            ()
            if self.stated
            else (f'{table.name} has no column "value", so in learning each {written(template)} counts as true.',)
        )

    def _cells(self, column: str, variable: str) -> pl.Series:
        series, name = self.table.frame[column], self.table.name
        if series.dtype == pl.List:
            if variable not in self.inputs:
                raise TopoiError(f'{name}: "{column}" holds lists, which only an input(...) can take.')
            return series.cast(pl.List(pl.String)).list.eval(pl.element().fill_null("")).fill_null([])
        cells = columns.cells(self.table, column)
        if variable in self.inputs:
            return cells.fill_null("")
        if len(empty := cells.is_null().arg_true()):
            raise TopoiError(f'{name}: "{column}" is empty in row {listed(empty + 1)}. Fill or drop it.')
        return tidy_labels(cells, gaps=False)

    def _gather(self, group: str) -> None:
        others = [each for each in self.frame.columns if each not in (*self.inputs, group, "#row")]
        keys, grouped = self.frame[group], self.frame.group_by(group, maintain_order=True)
        if (torn := grouped.agg(pl.col(others).drop_nulls().n_unique()).filter(pl.max_horizontal(others) > 1)).height:
            raise TopoiError(
                f"{self.table.name}: the rows of {group} {listed([torn[0, 0]])} differ in more than their inputs."
            )
        self.frame = grouped.agg(pl.col(self.inputs).exclude(group), pl.col(*others, "#row").drop_nulls().first())
        self.example_of_row = keys.replace_strict(
            self.frame[group], pl.int_range(self.frame.height, eager=True)
        ).to_numpy()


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
