"""Copies of a text: counts them, settles their labels, and keeps one so that none can cross a fold."""

from dataclasses import dataclass

import polars as pl

from topoi.tables.spelling import text_key

POLICIES = ("majority", "first", "last")


@dataclass(frozen=True)
class Copies:
    """Counts of distinct texts."""

    distinct: int
    duplicated: int  # in more than one row
    conflicting: int  # with more than one label
    leaked: int  # in more than one split
    tied: int  # set aside because no label had a majority


def settle_copies(rows: pl.DataFrame, policy: str) -> tuple[pl.DataFrame, Copies]:
    """Add `status` to rows of `text`, `label` and `split` (an ordered enum). One copy of a text is "used".

    That copy has the winning label and, among those, the latest split, so held-out texts are not trained on.
    """
    text, label = pl.col("text"), pl.col("label")
    usable = text.is_not_null() & label.is_not_null()
    rows = rows.with_row_index("index").with_columns(key=text_key(rows["text"]))
    copies = rows.filter(usable).with_columns(votes=pl.len().over("key", "label"))

    leaders = label.filter(pl.col("votes") == pl.col("votes").max())
    winner = {
        "majority": pl.when(leaders.n_unique() == 1).then(leaders.first()),
        "first": label.first(),
        "last": label.last(),
    }[policy]
    texts = copies.group_by("key").agg(
        winner=winner, rows=pl.len(), labels=label.n_unique(), splits=pl.col("split").n_unique()
    )
    kept = (
        copies.join(texts, on="key")
        .filter(label == pl.col("winner"))
        .sort("split", "index", descending=[True, False])
        .unique("key", keep="first")["index"]
    )
    status = (
        pl.when(text.is_null())
        .then(pl.lit("no text"))
        .when(label.is_null())
        .then(pl.lit("no label"))
        .when(pl.col("winner").is_null())
        .then(pl.lit("tied"))
        .when(label != pl.col("winner"))
        .then(pl.lit("overruled"))
        .when(pl.col("index").is_in(kept.implode()))
        .then(pl.lit("used"))
        .otherwise(pl.lit("copy"))
    )
    settled = rows.join(texts.select("key", "winner"), on="key", how="left", maintain_order="left")
    counts = Copies(
        distinct=texts.height,
        duplicated=int((texts["rows"] > 1).sum()),
        conflicting=int((texts["labels"] > 1).sum()),
        leaked=int((texts["splits"] > 1).sum()),
        tied=texts["winner"].null_count(),
    )
    return settled.with_columns(status=status).drop("index", "winner"), counts
