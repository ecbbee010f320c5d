"""An open predicate's values against its truth."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.logic.program import Predicate

GROUP = "#group"


@dataclass(frozen=True)
class Score:
    scored: int  # atoms, or with one right value of an argument, its choices
    accuracy: float
    majority_baseline: float
    f1: float | None  # the mean over the values, where one is right
    auc: float | None
    squared_error: float


def hits(predicate: Predicate, values: pl.DataFrame) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """For each that `score` counts, whether it is right, and its value in the column GROUP."""
    right = (pl.col("#true") == pl.col("#given")).all().alias("#right")
    decisions = _marked(predicate, values).group_by(_keys(predicate) or pl.lit(0), maintain_order=True)
    found = decisions.agg(right, pl.col(GROUP).first())
    return found["#right"].to_numpy(), found[GROUP].to_numpy()


def score(predicate: Predicate, values: pl.DataFrame) -> Score | None:
    """On the targets that have a truth."""
    if predicate.truth is None or (rows := _marked(predicate, values)).is_empty():
        return None
    value, keys = pl.col("value"), _keys(predicate)
    true, given = pl.col("#true"), pl.col("#given")
    f1 = (2 * (true & given).sum() / (true.sum() + given.sum())).fill_nan(None).alias("#f1")
    pairs = true.sum().cast(pl.Float64) * (~true).sum()
    auc = (value.rank().filter(true).sum() - true.sum().cast(pl.Float64) * (true.sum() + 1) / 2) / pairs
    error = rows.select(((value - pl.col("#truth")) ** 2).mean()).item()
    if not predicate.choice:
        figures = rows.select(
            a=(true == given).mean(), b=pl.max_horizontal(true.mean(), (~true).mean()), c=f1, d=auc.fill_nan(None)
        )
        accuracy, baseline, own_f1, area = figures.row(0)
        return Score(rows.height, accuracy, baseline, own_f1, area, error)
    count = rows.select(keys).n_unique() if keys else 1
    by_value = rows.group_by(predicate.choice, maintain_order=True).agg(
        f1, true.sum(), (true & given).sum().alias("#hits")
    )
    hits, commonest, mean_f1 = by_value.select(pl.col("#hits").sum(), true.max(), pl.col("#f1").mean()).row(0)
    return Score(count, hits / count, commonest / count, mean_f1, None, error)


def _keys(predicate: Predicate) -> list[str]:
    return [name for name in predicate.arguments if name not in predicate.choice]


def _marked(predicate: Predicate, values: pl.DataFrame) -> pl.DataFrame:
    """The atoms that have a truth, with whether each is true and whether it was given as true."""
    assert predicate.truth is not None
    value, true, keys = pl.col("value"), pl.col("#truth") >= predicate.threshold, _keys(predicate) or pl.lit(0)
    rows = values.join(
        predicate.truth.rename({"value": "#truth"}), on=predicate.arguments, how="left", maintain_order="left"
    )
    given = value >= predicate.threshold
    if predicate.choice:  # naming the right value says that the others are wrong, and a tie is no answer
        rows = rows.filter(true.any().over(keys)).with_columns(pl.col("#truth").fill_null(0))
        best = value >= value.max() - 1e-6
        given = (best & (best.sum() == 1)).over(keys)
    return rows.drop_nulls("#truth").with_columns(**{"#true": true, "#given": given})
