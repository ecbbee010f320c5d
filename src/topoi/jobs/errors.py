"""Where any model's predictions go wrong, by the concepts of any coding."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from topoi.analysis.errors import Contrast, ErrorRate, contrast_errors, error_rates
from topoi.jobs.by import By, ByColumn
from topoi.jobs.results import Result
from topoi.runtime.errors import TopoiError, counted
from topoi.stats.intervals import Estimate, share
from topoi.tables import columns
from topoi.tables.labelsets import check_predictions, labels_and_predictions
from topoi.tables.notes import on_ungrouped
from topoi.tables.read import Table
from topoi.tables.spelling import LABEL_JOINER, label_key, text_key
from topoi.tables.write import with_ours

NOTHING = "(none)"


@dataclass(frozen=True)
class ConceptErrors(ErrorRate):
    contrast: Contrast | None  # None with too few rows for a test
    commonest: dict[str, Any] | None  # its most frequent mistake: label, prediction and count


@dataclass(frozen=True, eq=False)
class ErrorsResult(Result):
    scored: int
    error_rate: Estimate
    concepts: tuple[ConceptErrors, ...]  # the highest error rate first
    notes: tuple[str, ...]
    provenance: dict[str, Any]

    rows: pl.DataFrame  # every input row: the user's columns, then concept and wrong
    evidence: pl.DataFrame  # the scored rows: row, text, label, prediction, wrong, concepts


def analyse_errors(
    table: Table,
    names: dict[str, str],
    multilabel: bool,
    by: By,
    provenance: dict[str, Any],
) -> ErrorsResult:
    """`names` has the columns of "label" and "prediction", and perhaps of "text" and "group"."""
    rows = _compare(table, names, multilabel)
    usable = rows.drop_nulls(["label", *["text"] * (not isinstance(by, ByColumn))])
    scored = usable.filter(~pl.col("example"))
    if scored.is_empty():
        raise TopoiError(f'{table.name}: no row has a text and a label in "{names["label"]}", and is not an example.')
    where = f'{table.name}: column "{names["prediction"]}"'
    notes = check_predictions(scored["labels"], scored["guesses"], where, names["label"])
    coding = by.coding((scored["row"] - 1).to_list(), scored["text"].to_list(), scored.height)
    wrong, groups = scored["wrong"].to_numpy(), scored["unit"].rank("dense").to_numpy().astype(np.intp)

    contrasts = contrast_errors(wrong, groups, coding, np.random.default_rng(provenance["seed"]))
    members = {concept.name: each for concept, each in zip(coding.concepts, coding.members(), strict=True)}
    concepts = [
        ConceptErrors(
            **vars(each), contrast=contrasts.get(each.concept), commonest=_commonest(scored[members[each.concept]])
        )
        for each in error_rates(wrong, groups, coding)
    ]
    notes += [] if "group" in names else on_ungrouped(table, names.values())
    if skipped := rows.height - usable.height:
        notes.append(f"{counted(skipped, 'row')} without a text or a label: not scored.")
    if taught := usable.height - scored.height:
        notes.append(f"{counted(taught, 'row')} that the model had as examples: not scored.")
    if silent := scored.filter("wrong", prediction=NOTHING).height:
        notes.append(f"{counted(silent, 'row')} with a label but no prediction: counted wrong.")

    scored = scored.with_columns(
        concept=coding.joined(scored.height), concepts=coding.by_row(scored.height)["concepts"]
    )
    ours = rows.select("row").join(scored, on="row", how="left", maintain_order="left").select("concept", "wrong")
    return ErrorsResult(
        scored=scored.height,
        error_rate=share(wrong, groups),
        concepts=tuple(sorted(concepts, key=lambda each: (-each.rate.value, -each.size, each.concept))),
        notes=tuple(notes),
        provenance=provenance,
        rows=with_ours(table.frame, ours),
        evidence=scored.select("row", "text", "label", "prediction", "wrong", "concepts"),
    )


def _compare(table: Table, names: dict[str, str], multilabel: bool) -> pl.DataFrame:
    """The rows of one `unit` are not independent: a group's, or else the copies of a text."""
    height, cells = table.frame.height, [columns.cells(table, names[role]) for role in ("label", "prediction")]
    labels, guesses = labels_and_predictions(cells[0], cells[1], multilabel)

    texts = columns.texts(table, names["text"]) if "text" in names else pl.Series([None] * height, dtype=pl.String)
    units = pl.coalesce(text_key(texts), pl.format("\n{}", pl.int_range(height)))
    if "group" in names:
        units = pl.lit(label_key(columns.cells(table, names["group"])).fill_null(""))
    rows = pl.DataFrame({"text": texts, "labels": labels, "guesses": guesses.fill_null([])})
    return rows.with_row_index("row", offset=1).with_columns(
        unit=units,
        wrong=pl.col("labels") != pl.col("guesses"),
        label=pl.col("labels").list.join(LABEL_JOINER).replace("", NOTHING),
        prediction=pl.col("guesses").list.join(LABEL_JOINER).replace("", NOTHING),
        example=columns.examples(table, names["prediction"]),
    )


def _commonest(rows: pl.DataFrame) -> dict[str, Any] | None:
    mistakes = Counter(rows.filter("wrong").select("label", "prediction").rows()).most_common(1)
    return next(({"label": label, "prediction": guess, "count": count} for (label, guess), count in mistakes), None)
