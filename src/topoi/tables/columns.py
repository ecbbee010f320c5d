"""Finds the columns that an option names, or the obvious ones, and reads their cells as text."""

import re
from collections.abc import Collection, Sequence

import polars as pl

from topoi.runtime.errors import TopoiError, listed
from topoi.tables.read import Table
from topoi.tables.records import as_text

MAX_LABELS = 50
MAX_CHARACTERS = 1_000_000

TEXT_NAMES = {"text", "tweet", "post", "body", "sentence", "content", "message", "comment"}
LABEL_NAMES = {"label", "labels", "class"}
_AUTHOR_LIKE = r"^(?i)(author|user|speaker|thread|participant|respondent|interview)(_?(id|name))?$"
_PREDICTION = re.compile("(topoi_)*(prediction|predicted|pred|code|theme)", re.IGNORECASE)
_CODED, _FLAG = re.compile("(?:topoi_)*(code|theme|score_.+)", re.IGNORECASE), re.compile("(?:topoi_)*is_example")
_ASPECT = re.compile("(?:topoi_)*(stance|reason|foundation|frames)(_.+)?")


def named(*names: str | None) -> list[str]:
    return [str(name) for name in names if name is not None]


def find_column(table: Table, name: str, option: str) -> str:
    """The column called `name`, apart from letter case and stray spaces."""
    name, columns = str(name), table.frame.columns  # pandas may number its columns
    if name in columns:
        return name
    matches = [column for column in columns if column.strip().casefold() == name.strip().casefold()]
    if len(matches) != 1:
        raise TopoiError(
            f'{table.name} has {"several" if matches else "no"} column{"s" if matches else ""} "{name}" '
            f"({option}). Its columns are {listed(columns, most=20)}."
        )
    return matches[0]


def usual_column(table: Table, names: Sequence[str]) -> str | None:
    """The column with the first of these names that the table has, whatever its case and separators."""
    present = {_bare(column): column for column in reversed(table.frame.columns)}
    return next((present[key] for name in names if (key := _bare(name)) in present), None)


def text_column(table: Table, name: str | None, option: str = "--text") -> str:
    """The named column; else the only one with a usual name; else the only one that holds sentences."""
    if name is not None:
        return find_column(table, name, "--text")
    usual = [column for column in table.frame.columns if column.casefold() in TEXT_NAMES]
    wordy = [
        column.name
        for column in table.frame.select(pl.col(pl.String))
        if column.str.count_matches(r"\S+").sum() >= 3 * max(column.count(), 1)
    ]
    both = [column for column in usual if column in wordy]
    return _only(table, both or wordy or usual, "texts", option)


def label_column(table: Table, name: str | None, taken: set[str | None]) -> str:
    """The named column; else the only one with a usual name; else the only one with a few values."""
    if name is not None:
        return find_column(table, name, "--label")
    free = [column for column in table.frame.columns if column not in taken]
    if usual := [column for column in free if column.casefold() in LABEL_NAMES]:
        return _only(table, usual, "labels", "--label")
    free = [column for column in free if not table.frame[column].dtype.is_nested()]
    most = min(MAX_LABELS, table.frame.height // 2)
    few = [column for column in free if 2 <= cells(table, column).str.to_lowercase().n_unique() <= most]
    return _only(table, few or (free if len(table.frame.columns) == 2 else []), "labels", "--label")


def prediction_column(table: Table, name: str | None) -> str:
    if name is not None:
        return find_column(table, name, "--prediction")
    usual = [column for column in table.frame.columns if _PREDICTION.fullmatch(column)]
    return _only(table, usual, "predictions", "--prediction")


def group_column(table: Table, name: str | None, taken: Collection[str | None]) -> str | None:
    """The named column; else the one whose name says that it holds authors or the like, if its values repeat."""
    if name is not None:
        return find_column(table, name, "--group")
    found = repeating_authors(table, taken)
    return _only(table, found, "authors, whose rows are alike", "--group") if found else None


def repeating_authors(table: Table, taken: Collection[str | None]) -> list[str]:
    found = table.frame.select(pl.col(_AUTHOR_LIKE))
    return [each.name for each in found if each.name not in taken and each.drop_nulls().is_duplicated().any()]


def examples(table: Table, prediction: str) -> pl.Series:
    """Which rows a model learned from, where the column `prediction` is one that Topoi wrote."""
    names = table.frame.columns
    flag = next((each for each in names[names.index(prediction) :] if _FLAG.fullmatch(each)), None)
    aspect = _ASPECT.fullmatch(prediction)
    learned = aspect and any(each.removeprefix("topoi_").startswith(f"{aspect[1]}_") for each in names)
    if flag is None or not (learned or _CODED.fullmatch(prediction)):
        return pl.repeat(False, table.frame.height, eager=True)
    return cells(table, flag).str.to_lowercase().eq_missing("true")


def written_by_opinions(table: Table, column: str) -> bool:
    """That command adds each aspect once, then their probabilities, and last `is_example`."""
    names, seen = table.frame.columns, set[str]()
    for name in names[names.index(column) :]:
        if (aspect := _ASPECT.fullmatch(name)) is None:
            return bool(seen and _FLAG.fullmatch(name))
        if not aspect[2] and aspect[1] in seen:
            break
        seen.add(aspect[1])
    return False


def label_cells(cells: pl.Series) -> pl.Series:
    """Without the marks that people write for "not labelled". Beside "+", a "-" is a label."""
    return (
        cells if (cells == "+").any() else cells.set(cells.str.contains(r"^[-?.\u2013\u2014]+$").fill_null(False), None)
    )


def cells(table: Table, column: str) -> pl.Series:
    """A column as text without outer spaces, and null where empty."""
    series = table.frame[column]
    if series.dtype == pl.List:
        series = pl.Series([cell if cell is None else as_text(cell) for cell in series.to_list()], dtype=pl.String)
    if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object, pl.Duration):
        raise TopoiError(f'{table.name}: column "{column}" holds {series.dtype}, not one text or number a row.')
    if series.dtype.is_float():
        series = series.fill_nan(None)
    return series.cast(pl.String).str.strip_chars().replace("", None)


def cells_or_nulls(table: Table, column: str | None) -> pl.Series:
    return cells(table, column) if column else pl.repeat(None, table.frame.height, dtype=pl.String, eager=True)


def texts(table: Table, column: str) -> pl.Series:
    series = cells(table, column)
    if too_long := [row + 1 for row in (series.str.len_chars() > MAX_CHARACTERS).arg_true()]:
        raise TopoiError(
            f'{table.name}: "{column}" has over {MAX_CHARACTERS:,} characters in row {listed(too_long)}. '
            "Split such texts into passages."
        )
    if series.count() == 0:
        raise TopoiError(f'{table.name}: column "{column}" is empty. Name the column of texts with --text.')
    return series


def _bare(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


def _only(table: Table, candidates: list[str], content: str, option: str) -> str:
    if len(candidates) != 1:
        raise TopoiError(
            f"{table.name}: it is not clear which column holds the {content}. "
            f"Name it with {option}. The columns are {listed(table.frame.columns, most=20)}."
        )
    return candidates[0]
