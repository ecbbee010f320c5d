"""Python values to a frame: JSON, JSON Lines, and pandas frames."""

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from topoi.runtime.errors import TopoiError, listed
from topoi.tables.grid import MAX_COLUMNS, unique_names

_VALUE = re.compile(r"\S")


def read_json(text: str, source: str) -> pl.DataFrame:
    """A list of objects, one object a line, or an object of columns or of records."""
    values = _json_values(text, source)
    data = values[0] if len(values) == 1 else values
    if isinstance(data, dict):
        data = _unwrap(data, source)
    if not isinstance(data, list) or not all(isinstance(record, dict) for record in data):
        raise TopoiError(f'{source}: expected a list of objects, such as [{{"text": "...", "label": "..."}}].')
    keys = list(dict.fromkeys(key for record in data for key in record))
    if len(keys) > MAX_COLUMNS:
        raise TopoiError(f"{source} has more than {MAX_COLUMNS:,} columns. Keep those that you need.")
    return _frame(keys, [[record.get(key) for record in data] for key in keys])


def from_pandas(frame: Any) -> pl.DataFrame:
    """Works without pyarrow, and on columns of mixed types, unlike `pl.from_pandas`."""
    columns = [column.astype(object).where(column.notna(), None).tolist() for _, column in frame.items()]
    return _frame(list(frame.columns), columns)


def _json_values(text: str, source: str) -> list[Any]:
    decoder, values, position = json.JSONDecoder(), [], 0
    try:
        while start := _VALUE.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise TopoiError(f"{source}:{error.lineno}:{error.colno}: not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise TopoiError(f"{source}: the JSON is nested too deeply, or has a number too long to read.") from error
    return values


def _unwrap(data: dict[str, Any], source: str) -> Any:
    """The records of a top-level object."""
    if data.keys() - {"index"} == {"columns", "data"}:  # pandas' "split"
        return [dict(zip(data["columns"], row, strict=False)) for row in data["data"]]
    parts = list(data.values())
    lists = [part for part in parts if isinstance(part, list)]
    tables = [key for key, part in data.items() if isinstance(part, list) and part and isinstance(part[0], dict)]
    if len(tables) > 1:
        raise TopoiError(f"{source} holds several tables ({listed(tables)}). Save each as its own file.")
    if tables:
        return data[tables[0]]
    if parts and len(lists) == len(parts) and len(set(map(len, lists))) == 1:
        return [dict(zip(data, row, strict=True)) for row in zip(*lists, strict=True)]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(key.isdigit() for key in parts[0]):  # pandas' default: column, then row number
            return [{name: column.get(row) for name, column in data.items()} for row in parts[0]]
        return [{"key": key} | record for key, record in data.items()]
    return [data]


def _frame(names: Sequence[object], columns: Sequence[list[Any]]) -> pl.DataFrame:
    return pl.DataFrame(_series(name, cells) for name, cells in zip(unique_names(names), columns, strict=True))


def _series(name: str, cells: list[Any]) -> pl.Series:
    """A column of one plain type keeps it; any other becomes text, with nested values as JSON."""
    cells = [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in cells]
    types = {type(cell) for cell in cells if cell is not None}
    if types == {int, float} and all(abs(cell) < 2**53 for cell in cells if cell):
        return pl.Series(name, cells, dtype=pl.Float64, strict=False)
    if len(types) == 1 and issubclass(types.pop(), int | float | date):
        with suppress(OverflowError, TypeError):
            return pl.Series(name, cells)
    return pl.Series(name, [None if cell is None else as_text(cell) for cell in cells], dtype=pl.String)


def as_text(cell: Any) -> str:
    cell = list(cell) if isinstance(cell, tuple | np.ndarray) else cell
    text = json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, list | dict) else str(cell)
    return text.encode(errors="replace").decode()  # a tweet cut in mid-emoji leaves half a surrogate pair
