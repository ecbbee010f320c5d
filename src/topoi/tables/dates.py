"""Dates as people write them, as periods of time."""

import re
from datetime import UTC, date, datetime

import polars as pl
from dateutil import parser

from topoi.runtime.errors import TopoiError, listed

_MOST_PERIODS = 16
_UNITS = (("1d", "%Y-%m-%d"), ("1w", "%Y-%m-%d"), ("1mo", "%Y-%m"), ("1q", "%Y Q%q"), ("1y", "%Y"))
_CLOCK = r"[T ,]*\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*(?i:[ap]m)?\s*(Z|UTC|GMT)?([+-]\d\d:?\d\d)?"
_EITHER_WAY = re.compile(r"(\d{1,2})[./-](\d{1,2})[./-]\d{2,4}")
_NO_YEAR = datetime(4, 1, 1)


def read_dates(cells: pl.Series, where: str) -> pl.Series:
    """The day as it is written, whatever the time and its zone. Whether the day or the month comes first must show.

    >>> cells = pl.Series(["13/02/2021 9:30", "1.3.21", "2021-04-05T10:00:00Z", "May 6, 2021"])
    >>> read_dates(cells, "").dt.day().to_list()
    [13, 1, 5, 6]
    """
    days = cells.str.replace(_CLOCK, " ").str.strip_chars().replace(["NA", "N/A", "#N/A", "NaT", ""], None)
    distinct = days.drop_nulls().unique(maintain_order=True).to_list()
    pairs = [(int(match[1]), int(match[2])) for each in distinct if (match := _EITHER_WAY.fullmatch(each))]
    day_first, month_first = (any(pair[at] > 12 for pair in pairs) for at in (0, 1))
    if short := next((each for each in distinct if re.fullmatch(r"\d\d-\d\d-\d\d", each)), None):
        raise TopoiError(
            f"{where}: in {listed([short])} it is not clear which part is the year. Write dates as 2021-03-31."
        )
    if day_first == month_first and any(first != second for first, second in pairs):
        raise TopoiError(
            f"{where}: it is not clear whether the day or the month comes first. Write dates as 2021-03-31."
        )
    return days.replace_strict(
        {each: _date(each, day_first, where) for each in distinct}, default=None, return_dtype=pl.Date
    )


def periods(dates: pl.Series) -> pl.Series:
    """Named so that they sort: days, weeks, months, quarters, years or decades, the shortest that makes few."""
    first, last = dates.min(), dates.max()
    if not isinstance(first, date) or not isinstance(last, date):
        return dates.cast(pl.String)
    finest = (
        4 if (dates.dt.ordinal_day() == 1).all() else 2 if (dates.dt.day() == 1).all() else 0
    )  # as they were written
    for unit, pattern in _UNITS[finest:]:
        if len(pl.date_range(first, last, unit, eager=True)) <= _MOST_PERIODS:
            return dates.dt.truncate(unit).dt.strftime(pattern)
    return (dates.dt.year() // 10 * 10).cast(pl.String) + "s"


def _date(cell: str, day_first: bool, where: str) -> date:
    if re.fullmatch(r"\d{9,10}(\d{3})?(\.\d+)?", cell):  # seconds or milliseconds since 1970
        return datetime.fromtimestamp(float(cell) / (1000 if float(cell) > 1e11 else 1), UTC).date()
    try:
        found = parser.parse(
            cell.removesuffix(".0"), default=_NO_YEAR, dayfirst=day_first and bool(_EITHER_WAY.fullmatch(cell))
        )
    except (ValueError, OverflowError):
        found = _NO_YEAR
    if found.year < 1000:
        raise TopoiError(f"{where}: {listed([cell])} is not a date with a year. Write dates as 2021-03-31.")
    return found.date()
