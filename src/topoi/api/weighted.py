"""Checking, solving and explaining .topoi, PSL and Alchemy programs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import polars as pl

from topoi.api.calls import Call
from topoi.api.outputs import Reported, input_files, noted, report_targets, saved
from topoi.api.programs import opened, origin
from topoi.jobs.rules.check import CheckResult, run_check
from topoi.jobs.rules.explain import ExplanationResult, run_explanation
from topoi.jobs.rules.infer import InferenceResult, run_inference
from topoi.jobs.rules.model import Model
from topoi.jobs.rules.solving import Settings
from topoi.logic.program import Program
from topoi.report.explanation import describe_explanation
from topoi.report.rules import describe_check, render_inference, summarise_inference
from topoi.runtime.cluster import Cluster


@dataclass(frozen=True, eq=False, repr=False)
class Check(CheckResult):
    def __repr__(self) -> str:
        return describe_check(self)


@dataclass(frozen=True, eq=False, repr=False)
class Inference(Reported, InferenceResult):
    """A program's answer. It prints as a summary, and shows its report in a notebook."""

    job: ClassVar[str] = "inference"

    def to_dict(self) -> dict[str, Any]:
        return {"atoms": self.atoms, **self._record()}

    def _record(self) -> dict[str, Any]:
        return super().to_dict()

    def _tables(self) -> Mapping[str, pl.DataFrame]:
        return self.tables

    def to_html(self) -> str:
        return render_inference(self)

    def __repr__(self) -> str:
        return str(summarise_inference(self))


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(ExplanationResult):
    def __repr__(self) -> str:
        return describe_explanation(self)


def check(call: Call) -> Check:
    with opened(call) as (program, _):
        return noted(Check(**vars(run_check(program))))


def infer(call: Call) -> Inference:
    with opened(call) as (program, model):
        settings = _settings(call, program, model)
        inputs = (*(path.resolve() for path in program.files), *input_files(model and model.folder))
        if call.out is not None:
            shown = [name for name, each in program.predicates.items() if each.is_open and each.shown]
            report_targets(call.out, Inference.job, shown, call.format, inputs)
        record = origin(program, model, {"mode": settings.mode, "time_limit": settings.seconds}, settings.seed)
        result = noted(Inference(**vars(run_inference(program, model, settings, record)), inputs=inputs))
    return saved(result, call.out, call.format)


def explain(call: Call, atom: str) -> Explanation:
    with opened(call) as (program, model):
        return noted(Explanation(**vars(run_explanation(program, model, atom, _settings(call, program, model)))))


def _settings(call: Call, program: Program, model: Model | None) -> Settings:
    mode = call.mode or (program.mode if model is None else model.saved["mode"])
    return Settings(mode, call.time_limit, call.seed, None if call.cluster is None else Cluster(call.cluster, "cpu"))
