"""Keeps a CSV file's text from running as a spreadsheet formula, reversibly."""

from collections.abc import Callable

import polars as pl

# Apostrophes already in front count as part of the pattern, so that undoing removes exactly one.
_FORMULA = r"'*(?:[\t\r]|\s*[=+\-@])"
_NUMBER = r"^'*\s*[+-]?(?:\d+(?:[.,]\d*)*|[.,]\d+)(?:[eE][+-]?\d+)?%?\s*$"


def guard(cells: pl.Expr) -> pl.Expr:
    """
    >>> pl.select(guard(pl.lit(pl.Series(["=1+1", "-2.5", "@you", "'tis"])))).to_series().to_list()
    ["'=1+1", '-2.5', "'@you", "'tis"]
    """
    runs = cells.str.contains(f"^{_FORMULA}") & ~cells.str.contains(_NUMBER)
    return pl.when(runs).then(cells.str.replace("^", "'")).otherwise(cells)


def unguard(cells: pl.Expr) -> pl.Expr:
    guarded = cells.str.contains(f"^'{_FORMULA}") & ~cells.str.contains(_NUMBER)
    return pl.when(guarded).then(cells.str.slice(1)).otherwise(cells)


def on_text(frame: pl.DataFrame, change: Callable[[pl.Expr], pl.Expr]) -> pl.DataFrame:
    """Apply `guard` or `unguard` to the header and to every text cell."""
    names = pl.select(change(pl.lit(pl.Series(frame.columns, dtype=pl.String)))).to_series()
    return frame.with_columns(change(pl.col(pl.String))).rename(dict(zip(frame.columns, names, strict=True)))
