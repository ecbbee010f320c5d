"""Finds the table in a grid of cells, as a sheet or a CSV file holds it: titles above, blanks around."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

import polars as pl

from topoi.runtime.errors import TopoiError

Row = Sequence[str | None]

MAX_COLUMNS = 5_000
_TITLE_ROWS = 20


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell and not cell.isspace())


def find_header(rows: Sequence[Row], wanted: Iterable[str] = ()) -> int:
    """Index of the header among non-empty rows: the first that names a wanted column or is wide enough.

    >>> find_header([["Survey 2024", "", ""], ["id", "text", "label"], ["1", "Hello", "pro"]])
    1
    """
    sample = rows[: 10 * _TITLE_ROWS]
    usual = sorted(map(filled, sample))[len(sample) // 2]
    names = {name.strip().casefold() for name in wanted}
    candidates = [index for index, row in enumerate(rows[:_TITLE_ROWS]) if filled(row) >= min(usual, 2)]
    for index in candidates:
        if names and names <= {(cell or "").strip().casefold() for cell in rows[index]}:
            return index
    # A data frame's index is saved under an empty name, so a header may lack its first cell.
    index = next((index for index in candidates if 1 + filled(rows[index][1:]) >= usual), 0)
    if _like_names(rows[index], sample[index + 1 :]):
        return index
    # That was a row of data, and no row of data may be lost as a title.
    return next((above for above in candidates if above < index), max(index - 1, 0))


def _like_names(row: Row, below: Sequence[Row]) -> bool:
    """Whether most cells are neither numbers, nor sentences, nor repeated in their columns."""
    doubts = [
        not any(map(str.isalpha, cell))
        or len(cell.split()) > 5
        or any(each[at : at + 1] == row[at : at + 1] for each in below)
        for at, cell in enumerate(row)
        if cell
    ]
    return 3 * sum(doubts) < len(doubts)


def frame_from_grid(rows: Sequence[Row], source: str) -> pl.DataFrame:
    """A frame of text columns from a header and the rows below it. Empty cells become nulls."""
    if max(map(len, rows)) > MAX_COLUMNS:
        raise TopoiError(f"{source} has more than {MAX_COLUMNS:,} columns. Keep those that you need.")
    named = [(name or "", cells) for name, *cells in zip_longest(*rows) if filled([name]) or filled(cells)]
    names = unique_names(name for name, _ in named)
    return pl.DataFrame(
        pl.Series(name, [cell or None for cell in cells], dtype=pl.String)
        for name, (_, cells) in zip(names, named, strict=True)
    )


def unique_names(names: Iterable[object]) -> list[str]:
    """
    >>> unique_names(["", " text ", "text"])
    ['column_1', 'text', 'text (2)']
    """
    result: dict[str, None] = {}
    for position, name in enumerate(names, start=1):
        stem = candidate = str(name).strip() or f"column_{position}"
        copy = 1
        while candidate in result:
            copy += 1
            candidate = f"{stem} ({copy})"
        result[candidate] = None
    return list(result)
