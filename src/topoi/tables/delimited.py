"""CSV and TSV text to a frame, whatever the separator."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import polars as pl

from topoi.runtime.errors import TopoiError
from topoi.tables.formulas import on_text, unguard
from topoi.tables.grid import filled, find_header, frame_from_grid

_SEPARATORS = "\t,;|"
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 200, 4_000_000


def read_delimited(text: str, source: str, wanted: Sequence[str], usual_separator: str) -> pl.DataFrame:
    """Every cell stays text, so "007" and "NA" survive."""
    csv.field_size_limit(2**31 - 1)
    if declared := re.match(r'"?sep=(.)"?\s*?\n', text):  # Excel's way to name the separator
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        sample = text[:_SAMPLE_CHARACTERS]
        separator = max(usual_separator + _SEPARATORS, key=lambda each: _evenness(sample, each, wanted))
    records = _split(text, source, separator)
    if not records:
        raise TopoiError(f"{source} is empty.")
    records = records[find_header([row for _, row in records], wanted) :]
    width = len(records[0][1])
    for line, row in records:
        if filled(row[width:]):
            raise TopoiError(
                f"{source}:{line}: {len(row)} cells, but the header on line {records[0][0]} has {width}. "
                f"Name every column, and put double quotes around any text that contains {separator!r}."
            )
    return on_text(frame_from_grid([row[:width] for _, row in records], source), unguard)


def _split(text: str, source: str, separator: str) -> list[tuple[int, list[str]]]:
    """Many TSV files have no quoting. In those, a text that opens with a quote must not swallow the next rows."""
    if separator != "\t":
        return list(_records(text, source, separator, quoted=True))
    lines = list(_records(text, source, separator, quoted=False))
    try:
        records = list(_records(text, source, separator, quoted=True))
    except TopoiError:
        return lines
    every_line_is_a_row = len({len(row) for _, row in lines}) == 1 and len(lines[0][1]) > 1
    return lines if every_line_is_a_row and len(lines) > len(records) and not text.startswith('"') else records


def _records(text: str, source: str, separator: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    """Each non-empty record, with the line on which it starts."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=bool(re.match(rf'[^\n]*{re.escape(separator)} (?:"|\w+\r?\n)', text)),
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            if filled(row):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise TopoiError(
            f"{source}:{line}: a double quote is not closed where its cell ends ({error}). "
            'Inside a quoted cell, write a quote as "".'
        ) from error


def _evenness(sample: str, separator: str, wanted: Sequence[str]) -> float:
    """The share of the first rows that are as wide as their header; 0 if the header does not split."""
    rows: list[list[str]] = []
    for quoted in (True, False):
        with suppress(TopoiError):  # the rows before a stray quote still count
            rows = []
            rows.extend(row for _, row in islice(_records(sample, "", separator, quoted), _SAMPLE_ROWS))
            break
        if separator != "\t":
            break
    if not rows:
        return 0.0
    header = find_header(rows, wanted)
    width = len(rows[header])
    return sum(len(row) == width for row in rows[header:]) / len(rows) if width > 1 else 0.0
