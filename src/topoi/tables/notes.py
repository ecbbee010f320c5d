"""What a user should know about a data set before trusting anything computed from it."""

from collections.abc import Collection

import polars as pl

from topoi.runtime.errors import counted, listed
from topoi.tables.columns import repeating_authors
from topoi.tables.duplicates import Copies
from topoi.tables.read import Table

_FEW_HELD_OUT = 100


def on_gaps(rows: pl.DataFrame, tables: dict[str, Table], names: dict[str, str]) -> list[str]:
    notes = []
    for split, table in tables.items():
        for role, column in names.items():
            empty = rows.filter(pl.col("split") == split, pl.col(role).is_null())["row"]
            if len(empty):
                fate = "count as one group" if role == "group" else "are not used, but keep their place"
                notes.append(
                    f'{table.name}: column "{column}" is empty in {counted(len(empty), "row")} '
                    f"({listed(empty, most=5)}). Such rows {fate}."
                )
    return notes


def on_copies(rows: pl.DataFrame, copies: Copies, duplicates: str) -> list[str]:
    notes = []
    if copies.conflicting:
        rule = f"the {duplicates} copy's label is used"
        if duplicates == "majority":
            rule = f"the majority's is used, and {counted(copies.tied, 'tie')} set aside"
        notes.append(f"Conflicting labels on {counted(copies.conflicting, 'text')}: {rule}.")
    if copies.leaked:
        notes.append(f"{counted(copies.leaked, 'text')} in more than one split: each is kept in one only.")
    held = rows.filter(pl.col("split") != "train", pl.col("status").is_in(["tied", "overruled"]))
    if duplicates == "majority" and (lost := held["key"].n_unique()):
        notes.append(
            f"In --valid or --test, rows of {counted(lost, 'text')} were tied or outvoted and are not scored, "
            "which may flatter the model. With --duplicates last, their labels stand."
        )
    return notes


def on_splits(used: pl.DataFrame) -> list[str]:
    notes = [
        f"--{split} has only {counted(count, 'text')}, so what rests on it is rough."
        for split, count in used["split"].value_counts().sort("split").rows()
        if split != "train" and count < _FEW_HELD_OUT
    ]
    if shared := count_shared_groups(used.drop_nulls("group")):
        notes.append(
            f"{counted(shared, 'group')} in more than one split: "
            "held-out accuracy may be higher than it would be on new groups."
        )
    return notes


def on_ungrouped(table: Table, in_use: Collection[str]) -> list[str]:
    authors = repeating_authors(table, in_use)
    return [
        f"Rows were treated as independent, but values repeat in column {listed(authors)}. "
        "If its rows are alike, findings may be false: pass it as --group."
    ] * bool(authors)


def count_shared_groups(used: pl.DataFrame) -> int:
    return int((used.group_by("group").agg(pl.col("split").n_unique())["split"] > 1).sum())
