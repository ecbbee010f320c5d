"""Learning a ProbLog program from a table of examples, and answering for one."""

import hashlib
from collections.abc import Mapping, Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import polars as pl

from topoi.api.calls import Call
from topoi.api.outputs import Reported, noted, saved
from topoi.api.problog import inputs, origin
from topoi.api.taught import Taught, training
from topoi.jobs.problog.answering import compiling
from topoi.jobs.problog.learn import FitResult, run_fit
from topoi.jobs.problog.model import Learned
from topoi.jobs.problog.predict import RowsResult, run_rows
from topoi.logic.problog.interpretations import evidence_table, interpretations
from topoi.logic.problog.queries import Queries
from topoi.logic.problog.query_table import QueryTable
from topoi.logic.problog.shapes import Examples
from topoi.logic.problog.source import Source
from topoi.logic.problog.weights import Weights
from topoi.report import problog as report
from topoi.runtime.errors import TopoiError
from topoi.tables.read import Table, paths_among, read_table

_SMALLER = "Use smaller examples, or a simpler program."


@dataclass(frozen=True, eq=False, repr=False)
class Rows(Reported, RowsResult):
    job: ClassVar[str] = "inference"

    def _tables(self) -> Mapping[str, Any]:
        return self.tables

    def to_html(self) -> str:
        return report.render_rows(self)

    def __repr__(self) -> str:
        return str(report.summarise_rows(self))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Taught, FitResult):
    def _texts(self) -> dict[str, str]:
        return super()._texts() | ({"learned.pl": self.program} if self.chances else {})

    def to_html(self) -> str:
        return report.render_fit(self)

    def __repr__(self) -> str:
        return str(report.summarise_fit(self))


def infer_rows(call: Call, source: Source, learned: Learned) -> Rows:
    if len(call.query) != 1 or call.samples:
        raise TopoiError(
            '--examples goes with one --query, such as "sum(input(Left), input(Right), Sum)", and no --samples.'
        )
    queries, examples = _queries(call, source)
    weights, record = Weights(source.declared, examples), origin(source, learned.folder, call, call.options("group"))
    result = run_rows(queries, weights, *learned.values(source.declared, weights), record)
    return saved(noted(Rows(**vars(result), inputs=inputs(source, call))), call.out, call.format)


def learn_from_examples(call: Call, source: Source) -> Fit:
    if call.examples is None or call.query[1:] or call.mode or (call.group and not call.query):
        raise TopoiError(
            "A ProbLog program learns from --examples, with at most one --query, and --group only beside that."
        )
    folds = 1 if call.folds is None else call.folds
    if call.query:
        queries, examples = _queries(call, source)
        folds *= queries.stated
    else:
        own = [each for each in paths_among(call.examples) if each.suffix.lower() in (".pl", ".ev")]
        table = _noted(call, source, evidence_table(own[0], source) if own else _table(call.examples)[0])
        with compiling(source, _SMALLER), source.errors(grounding=False):
            examples = interpretations(table, source, call.time_limit)
    record = origin(source, None, call, call.options("group", "folds", "epochs", "batch_size", "learning_rate"))
    with training(call, inputs(source, call), record) as how:
        result = run_fit(source, examples, how, folds, call.seed, record)
        return saved(noted(Fit(**vars(result), inputs=inputs(source, call))), call.out, call.format)


def _queries(call: Call, source: Source) -> tuple[QueryTable, Examples]:
    table, names, tensors = _table(call.examples)
    queries = QueryTable(source.term(call.query[0], "--query"), _noted(call, source, table), call.group)
    with compiling(source, _SMALLER), source.errors(grounding=False):
        return queries, Queries(source, queries, call.time_limit).examples(names, tensors)


def _noted(call: Call, source: Source, table: Table) -> Table:
    source.files[(*paths_among(call.examples), Path(table.name))[0]] = table.sha256
    return table


def _table(examples: Any) -> tuple[Table, list[str], Any]:
    """A mapping's columns of tensors are stacked into one, and the table has their rows' numbers there."""
    if not isinstance(examples, Mapping):
        return read_table(examples, "examples"), [], None
    deep = [name for name, each in examples.items() if getattr(each, "ndim", 1) > 1]
    if (
        not all(isinstance(each, Sized) for each in examples.values())
        or len({len(each) for each in examples.values()}) != 1
        or len({tuple(examples[each].shape) for each in deep}) > 1
    ):
        raise TopoiError("The columns of `examples` must be of one length, and its tensors of one shape.")
    columns = {
        name: np.arange(len(each)) + len(each) * deep.index(name)
        if name in deep
        else each.tolist()
        if hasattr(each, "tolist")
        else each
        for name, each in examples.items()
    }
    table = read_table(pl.DataFrame(columns, strict=False), "examples")
    if not deep:
        return table, [], None
    import torch

    tensors = torch.cat([torch.as_tensor(examples[each]).detach() for each in deep])
    tensors = tensors.float() if tensors.dtype == torch.float64 else tensors
    digest = hashlib.sha256(table.sha256.encode() + tensors.cpu().flatten().view(torch.uint8).numpy().tobytes())
    return Table(table.frame, table.name, digest.hexdigest()), deep, tensors
