"""A table's rows as a ProbLog program's facts."""

from collections.abc import Iterator, Mapping

import polars as pl
from problog.logic import Constant, Term

from topoi.logic.problog.terms import constant
from topoi.logic.syntax.facts import truth_values
from topoi.runtime.errors import counted
from topoi.runtime.progress import note
from topoi.tables import columns
from topoi.tables.read import Table


def table_facts(tables: Mapping[str, Table]) -> Iterator[Term]:
    """Each column is an argument, but one named "value" is the probability. A row with an empty cell gives no fact."""
    for name, table in tables.items():
        value = columns.usual_column(table, ["value"])
        cells = [columns.cells(table, each) for each in table.frame.columns if each != value]
        rows = pl.int_range(1, table.frame.height + 1, eager=True)
        chances = (
            truth_values(columns.cells(table, value), rows, f"{table.name}, row ")
            if value
            else pl.repeat(1.0, len(rows), eager=True)
        )
        if (
            empty := pl.DataFrame([each.alias(str(at)) for at, each in enumerate((chances, *cells))])
            .filter(pl.any_horizontal(pl.all().is_null()))
            .height
        ):
            note(f"{table.name}: {counted(empty, 'row')} with an empty cell left out of {name}.")
        for chance, *row in zip(chances, *cells, strict=True):
            if chance is not None and None not in row:
                yield Term(constant(name).functor, *map(constant, row), p=None if chance == 1 else Constant(chance))
