"""One query for each row of a table: its likeliest answer, and what each network says of its inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.jobs.problog.infer import file_names
from topoi.jobs.results import UNLISTED, Result
from topoi.logic.problog.circuit import NEVER
from topoi.logic.problog.query_table import QueryTable
from topoi.logic.problog.weights import Floats, Weights
from topoi.runtime.errors import TopoiError, counted
from topoi.stats.intervals import Estimate, share
from topoi.tables.write import with_ours

_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Predictions:
    """For each example."""

    answers: list[str]
    chances: Floats  # of that answer
    right: NDArray[np.bool_]  # where it has a label
    labels: NDArray[np.object_]


@dataclass(frozen=True, eq=False)
class RowsResult(Result):
    examples: int
    shapes: int  # each compiled once
    scored: int
    accuracy: Estimate | None
    notes: tuple[str, ...]
    provenance: dict[str, Any]

    tables: Mapping[str, pl.DataFrame] = field(metadata=UNLISTED)  # "rows", and one for each network


def predict(weights: Weights, chances: Floats, outputs: Sequence[Floats]) -> Predictions:
    count = weights.examples.count
    answers, labels, best, right = (
        np.full(count, "", object),
        np.full(count, "", object),
        np.zeros(count),
        np.zeros(count, dtype=bool),
    )
    for number, shape in enumerate(weights.examples.shapes):
        roots, step = shape.circuit.roots, max(1, _CELLS_AT_ONCE // shape.circuit.size // 16)
        for rows in np.split(np.arange(len(shape.rows)), range(step, len(shape.rows), step)):
            logs, own = shape.circuit.upward(weights.logs(number, rows, chances, outputs))[roots], shape.rows[rows]
            if (logs[0] < NEVER / 2).any():
                raise TopoiError("The program's evidence is impossible. `topoi infer` without --examples says where.")
            picked, said = logs[1:].argmax(axis=0), shape.said[rows, shape.shares[rows].argmax(axis=1)] - 1
            names, possible = np.array(shape.answers, object), logs[1:].max(axis=0) > NEVER / 2
            answers[own], best[own] = np.where(possible, names[picked], ""), np.exp(logs[1:].max(axis=0) - logs[0])
            right[own], labels[own] = possible & (picked == said), names[said]
    return Predictions(answers.tolist(), best, right, labels)


def run_rows(
    queries: QueryTable,
    weights: Weights,
    chances: Floats,
    outputs: Sequence[Floats],
    provenance: dict[str, Any],
) -> RowsResult:
    found, labelled = predict(weights, chances, outputs), queries.labelled
    ours = pl.DataFrame({"prediction": found.answers, "probability": found.chances.round(6)})[queries.example_of_row]
    tables, cells = [with_ours(queries.table.frame, ours)], pl.Series(weights.cells, dtype=pl.String)
    for (name, net), logs in zip(weights.nets.items(), outputs, strict=True):
        inputs = [cells.gather(each).alias(f"input_{at + 1}") for at, each in enumerate(weights.instances[name].T)]
        values = net.outputs or ("true", "false")
        own = {f"probability_{value}": np.exp(each).round(6) for value, each in zip(values, logs.T, strict=True)}
        tables.append(
            pl.DataFrame(inputs).with_columns(prediction=pl.Series(values).gather(logs.argmax(axis=1)), **own)
        )
    return RowsResult(
        examples=len(labelled),
        shapes=len(weights.examples.shapes),
        scored=int(labelled.sum()),
        accuracy=share(found.right[labelled]) if labelled.any() else None,
        notes=(f"The program has no answer for {counted(found.answers.count(''), 'example')}.",)
        * ("" in found.answers),
        provenance=provenance,
        tables=dict(zip(file_names(["rows", *weights.nets]), tables, strict=True)),
    )
