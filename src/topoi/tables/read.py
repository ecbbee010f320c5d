"""The one entrance for users' tables: files and frames in, a polars frame with its origin out."""

import hashlib
import io
import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chardet
import polars as pl

from topoi.runtime.errors import TopoiError, first_line, listed
from topoi.runtime.progress import note
from topoi.tables.content import MAX_BYTES, check_size, read_bytes
from topoi.tables.delimited import read_delimited
from topoi.tables.grid import filled, find_header, frame_from_grid
from topoi.tables.records import from_pandas, read_json

Source = Any  # a path, or a pandas, polars or Arrow frame; only polars is sure to be installed

MAX_ROWS = 2_000_000

_SEPARATORS = {".csv": ",", ".txt": "\t", ".tsv": "\t", ".tab": "\t"}
# What spreadsheets save. With every code page allowed, a few accents in English text get misread.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030"]
_JSON = (".json", ".jsonl", ".ndjson")


@dataclass(frozen=True)
class Table:
    frame: pl.DataFrame
    name: str  # what messages and reports call it; never a full path, since reports get shared
    sha256: str


def paths_among(*sources: Source) -> list[Path]:
    return [Path(source).expanduser() for source in sources if isinstance(source, str | os.PathLike)]


def read_table(source: Source, name: str = "data", wanted: Sequence[str] = ()) -> Table:
    """Read a file or a frame. `name` is for a frame; `wanted` columns help to find a header under a title."""
    if paths := paths_among(source):
        name, content = paths[0].name, read_bytes(paths[0])
        frame = parse_table(content, name, wanted)
    else:
        frame = _from_memory(source, name)
        content = frame.write_ndjson().encode() if pl.Binary not in frame.dtypes else frame.serialize()
    if frame.is_empty():
        raise TopoiError(f"{name} has no rows.")
    _check_rows(frame.height, name)
    return Table(frame, name, hashlib.sha256(content).hexdigest())


def decode(content: bytes, name: str) -> str:
    encoding = chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None)[
        "encoding"
    ]
    if encoding is None:
        raise TopoiError(f'{name} is not text in a known encoding. Save it as "CSV UTF-8".')
    if not encoding.lower().startswith("utf") and not content.isascii():
        note(f"{name} is not UTF-8, and is read as {encoding}.")
    return content.decode(encoding, errors="replace")


def table_format(name: str) -> str:
    """
    >>> table_format("Posts.2024.CSV.gz")
    '.csv'
    """
    return Path(name.lower().removesuffix(".gz")).suffix


def parse_table(content: bytes, name: str, wanted: Sequence[str] = ()) -> pl.DataFrame:
    kind = table_format(name)
    if kind in _SEPARATORS:
        return read_delimited(decode(content, name), name, wanted, _SEPARATORS[kind])
    if kind in _JSON:
        return read_json(decode(content, name), name)
    if kind == ".xlsx":
        return _read_workbook(content, name, wanted)
    if kind == ".parquet":
        return _read_parquet(content, name)
    raise TopoiError(
        f"{name}: the name should end in .csv, .tsv, .json, .jsonl (or any of these and .gz), "
        ".xlsx or .parquet. Export it as one of them."
    )


def _check_rows(rows: int, name: str) -> None:
    if rows > MAX_ROWS:
        raise TopoiError(f"{name} has {rows:,} rows; the limit is {MAX_ROWS:,}. Use a sample of it.")


def _from_memory(frame: Source, name: str) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    if hasattr(frame, "iloc") and hasattr(frame, "columns"):
        return from_pandas(frame)
    if hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "schema"):
        return pl.DataFrame(frame)
    raise TopoiError(f"{name} must be a path or a pandas, polars or Arrow frame, not a {type(frame).__name__}.")


def _read_parquet(content: bytes, name: str) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(io.BytesIO(content))
        _check_rows(scan.select(pl.len()).collect().item(), name)
        return scan.collect()
    except (pl.exceptions.PolarsError, OSError) as error:
        raise TopoiError(f"{name} cannot be read as Parquet: {first_line(error)}") from error


def _read_workbook(content: bytes, name: str, wanted: Sequence[str]) -> pl.DataFrame:
    """The visible sheet with the most rows, since the others tend to be covers and codebooks."""
    import fastexcel

    try:
        check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()), name)
        book = fastexcel.read_excel(content)
        sheets = [book.load_sheet(title, header_row=None, dtypes="string") for title in book.sheet_names]
    except (zipfile.BadZipFile, fastexcel.FastExcelError) as error:
        raise TopoiError(f"{name} cannot be read as a workbook: {first_line(error)}") from error
    grids = {
        sheet.name: list(filter(filled, sheet.to_polars().rows()))
        for sheet in sheets
        if sheet.visible == "visible" and sheet.height
    }
    frames = {title: frame_from_grid(rows[find_header(rows, wanted) :], name) for title, rows in grids.items() if rows}
    if not frames:
        raise TopoiError(f"{name} is empty.")
    longest = max(frames, key=lambda title: frames[title].height)
    if len(alike := [title for title, frame in frames.items() if frame.columns == frames[longest].columns]) > 1:
        raise TopoiError(
            f"{name}: sheets {listed(alike)} have the same columns. Save the one you mean as its own file."
        )
    if len(frames) > 1:
        note(f'{name} has several sheets. Reading the longest, "{longest}".')
    return frames[longest]
