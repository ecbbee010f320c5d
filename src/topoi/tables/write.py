"""Frames to files, with text kept as text."""

import gzip
import io
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from topoi.runtime.errors import TopoiError
from topoi.tables.formulas import guard, on_text
from topoi.tables.read import table_format
from topoi.tables.records import as_text

FORMATS = ("csv", "tsv", "jsonl", "json", "parquet", "xlsx")
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767  # Excel's limits, less the header


def with_ours(theirs: pl.DataFrame, ours: pl.DataFrame) -> pl.DataFrame:
    """The user's columns and then ours, which take the prefix `topoi_` where a name is in use.

    >>> with_ours(pl.DataFrame({"Split": [1]}), pl.DataFrame({"split": [2], "concept": [3]})).columns
    ['Split', 'topoi_split', 'concept']
    """
    taken = {name.casefold() for name in theirs.columns}

    def free(name: str) -> str:
        return free(f"topoi_{name}") if name.casefold() in taken else name

    return theirs.hstack(ours.rename(free))


def stacked(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """One frame under another, with all their columns. A column whose type differs becomes text."""
    types = {(name, dtype) for frame in frames for name, dtype in frame.schema.items()}
    clashing = {name for name, count in Counter(name for name, _ in types).items() if count > 1}
    alike = (frame.with_columns(_text(each) for each in frame if each.name in clashing) for frame in frames)
    return pl.concat(alike, how="diagonal")


def check_format(path: Path) -> None:
    if table_format(path.name)[1:] not in FORMATS:
        raise TopoiError(f"{path}: the name should end in one of .{', .'.join(FORMATS)}.")


def write_table(frame: pl.DataFrame, path: Path) -> None:
    """Write in the format that the name gives. Callers pass a draft from `runtime.files.replacing`."""
    check_format(path)
    kind = table_format(path.name)
    content = io.BytesIO()
    if kind == ".parquet":
        frame.write_parquet(content)
    elif kind == ".xlsx":
        _write_workbook(_flat(frame), content)
    elif kind == ".json":
        frame.write_json(content)
    elif kind == ".jsonl":
        frame.write_ndjson(content)
    elif kind == ".tsv":  # a quoted header shows a reader that this file, unlike many, uses quoting
        on_text(_flat(frame), guard).write_csv(content, separator="\t", quote_style="non_numeric")
    else:
        on_text(_flat(frame), guard).write_csv(content)
    path.write_bytes(gzip.compress(content.getvalue(), mtime=0) if path.suffix.lower() == ".gz" else content.getvalue())


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Every column that is not plain numbers, dates or truth values as text."""
    plain = (pl.String, pl.Boolean, pl.Date, pl.Datetime)
    return frame.with_columns(_text(each) for each in frame if not (each.dtype.is_numeric() or each.dtype in plain))


def _text(column: pl.Series) -> pl.Series:
    return pl.Series(column.name, [cell if cell is None else as_text(cell) for cell in column.to_list()], pl.String)


def _write_workbook(frame: pl.DataFrame, content: io.BytesIO) -> None:
    import xlsxwriter

    longest = max((column.str.len_chars().max() or 0 for column in frame.select(pl.col(pl.String))), default=0)
    if frame.height > _SHEET_ROWS or int(str(longest)) > _CELL_CHARACTERS:
        raise TopoiError(
            f"A workbook holds {_SHEET_ROWS:,} rows and {_CELL_CHARACTERS:,} characters a cell, "
            "and this table has more. Write Parquet or JSON Lines instead."
        )
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([frame.columns, *frame.rows()]):
            for column, cell in enumerate(cells):
                # A sheet's numbers have 15 digits, so a longer id goes in as text.
                if isinstance(cell, int | float) and math.isfinite(cell) and abs(cell) < 1e15:
                    sheet.write(row, column, cell)
                elif cell is not None:
                    sheet.write_string(row, column, str(cell))
