"""A model's predictions for every row of a table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from topoi.jobs.classify.model import Model
from topoi.models.temperature import probabilities
from topoi.tables import columns
from topoi.tables.read import Table
from topoi.tables.spelling import LABEL_JOINER
from topoi.tables.write import with_ours


@dataclass(frozen=True, eq=False)
class PredictionResult:
    rows: pl.DataFrame  # the user's columns, then prediction and probability_LABEL for each label
    predictions: list[Any]  # None for a row without a text
    probabilities: pl.DataFrame  # a column for each label

    def to_dict(self) -> dict[str, Any]:
        pairs = zip(self.predictions, self.probabilities.to_dicts(), strict=True)
        return {
            "rows": [{"prediction": guess, "probabilities": None if guess is None else each} for guess, each in pairs]
        }


def predict_table(model: Model, table: Table, text: str | None) -> PredictionResult:
    """Without `text`, the column is the one trained on if the table has it, and otherwise the obvious one."""
    trained_on = model.training.get("provenance", {}).get("options", {}).get("text", "")
    if text is None and trained_on.casefold() in map(str.casefold, table.frame.columns):
        text = trained_on
    texts = columns.texts(table, columns.text_column(table, text))
    distinct = texts.drop_nulls().unique(maintain_order=True)
    logits, names = model.logits(distinct.to_list()), np.array([str(label) for label in model.labels])
    ours = pl.DataFrame(
        {
            "text": distinct,
            "prediction": [
                LABEL_JOINER.join(names[chosen]) if model.multilabel else model.labels[chosen.argmax()]
                for chosen in model.decide(logits)
            ],
            **dict(
                zip((f"probability_{name}" for name in names), probabilities(logits, model.multilabel).T, strict=True)
            ),
        }
    )
    ours = texts.to_frame("text").join(ours, on="text", how="left", maintain_order="left").drop("text")
    by_label = ours.drop("prediction").rename(lambda name: name.removeprefix("probability_"))
    return PredictionResult(with_ours(table.frame, ours), ours["prediction"].to_list(), by_label)
