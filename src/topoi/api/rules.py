"""`topoi.check`, `topoi.infer` and `topoi.explain`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar

import polars as pl

from topoi.api.arguments import PathLike
from topoi.api.outputs import Reported, input_files, noted, report_targets, saved
from topoi.api.programs import Facts, Functions, Modules, Paths, check_mode, opened, origin, supplies
from topoi.jobs.rules.check import CheckResult, run_check
from topoi.jobs.rules.explain import ExplanationResult, run_explanation
from topoi.jobs.rules.infer import InferenceResult, run_inference
from topoi.jobs.rules.model import Model
from topoi.jobs.rules.solving import Settings
from topoi.logic.program import Program
from topoi.report.explanation import describe_explanation
from topoi.report.rules import describe_check, render_inference, summarise_inference
from topoi.runtime import defaults
from topoi.runtime.cluster import Cluster
from topoi.runtime.errors import TopoiError

if TYPE_CHECKING:
    from topoi.api.learning import Learning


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


def check(
    program: PathLike,
    *,
    facts: Facts = None,
    functions: Functions = None,
    evidence: Paths = (),
    query: str | Sequence[str] = (),
    seed: int = defaults.SEED,
) -> Check:
    """Find a program's mistakes, and how large each rule would be, without grounding it."""
    with opened(program, None, supplies(facts, functions, evidence, query, seed), None, "auto") as (loaded, _):
        return noted(Check(**vars(run_check(loaded))))


def infer(
    program: "PathLike | Learning",
    *,
    model: "PathLike | Learning | None" = None,
    mode: str | None = None,
    facts: Facts = None,
    functions: Functions = None,
    networks: Modules = None,
    evidence: Paths = (),
    query: str | Sequence[str] = (),
    time_limit: float = defaults.TIME_LIMIT,
    cluster: str | None = None,
    device: str = "auto",
    seed: int = defaults.SEED,
    out: PathLike | None = None,
    format: str = "csv",
) -> Inference:
    """Give each open atom of a program, or of a learned model, its value. See `topoi infer --help`."""
    with opened(program, model, supplies(facts, functions, evidence, query, seed), networks, device) as (
        loaded,
        learned,
    ):
        settings = _settings(loaded, learned, mode, time_limit, seed, cluster)
        inputs = (*(path.resolve() for path in loaded.files), *input_files(learned and learned.folder))
        if out is not None:
            shown = [name for name, each in loaded.predicates.items() if each.is_open and each.shown]
            report_targets(out, Inference.job, shown, format, inputs)
        record = origin(loaded, learned, {"mode": settings.mode, "time_limit": settings.seconds}, settings.seed)
        result = noted(Inference(**vars(run_inference(loaded, learned, settings, record)), inputs=inputs))
    return saved(result, out, format)


def explain(
    program: "PathLike | Learning",
    atom: str,
    *,
    model: "PathLike | Learning | None" = None,
    mode: str | None = None,
    facts: Facts = None,
    functions: Functions = None,
    networks: Modules = None,
    evidence: Paths = (),
    query: str | Sequence[str] = (),
    time_limit: float = defaults.TIME_LIMIT,
    device: str = "auto",
    seed: int = defaults.SEED,
) -> Explanation:
    """The ground rules for and against an atom such as "Stance(p1,pro)", and what would change its value."""
    with opened(program, model, supplies(facts, functions, evidence, query, seed), networks, device) as (
        loaded,
        learned,
    ):
        settings = _settings(loaded, learned, mode, time_limit, seed, None)
        return noted(Explanation(**vars(run_explanation(loaded, learned, atom, settings))))


def _settings(
    program: Program, model: Model | None, mode: str | None, seconds: float, seed: int, cluster: str | None
) -> Settings:
    mode = check_mode(mode or (program.mode if model is None else model.saved["mode"])) or program.mode
    if not (isinstance(seconds, Real) and 0 < seconds <= 1e7):
        raise TopoiError(f"--time-limit is {seconds}, but must be a number of seconds above 0.")
    return Settings(mode, float(seconds), int(seed), None if cluster is None else Cluster(cluster, "cpu"))
