"""A table's groups to compare, and its clusters of rows that are alike."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.analysis.prevalence import BLANK
from topoi.models.ridge import Rows
from topoi.runtime.errors import TopoiError
from topoi.tables import columns
from topoi.tables.read import Table
from topoi.tables.spelling import label_key, tidy_labels


def read_groups(table: Table, by: str) -> pl.Series:
    """Each row's, as most rows spell it, or null."""
    groups = tidy_labels(columns.cells(table, by))
    if not 0 < (count := groups.drop_nulls().n_unique()) <= columns.MAX_LABELS:
        raise TopoiError(
            f'{table.name}: "{by}" has {count:,} different values, and --by compares 1 to {columns.MAX_LABELS}. '
            "A column of authors goes with --group."
        )
    return groups.alias("by")


def members(groups: pl.Series) -> dict[str, Rows]:
    """In order, as numbers if all are. Rows in no group come last, as BLANK."""
    frame = groups.to_frame("name").with_row_index().group_by("name").agg("index")
    frame = frame.sort(pl.col("name").cast(pl.Float64, strict=False), "name", nulls_last=True)
    return {BLANK if name is None else name: np.array(rows, np.intp) for name, rows in frame.rows()}


def read_clusters(table: Table, group: str | None) -> NDArray[np.intp]:
    """Rows without a value count as one cluster."""
    if group is None:
        return np.arange(table.frame.height)
    return label_key(columns.cells(table, group)).fill_null("").rank("dense").to_numpy().astype(np.intp) - 1
