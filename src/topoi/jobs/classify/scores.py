"""A classifier's scores, and the gain of one over another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from topoi.jobs.classify.task import Task
from topoi.models.ridge import Array, Rows
from topoi.models.temperature import log_loss
from topoi.stats.intervals import mean_test, paired_change, share


def decide(logits: Array, multilabel: bool, never_empty: bool) -> NDArray[np.bool_]:
    """For each row, the labels predicted."""
    best = np.eye(logits.shape[1], dtype=bool)[logits.argmax(axis=1)]
    return (logits > 0) | (best & never_empty) if multilabel else best


def right(logits: Array, task: Task, rows: Rows) -> NDArray[np.bool_]:
    """With several labels a row, all must be right."""
    return (decide(logits, task.multilabel, task.never_empty) == task.targets[rows]).all(axis=1)


def baseline(targets: Array) -> float:
    """The accuracy of always giving the most common answer."""
    return float(np.unique(targets, axis=0, return_counts=True)[1].max() / len(targets))


def score(logits: Array, task: Task, rows: Rows) -> dict[str, Any]:
    guesses, targets = decide(logits, task.multilabel, task.never_empty), task.targets[rows]
    hits, claims = (guesses * targets).sum(axis=0), (guesses + targets).sum(axis=0)
    return {
        "rows": len(targets),
        "accuracy": vars(share(right(logits, task, rows), task.groups[rows])),
        "majority_baseline": baseline(targets),
        "macro_f1": float((2 * hits[claims > 0] / claims[claims > 0]).sum() / max((claims > 0).sum(), 1)),
        "micro_f1": float(2 * hits.sum() / max(claims.sum(), 1)),
        "log_loss": log_loss(logits, targets, task.multilabel),
    }


def gain(plain: NDArray[np.bool_], augmented: NDArray[np.bool_], groups: NDArray[np.intp]) -> dict[str, Any]:
    """From who was right, (seeds, rows). Each interval covers one source of chance, and neither covers both."""
    by_seed = augmented.mean(axis=1) - plain.mean(axis=1)
    return {
        "seeds": len(by_seed),
        "accuracy_without": float(plain.mean()),
        "accuracy_with": float(augmented.mean()),
        "over_seeds": vars(mean_test(by_seed, np.arange(len(by_seed)))[0]) if len(by_seed) > 1 else None,
        "over_rows": vars(paired_change(plain.mean(axis=0), augmented.mean(axis=0), groups)),
    }
