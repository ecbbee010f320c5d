"""The random sample: drawing it for a person to label, and reading it back."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.runtime.errors import TopoiError, counted, listed
from topoi.tables import columns
from topoi.tables.read import Table
from topoi.tables.spelling import text_key
from topoi.tables.write import with_ours


def draw(table: Table, free: NDArray[np.bool_], count: int, hidden: Collection[str], seed: int) -> pl.DataFrame:
    """In random order, so that the first rows are a random sample too. The labeller sees no prediction."""
    order = np.random.default_rng(seed).permutation(len(free))
    rows = order[free[order]][:count]
    try:
        shown = table.frame.select(columns.text_column(table, None))
    except TopoiError:
        shown = table.frame.drop(hidden)
    shown = shown.drop(name for name in shown.columns if name.casefold() in ("row", "gold"))
    empty = pl.DataFrame({"gold": [None] * len(rows)}, {"gold": pl.String})
    return with_ours(pl.DataFrame({"row": rows + 1}).hstack(shown[rows]), empty)


def read_gold(table: Table, own: str | None, samples: Sequence[Table]) -> tuple[pl.Series, list[str]]:
    """Each row's label, from its column `own` and from filled-in samples; and notes."""
    gold = columns.label_cells(columns.cells_or_nulls(table, own))
    notes = []
    for sample in samples:
        labels = columns.cells(sample, columns.find_column(sample, "gold", "--gold takes a sample that was filled in"))
        labels = columns.label_cells(labels)
        rows, filled = _rows(table, sample), labels.is_not_null()
        if not filled.any():
            raise TopoiError(f'{sample.name}: column "gold" is empty. Write each row\'s true label there.')
        every = pl.DataFrame({"row": rows, "old": gold.gather(rows), "new": labels}).unpivot(index="row").drop_nulls()
        every = every.with_columns(key=text_key(every["value"]))
        if len(torn := every.filter(pl.col("key").n_unique().over("row") > 1)["row"].unique().sort() + 1):
            raise TopoiError(f"{sample.name}: row {listed(torn, most=3)} of {table.name} has two labels. Keep one.")
        gold = gold.clone().scatter(rows.filter(filled), labels.filter(filled))
        if skipped := int((~filled[: filled.arg_true()[-1]]).sum()):
            notes.append(
                f"{sample.name} has {counted(skipped, 'row')} without a label before its last labelled one. "
                "If hard rows were skipped, the corrected shares are those of the easy rows."
            )
    return gold, notes


def _rows(table: Table, sample: Table) -> pl.Series:
    """The place in `table` of each of the sample's rows."""
    cells = columns.cells(sample, own := columns.find_column(sample, "row", "--gold"))
    numbers = cells.str.replace(r"[.,]0$", "").cast(pl.Int64, strict=False)
    if len(strays := cells.filter(~numbers.is_between(1, table.frame.height).fill_null(False))):
        raise TopoiError(f"{sample.name}: {listed(strays, most=3)} is not the number of a row of {table.name}.")
    for name in sample.frame.columns:
        if name != own and name.casefold() != "gold" and (theirs := columns.usual_column(table, [name])):
            # A spreadsheet may respell numbers, dates and accents, but not the plain letters and digits of a text.
            other = "[^a-z0-9]" if sample.frame.width == 3 else "[^a-z]"
            letters = [
                text_key(each.fill_null("")).str.replace_all(other, "")
                for each in (columns.cells(sample, name), columns.cells(table, theirs).gather(numbers - 1))
            ]
            if (moved := letters[0] != letters[1]).sum() > 0.1 * len(moved):
                raise TopoiError(
                    f'{sample.name}: "{name}" is not as in {table.name} for row {listed(numbers.filter(moved), 3)}. '
                    "Pass the table that the sample was drawn from, with its rows in the same order."
                )
    return numbers - 1
