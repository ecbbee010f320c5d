"""Labels as lists, whether a row has one or several, and the signs that cells were split wrongly."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.runtime.errors import TopoiError, listed
from topoi.runtime.progress import note
from topoi.tables.spelling import LABEL_JOINER, label_key, tidy_label_sets, tidy_labels

# What people write for "no concept applies" and for "not labelled", unless a concept has such a name.
UNCODED, UNLABELLED = {"none", "uncoded", "no code"}, {"na", "n/a", "nan", "null"}

_STRANGE = 0.05  # of the predictions; more that match no label, while some label is never predicted, are misspelt
_TOGETHER = 5  # rows in which two labels must be seen together, and never apart, to be taken for one


def label_lists(labels: pl.Series, several: bool) -> pl.Series:
    """From `tidy_labels` or `tidy_label_sets`. A row without a label stays null.

    >>> label_lists(pl.Series(["a; b", "", None]), True).to_list(), label_lists(pl.Series(["a; b"]), False).to_list()
    ([['a', 'b'], [], None], [['a; b']])
    """
    cell = pl.first()
    lists = cell.str.split(LABEL_JOINER).list.filter(pl.element() != "") if several else pl.concat_list(cell)
    return labels.to_frame().select(pl.when(cell.is_not_null()).then(lists)).to_series()


def read_labels(cells: pl.Series, several: bool, known: Collection[str] = ()) -> pl.Series:
    """Each cell's labels as a list: empty for "none", and null for "NA". A `known` name is never split or dropped.

    >>> read_labels(pl.Series(["1", "none", "NA", "2.0"]), False).to_list()
    [['1'], [], None, ['2.0']]
    >>> read_labels(pl.Series(["side effects", "cost rushed"]), True, ["Side Effects"]).to_list()
    [['side effects'], ['cost', 'rushed']]
    """
    names, key = set(label_key(pl.Series(list(known), dtype=pl.String))), pl.col("key")
    frame = pl.DataFrame({"cell": cells, "key": label_key(cells)})
    empty, whole = key.is_in(UNCODED - names), key.is_in(names) | (not several)
    cell = pl.when(~empty & ~key.is_in(UNLABELLED - names)).then("cell")
    parts = frame.select(whole=pl.when(whole).then(cell), split=pl.when(~whole).then(cell))
    singles = label_lists(tidy_labels(parts["whole"], gaps=False), False)
    sets = label_lists(tidy_label_sets(parts["split"]), True) if parts["split"].count() else singles
    listed_only = pl.lit(sets).list.filter(~pl.element().str.to_lowercase().is_in(UNCODED - names))
    return frame.select(
        pl.when(empty).then(pl.lit([], pl.List(pl.String))).otherwise(pl.coalesce(singles, listed_only))
    ).to_series()


def one_label(cells: pl.Series) -> pl.Series:
    """Each cell's, where a row has only one: "none" is then a label too, and "NA" is null."""
    return tidy_labels(read_labels(cells, False, UNCODED).list.first())


def labels_and_predictions(labels: pl.Series, guesses: pl.Series, multilabel: bool) -> tuple[pl.Series, pl.Series]:
    """Both as `read_labels` gives them, sorted and spelt alike. A ";", a list, or other labels put together show by
    themselves that a cell has several."""
    cells = [labels, guesses]
    joined = [each.filter(each.str.contains(";")) for each in cells]
    # A name that stands between semicolons may have spaces, and a predicted "NA" is a label.
    known = [*(part.strip() for each in joined for cell in each.unique() for part in cell.split(";"))]
    known += guesses.filter(label_key(guesses).is_in(UNLABELLED)).unique().to_list()
    singles = {*known, *(cell for each in cells for cell in each.drop_nulls().unique())}
    compounds = compound_labels([each for each in singles if ";" not in each])
    splits = [multilabel or (each.str.contains(r"(?s);|^\[.*\]$") | each.is_in(compounds)).any() for each in cells]
    lists = [read_labels(each, split, set(known) - UNCODED) for each, split in zip(cells, splits, strict=True)]
    spellings = pl.concat([each_label(each).alias("label") for each in lists])
    usual = dict(zip(spellings, tidy_labels(spellings, gaps=False), strict=True))
    labels, guesses = (each.list.eval(pl.element().replace(usual)).list.unique().list.sort() for each in lists)
    return labels, guesses


def check_predictions(labels: pl.Series, guesses: pl.Series, where: str, column: str) -> list[str]:
    """Refuses lists of predictions in another notation than that of the labels, which are in `column`. Returns a
    note, if they only may be."""
    labels, guesses = each_label(labels), each_label(guesses)
    strange = guesses.filter(~guesses.is_in(labels.unique().implode()))
    missed = labels.filter(~labels.is_in(guesses.unique().implode())).unique().sort()
    has = f"{where} has {listed(strange.unique().sort(), most=5) or 'nothing'}"
    if guesses.is_empty() or (len(missed) and len(strange) > _STRANGE * len(guesses)):
        raise TopoiError(
            f'{has}, where "{column}" has {listed(missed, most=5)}. Spell the predictions as the labels are.'
        )
    return [f"{has}, which no row is labelled. Such predictions count as wrong."] * bool(len(strange))


def marks(lists: pl.Series, names: Sequence[str]) -> NDArray[np.float64]:
    """(rows, names): 1 where a row has the name, 0 where it does not, and NaN for a row without a list."""
    return np.column_stack([lists.list.contains(name).cast(pl.Float64).to_numpy() for name in names])


def each_label(lists: pl.Series) -> pl.Series:
    return lists.explode().drop_nulls()


def compound_labels(labels: Sequence[str]) -> list[str]:
    """Labels that are only other labels put together.

    >>> compound_labels(["cost", "side effect", "rushed", "rushed cost", "cost;rushed", "side effect; cost"])
    ['rushed cost', 'cost;rushed', 'side effect; cost']
    """
    known = set(labels)
    return [
        label
        for label in labels
        if any(
            parts[1:] and known >= set(parts) for parts in (re.split(each, label) for each in (r"\s*[;,|]\s*", r"\s+"))
        )
    ]


def check_separators(cells: pl.Series, where: str) -> None:
    """Refuse cells of several labels that look split too little, or too much."""
    lists = label_lists(tidy_label_sets(cells), True)
    fix = 'Separate labels with ";" throughout; where no cell has two, end one with ";".'
    if compounds := compound_labels(each_label(lists).unique().sort().to_list()):
        raise TopoiError(f"{where}, {listed(compounds, most=2)} looks like several labels. {fix}")
    if cells.str.contains(r"[;|\[]").any():  # unlike spaces and commas, these are not found within a label
        return
    if not cells.str.contains(",").any() and (spaced := cells.filter(cells.str.contains(" ")).head(1).to_list()):
        note(f"{where}, spaces are taken to separate labels, as in {listed(spaced)}. If they do not: {fix}")
    alike = defaultdict(list)
    uses = lists.to_frame("label").with_row_index().explode("label").drop_nulls().group_by("label").agg("index")
    for label, rows in uses.sort("label").rows():
        alike[tuple(rows)].append(label)
    for rows, together in alike.items():
        if together[1:] and len(rows) >= _TOGETHER:
            raise TopoiError(f"{where}, {listed(together)} never occur apart, so they may be one label. {fix}")
