"""The protocol of Bauer et al. (2023), sections 5.1, 5.2 and 6.4, with real fine-tuning."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from topoi.concepts.augment import CONCEPTS_A_ROW
from topoi.concepts.retrieval import Retriever
from topoi.jobs.audit.retraining import Accuracy, Retrainer, can_leave_out
from topoi.jobs.classify.scores import right
from topoi.jobs.classify.task import Task
from topoi.jobs.classify.tuning import TunedLearner
from topoi.models.ridge import Array, Rows
from topoi.runtime.errors import TopoiError

TOP_CLUSTERS = 5


def run_protocol(
    task: Task, retriever: Retriever, learner: TunedLearner, clusters: int, seeds: Sequence[int]
) -> dict[str, Any]:
    rng = np.random.default_rng(seeds[0])
    given = {"valid": bool(len(task.valid)), "test": bool(len(task.test))}
    for split in ("test", "valid"):  # what is missing is held out of the training rows
        if not given[split]:
            rest, held = task.folds(rng)[-1]
            task = replace(task, train=rest, **{split: held})  # type: ignore[arg-type]
    folds = task.folds(rng)

    retrieved = retriever.top_events([task.texts[row] for row in task.train], CONCEPTS_A_ROW, "paper")
    uses = np.bincount(retrieved.table["concept"], minlength=len(retrieved.concepts))
    events = [retrieved.concepts[event].name for event in np.argsort(-uses, kind="stable")[:clusters]]
    if not events:
        raise TopoiError("No text shares a word with an event, so the paper's protocol has nothing to cluster by.")
    retrainer = Retrainer(task, learner, seeds, extra=events)
    learner.expect(1 + len(folds) + len(seeds) * (3 + 2 * TOP_CLUSTERS))

    members = dict(zip(events, _cluster(retrainer, len(events)), strict=True))
    scores = _cross_validate(retrainer, folds, members)
    ranked = sorted(scores, key=lambda event: (-scores[event], -len(members[event])))
    chosen = [event for event in ranked if can_leave_out(members[event], task.train, task.valid)][:TOP_CLUSTERS]
    table = retrainer.leave_out({event: members[event] for event in chosen}, task.train, task.valid)

    # Section 6.4 removes the rows whose top retrieved event is a mislabelled one, not the event's cluster.
    mislabelled = [
        line.concept for line in table["leave_out"] if line.without.mean > max(line.full.mean, line.random.mean)
    ]
    top = retrieved.table.unique("row", keep="first", maintain_order=True)
    removed = [task.train[row] for row, event, _ in top.rows() if retrieved.concepts[event].name in mislabelled]
    kept = np.setdiff1d(task.train, removed)
    hits = retrainer.hits(
        [[rows] * len(seeds) for rows in (task.train, kept)[: 1 + bool(removed and len(kept))]], task.test
    )
    return {
        **table,
        "rows": {"train": len(task.train), "valid": len(task.valid), "test": len(task.test)},
        "held_out_of_data": [split for split, present in given.items() if not present],
        "clusters": [
            {
                "concept": event,
                "training_rows": int(np.isin(members[event], task.train).sum()),
                "accuracy": scores[event],
            }
            for event in ranked
        ],
        "cleaning": {
            "events": mislabelled,
            "removed": len(removed),
            "before": Accuracy.of(hits[0]),
            "after": Accuracy.of(hits[-1]),
        },
    }


def _cluster(retrainer: Retrainer, events: int) -> list[Rows]:
    """Each event's training and validation rows: those nearest to it in the fine-tuned space, by cosine."""
    task = retrainer.task
    rows = np.concatenate([task.train, task.valid])
    scored = np.concatenate([rows, len(task.texts) + np.arange(events)])
    vectors = retrainer.outputs([(task.train, scored, retrainer.seeds[0])], states=True)[0][:, task.targets.shape[1] :]
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = (vectors[: len(rows)] @ vectors[len(rows) :].T).argmax(axis=1)
    return [rows[nearest == event] for event in range(events)]


def _cross_validate(retrainer: Retrainer, folds: list[tuple[Rows, Rows]], members: dict[str, Rows]) -> dict[str, float]:
    """Each cluster's accuracy, averaged over the folds of the training rows that hold some of it."""
    outputs = retrainer.outputs([(*fold, retrainer.seeds[0]) for fold in folds])
    hits: list[Array] = [
        right(logits, retrainer.task, held) * 1.0 for logits, (_, held) in zip(outputs, folds, strict=True)
    ]
    scores = {}
    for event, rows in members.items():
        parts = [each[np.isin(held, rows)] for each, (_, held) in zip(hits, folds, strict=True)]
        if means := [part.mean() for part in parts if len(part)]:
            scores[event] = float(np.mean(means))
    return scores
