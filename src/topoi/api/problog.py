"""The commands for ProbLog programs. What a small program does not need is imported only where it is used."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from topoi.api.calls import Call, model_folder
from topoi.api.outputs import Reported, noted, saved
from topoi.jobs.problog.check import SizeResult, run_size
from topoi.jobs.problog.explain import ProofsResult, run_proofs
from topoi.jobs.problog.infer import AnswersResult, run_answers
from topoi.jobs.problog.model import Learned
from topoi.jobs.provenance import file_records, versions
from topoi.logic.problog.source import Source
from topoi.report import problog as report
from topoi.runtime.errors import TopoiError, listed


@dataclass(frozen=True, eq=False, repr=False)
class Size(SizeResult):
    def __repr__(self) -> str:
        return report.describe_size(self)


@dataclass(frozen=True, eq=False, repr=False)
class Answers(Reported, AnswersResult):
    job: ClassVar[str] = "inference"

    def _tables(self) -> Mapping[str, Any]:
        return self.tables

    def to_html(self) -> str:
        return report.render_answers(self)

    def __repr__(self) -> str:
        return str(report.summarise_answers(self))


@dataclass(frozen=True, eq=False, repr=False)
class Proofs(ProofsResult):
    def __repr__(self) -> str:
        return report.describe_proofs(self)


def check(call: Call) -> Size:
    return Size(**vars(run_size(open_source(call), call.query)))


def infer(call: Call) -> Any:
    if call.mode == "soft" or (call.mode == "map" and (call.samples or call.examples is not None)):
        raise TopoiError("A ProbLog program takes --mode marginal, or map without --samples and --examples.")
    source, mode = open_source(call), call.mode or "marginal"
    with _learned(call) as learned:
        if call.examples is not None:
            from topoi.api.problog_examples import infer_rows

            return infer_rows(call, source, learned)
        record = origin(source, learned.folder, call, {"mode": mode, "samples": call.samples})
        result = run_answers(source, call.query, learned, mode, call.samples, call.time_limit, call.seed, record)
    return saved(noted(Answers(**vars(result), inputs=inputs(source, call))), call.out, call.format)


def explain(call: Call, atom: str) -> Proofs:
    with _learned(call) as learned:
        return Proofs(**vars(run_proofs(open_source(call), atom, learned, call.time_limit)))


def learn(call: Call) -> Any:
    from topoi.api.problog_examples import learn_from_examples

    return learn_from_examples(call, open_source(call))


def open_source(call: Call) -> Source:
    source = _with_facts(call) if call.facts else Source(call.program, (), call.time_limit)
    if unknown := call.networks.keys() - {getattr(each, "net", "") for each in source.declared}:
        raise TopoiError(f"{source.name} has no nn(...) named {listed(sorted(unknown))}.")
    return source


def _with_facts(call: Call) -> Source:
    from topoi.logic.problog.facts import table_facts
    from topoi.tables.read import paths_among, read_table

    tables = {name: read_table(each, name) for name, each in call.facts.items()}
    source = Source(call.program, table_facts(tables), call.time_limit)
    source.files |= {(*paths_among(call.facts[name]), Path(name))[0]: each.sha256 for name, each in tables.items()}
    return source


def inputs(source: Source, call: Call) -> tuple[Path, ...]:
    model = call.model.rglob("*") if isinstance(call.model, Path) else ()
    return tuple(each.resolve() for each in (*source.files, *model))


def origin(source: Source, model: Path | None, call: Call, options: dict[str, Any]) -> dict[str, Any]:
    return {
        "versions": versions("topoi", "problog", "oxidd", "numpy"),
        "options": options | {"query": " ".join(call.query)},
        "seed": call.seed,
        "inputs": file_records(source.files, model),
    }


@contextmanager
def _learned(call: Call) -> Iterator[Learned]:
    with nullcontext() if call.model is None else model_folder(call.model) as folder:
        yield Learned(folder, {**getattr(call.model, "networks", {}), **call.networks}, call.device)
