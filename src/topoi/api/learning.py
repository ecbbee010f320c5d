"""Learning a .topoi, PSL or Alchemy program, and looking into its shared space."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topoi.api import programs
from topoi.api.calls import Call, model_folder
from topoi.api.outputs import noted, saved
from topoi.api.taught import Taught, training
from topoi.jobs.rules.learn import LearningResult, Plan, run_learning
from topoi.jobs.rules.neighbours import NeighboursResult, run_neighbours
from topoi.logic.syntax.files import load_program
from topoi.report.learning import describe_neighbours, render_learning, summarise_learning
from topoi.runtime.errors import TopoiError, require_range


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Learning(Taught, LearningResult):
    def _tables(self) -> Mapping[str, Any]:
        return {} if self.embeddings is None else {"embeddings": self.embeddings}

    def to_html(self) -> str:
        return render_learning(self)

    def __repr__(self) -> str:
        return str(summarise_learning(self))


@dataclass(frozen=True, eq=False, repr=False)
class Neighbours(NeighboursResult):
    def __repr__(self) -> str:
        return describe_neighbours(self)


def learn(call: Call) -> Learning:
    if not isinstance(call.program, Path):
        raise TopoiError(f"Expected a program's path, not {type(call.program).__name__}.")
    program = load_program(call.program, programs.supplies(call, "learn"))
    options = call.options("method", "mode", "group", "folds", "epochs", "batch_size", "learning_rate")
    inputs, origin = tuple(each.resolve() for each in program.files), programs.origin(program, None, options, call.seed)
    worked_out = [each.observed.hash_rows().sum() for name, each in program.predicates.items() if "#" in name]
    with training(call, inputs, [origin, worked_out]) as how:
        result = run_learning(program, Plan(call.method, call.mode, call.group, call.folds, call.seed, how), origin)
        return saved(noted(Learning(**vars(result), inputs=inputs, callables=call.functions)), call.out, call.format)


def neighbours(model: Any, entity: str, kind: str | None, count: int) -> Neighbours:
    with model_folder(model) as folder:
        return Neighbours(**vars(run_neighbours(folder, str(entity), kind, require_range("--count", count, 1, 10**6))))
