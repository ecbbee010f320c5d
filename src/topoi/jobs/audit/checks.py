"""The data checks' counts, and the notes that a reader needs before trusting the rest."""

from collections.abc import Mapping, Sequence

import polars as pl

from topoi.jobs.audit.evidence import MIN_ROWS
from topoi.jobs.audit.result import Checks, ConceptFigures, Score
from topoi.runtime.errors import counted, listed
from topoi.tables.dataset import MIN_GROUPS, Dataset
from topoi.tables.notes import count_shared_groups

_IMBALANCED = 3
_DOMINANT = 1 / 3  # of the texts, in one group or one concept
_AUTHOR_LIKE = r"^(?i)(author|user|speaker|thread|participant|respondent|interview)(_?(id|name))?$"


def run_checks(dataset: Dataset, in_tested_concepts: int) -> Checks:
    used = dataset.used
    counts = dict(used.filter(pl.col("split") != "test")["label"].value_counts().rows())
    labels = {label: counts[label] for label in dataset.labels if label in counts}
    grouped = "group" in dataset.columns
    return Checks(
        rows={split: table.frame.height for split, table in dataset.tables.items()},
        used={split: int((used["split"] == split).sum()) for split in dataset.tables},
        no_text=int((dataset.rows["status"] == "no text").sum()),
        no_label=int((dataset.rows["status"] == "no label").sum()),
        **vars(dataset.copies),
        labels=labels,
        imbalance=max(labels.values()) / min(labels.values()),
        groups=used["group"].n_unique() if grouped else None,
        groups_leaked=count_shared_groups(used) if grouped else None,
        in_tested_concepts=in_tested_concepts,
    )


def cautions(
    dataset: Dataset, checks: Checks, model: Mapping[str, Score], concepts: Sequence[ConceptFigures]
) -> list[str]:
    return [*_on_groups(dataset, checks), *_on_sizes(checks, model, concepts)]


def _on_groups(dataset: Dataset, checks: Checks) -> list[str]:
    if not checks.groups:
        columns = dataset.tables["train"].frame.select(pl.col(_AUTHOR_LIKE))
        authors = [
            each.name for each in columns if each.name not in dataset.columns.values() and each.is_duplicated().any()
        ]
        return [
            f"Rows were treated as independent, but values repeat in column {listed(authors)}. "
            "If its rows are alike, findings may be false: pass it as --group."
        ] * bool(authors)
    notes = []
    largest = max(dataset.used["group"].unique_counts()) / dataset.used.height
    if largest > _DOMINANT:
        notes.append(
            f"One group has {largest:.0%} of the texts. It counts as one witness and drowns out the others, so even "
            "large effects may not pass. Consider auditing a sample of its rows."
        )
    return notes


def _on_sizes(checks: Checks, model: Mapping[str, Score], concepts: Sequence[ConceptFigures]) -> list[str]:
    notes = []
    if checks.imbalance >= _IMBALANCED:
        rarest = min(checks.labels, key=checks.labels.__getitem__)
        notes.append(
            f'The labels are imbalanced, {checks.imbalance:.0f} to 1 ("{rarest}" has '
            f"{counted(checks.labels[rarest], 'text')}): read accuracy beside the baseline."
        )
    if not model["cross_validation"].beats_baseline:
        notes.append("The model is not clearly more accurate than always guessing the most common label.")
    if not checks.in_tested_concepts:
        groups = f" from {MIN_GROUPS} groups" if checks.groups else ""
        notes.append(
            f"No event fits {MIN_ROWS} texts{groups}, so none was tested. More rows or another --knowledge "
            "may help, or a multilingual --encoder if the texts are not in English."
        )
    for concept in concepts:
        if (part := concept.size / sum(checks.labels.values())) > _DOMINANT:
            notes.append(
                f'"{concept.concept}" is nearest to {part:.0%} of the texts. Read it as their general topic, not as '
                "what its name says. A --knowledge table of events from your field would split it."
            )
    return notes
