"""A column of any model's predictions, and gold labels, as a column of numbers for each concept."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from topoi.models.ridge import Array
from topoi.runtime.errors import TopoiError, listed
from topoi.tables import columns
from topoi.tables.labelsets import UNCODED, UNLABELLED, check_predictions, each_label, labels_and_predictions, marks
from topoi.tables.read import Table
from topoi.tables.spelling import label_key

MAX_CONCEPTS = 500
_TRUTHS = dict.fromkeys(("1", "true", "yes", "y"), 1.0) | dict.fromkeys(("0", "false", "no", "n"), 0.0)


@dataclass(frozen=True, eq=False)
class Predictions:
    """The arrays are (rows, concepts)."""

    concepts: list[str]
    counted: Array  # 0 or 1
    chances: Array  # probabilities where the table has them, and otherwise the same
    gold: Array  # NaN in rows without a label


def read_predictions(table: Table, column: str, gold: pl.Series, multilabel: bool) -> Predictions:
    cells, where = columns.cells(table, column), f'{table.name}: column "{column}"'
    ours = columns.usual_column(table, [f"topoi_{column}"])
    if ours and columns.written_by_opinions(table, ours) and not columns.written_by_opinions(table, column):
        raise TopoiError(f'{where} is your own. The predictions of `topoi opinions` are in "{ours}".')
    if not cells.count():
        raise TopoiError(f"{where} is empty.")
    truths = [label_key(each).replace_strict(_TRUTHS, default=None, return_dtype=pl.Float64) for each in (cells, gold)]
    if (truths[0].count(), truths[1].count()) == (cells.count(), gold.count()):  # "yes" is "1" and "True"
        spelt = dict(zip(truths[0].drop_nulls(), cells.drop_nulls(), strict=True))
        gold = truths[1].replace_strict(spelt, default=gold, return_dtype=pl.String)
    if (chances := _probabilities(cells)) is not None and (chances % 1).any():
        return _of_one_concept(column, chances, gold)
    labels, guesses = labels_and_predictions(gold, cells, multilabel)
    guesses = guesses.fill_null([])
    says_none = label_key(cells).is_in(UNCODED).any()  # if not, it leaves a cell empty for that
    if says_none and not multilabel and not any((each.list.len() > 1).any() for each in (labels, guesses)):
        labels, guesses = _with_none(labels, gold), _with_none(guesses, gold, cells)
    if labels.count():
        check_predictions(labels, guesses, where, "gold")
    uses = each_label(pl.concat([guesses.alias("name"), labels.alias("name")])).value_counts()
    concepts = uses.sort("count", "name", descending=[True, False])["name"].to_list()
    if not 0 < len(concepts) <= MAX_CONCEPTS:
        raise TopoiError(f"{where} has {len(concepts):,} different labels, but 1 to {MAX_CONCEPTS} are needed.")
    counted = marks(guesses, concepts)
    scores = counted.copy()
    for place, concept in enumerate(concepts):
        stem = column.removeprefix("topoi_")
        name = columns.usual_column(table, [f"{each}_{concept}" for each in (stem, "probability", "score")])
        if name and (chances := _probabilities(columns.cells(table, name))) is not None:
            scores[:, place] = chances
    return Predictions(concepts, counted, scores, marks(labels, concepts))


def _with_none(lists: pl.Series, *cells: pl.Series) -> pl.Series:
    """Where a row has one label, a written "none" is a label like any other, and has a share."""
    every = pl.concat([each.alias("") for each in cells])
    spelt = every.filter(label_key(every).is_in(UNCODED)).head(1).to_list()
    written = label_key(cells[-1]).is_in(UNCODED).fill_null(False)
    return pl.select(pl.when(written).then(pl.lit(spelt, pl.List(pl.String))).otherwise(lists)).to_series()


def _probabilities(cells: pl.Series) -> Array | None:
    cells = cells.set(label_key(cells).is_in(UNLABELLED).fill_null(False), None)
    numbers = cells.str.replace(",", ".").cast(pl.Float64, strict=False)
    fit = numbers.count() == cells.count() and numbers.is_between(0, 1).all()
    return numbers.fill_null(0).to_numpy() if fit else None


def _of_one_concept(name: str, chances: Array, gold: pl.Series) -> Predictions:
    truth = label_key(gold).replace_strict(_TRUTHS, default=None, return_dtype=pl.Float64)
    if len(others := gold.filter(truth.is_null()).drop_nulls().unique(maintain_order=True)):
        raise TopoiError(
            f'"{name}" holds probabilities, so the gold labels must be 1 or 0, or yes or no, not {listed(others, 3)}.'
        )
    counted = (chances >= 0.5).astype(np.float64)
    return Predictions([name], counted[:, None], chances[:, None], truth.to_numpy()[:, None])
