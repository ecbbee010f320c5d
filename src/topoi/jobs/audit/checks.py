"""The data checks' counts, and the notes that a reader needs before trusting the rest."""

import polars as pl

from topoi.jobs.audit.evidence import MIN_GROUPS, MIN_ROWS
from topoi.jobs.audit.result import Checks, Score
from topoi.jobs.audit.suspicion import LEAST_TRUSTED
from topoi.runtime.errors import counted, listed
from topoi.tables.dataset import Dataset

_IMBALANCED = 3
_AUTHOR_LIKE = r"^(?i)(author|user|speaker|thread|participant|respondent|interview)(_?(id|name))?$"


def run_checks(dataset: Dataset, in_tested_concepts: int) -> Checks:
    used = dataset.used
    labels = dict(used.filter(pl.col("split") != "test")["label"].value_counts().sort("label").rows())
    splits = used.group_by("group").agg(pl.col("split").n_unique())["split"]
    grouped = "group" in dataset.columns
    return Checks(
        rows={split: table.frame.height for split, table in dataset.tables.items()},
        used={split: int((used["split"] == split).sum()) for split in dataset.tables},
        no_text=int((dataset.rows["status"] == "no text").sum()),
        no_label=int((dataset.rows["status"] == "no label").sum()),
        **vars(dataset.copies),
        labels=labels,
        imbalance=max(labels.values()) / min(labels.values()),
        groups=len(splits) if grouped else None,
        groups_leaked=int((splits > 1).sum()) if grouped else None,
        in_tested_concepts=in_tested_concepts,
    )


def cautions(dataset: Dataset, checks: Checks, model: Score, duplicates: str) -> list[str]:
    notes = []
    if checks.conflicting:
        rule = f"the {duplicates} copy's label is used"
        if duplicates == "majority":
            rule = f"the majority's is used, and {counted(checks.tied, 'tie')} set aside"
        notes.append(f"Conflicting labels on {counted(checks.conflicting, 'text')}: {rule}.")
    if checks.leaked:
        notes.append(f"{counted(checks.leaked, 'text')} in more than one split: each is kept in one only.")
    if checks.groups_leaked:
        notes.append(
            f"{counted(checks.groups_leaked, 'group')} in more than one split: "
            "held-out accuracy may be higher than it would be on new groups."
        )
    if checks.imbalance >= _IMBALANCED:
        rarest = min(checks.labels, key=checks.labels.__getitem__)
        notes.append(
            f'The labels are imbalanced, {checks.imbalance:.0f} to 1 ("{rarest}" has '
            f"{counted(checks.labels[rarest], 'text')}): read accuracy beside the baseline."
        )
    if model.accuracy.low <= model.majority_baseline:
        notes.append("The model is not clearly more accurate than always guessing the most common label.")
    if 0 < checks.used.get("valid", 0) < LEAST_TRUSTED:
        notes.append(f"--valid has under {LEAST_TRUSTED} texts, too few to judge the other labels by.")
    if not checks.in_tested_concepts:
        groups = f" from {MIN_GROUPS} groups" if checks.groups else ""
        notes.append(
            f"No event fits {MIN_ROWS} texts{groups}, so none was tested. More rows or another --knowledge "
            "may help, or a multilingual --encoder if the texts are not in English."
        )
    if authors := [] if checks.groups else _author_columns(dataset):
        notes.append(
            f"Rows were treated as independent, but values repeat in column {listed(authors)}. "
            "If its rows are alike, findings may be false: pass it as --group."
        )
    return notes


def _author_columns(dataset: Dataset) -> list[str]:
    columns = dataset.tables["train"].frame.select(pl.col(_AUTHOR_LIKE))
    return [each.name for each in columns if each.name not in dataset.columns.values() and each.is_duplicated().any()]
