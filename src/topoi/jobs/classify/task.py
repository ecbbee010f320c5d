"""A classification task as arrays, and the rows on which choices are made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topoi.models.ridge import Array, Rows
from topoi.stats.folds import assign_folds
from topoi.tables.dataset import Dataset

_FOLDS = 5
_FEW_ROWS = 10_000  # above this, one fold is enough to choose on


@dataclass(frozen=True)
class Task:
    texts: Sequence[str]
    targets: Array  # (texts, labels) of 0 and 1
    multilabel: bool
    groups: NDArray[np.intp]
    train: Rows
    valid: Rows
    test: Rows

    @classmethod
    def of(cls, dataset: Dataset) -> "Task":
        used = dataset.used
        targets = np.column_stack([dataset.label_sets(used).list.contains(label) for label in dataset.labels])
        splits = (np.flatnonzero(used["split"] == split) for split in ("train", "valid", "test"))
        return cls(
            used["text"].to_list(),
            targets.astype(np.float64),
            dataset.multilabel,
            dataset.group_numbers(used),
            *splits,
        )

    @property
    def never_empty(self) -> bool:
        """Whether every training row has a label, so that a prediction should have one too."""
        return bool(self.targets[self.train].any(axis=1).all())

    def folds(self, rng: np.random.Generator) -> list[tuple[Rows, Rows]]:
        """Of the training rows, by group: pairs of rows to train on and rows held out."""
        folds = assign_folds(self.groups[self.train], np.zeros(len(self.train), dtype=bool), _FOLDS, rng)
        return [(self.train[folds != fold], self.train[folds == fold]) for fold in np.unique(folds)]

    def choosing_splits(self, cross_validate: bool, rng: np.random.Generator) -> list[tuple[Rows, Rows]]:
        """Pairs of rows to train on and rows to choose on: the validation rows if given, or else folds."""
        if len(self.valid):
            return [(self.train, self.valid)]
        return self.folds(rng)[0 if cross_validate and len(self.train) <= _FEW_ROWS else -1 :]
