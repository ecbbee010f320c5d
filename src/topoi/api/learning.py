"""`topoi.learn` and `topoi.neighbours`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar

from topoi.api import programs
from topoi.api.arguments import PathLike
from topoi.api.outputs import Reported, noted, saved
from topoi.api.programs import Facts, Functions, Modules, Paths
from topoi.jobs.folders import check_folder
from topoi.jobs.results import UNLISTED
from topoi.jobs.rules.crossing import FOLDS
from topoi.jobs.rules.learn import LearningResult, Plan, run_learning
from topoi.jobs.rules.neighbours import NeighboursResult, run_neighbours
from topoi.jobs.rules.readiness import METHODS
from topoi.logic.learn.training import Training
from topoi.logic.syntax.files import load_program
from topoi.report.learning import describe_neighbours, render_learning, summarise_learning
from topoi.runtime import defaults
from topoi.runtime.checkpoints import checkpoints
from topoi.runtime.errors import TopoiError, require_choice, require_range
from topoi.tables.write import FORMATS, write_table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Learning(Reported, LearningResult):
    """A learned model with its report. `topoi.infer`, `explain` and `neighbours` take it as they take its folder."""

    job: ClassVar[str] = "learning"
    networks: Mapping[str, Any] = field(metadata=UNLISTED)  # trained copies of those from Python
    callables: Mapping[str, Any] = field(metadata=UNLISTED)

    def save(self, out: PathLike, format: str = "csv") -> tuple[Path, ...]:
        """Write the model into the folder `out`, with its report and any embeddings. Returns the main files' paths."""
        require_choice("--format", format, FORMATS)
        check_folder(folder := Path(out).expanduser(), self.inputs)
        names = ["report.html", "learning.json", *[f"embeddings.{format}"] * (self.embeddings is not None)]
        with self.draft.saving(folder) as draft:
            (draft / names[0]).write_text(self.to_html(), encoding="utf-8")
            (draft / names[1]).write_text(
                json.dumps(self.to_dict(), indent=1, allow_nan=False) + "\n", encoding="utf-8"
            )
            if self.embeddings is not None:
                write_table(self.embeddings, draft / names[2])
        return tuple(folder / name for name in (*names, "model.json"))

    def to_html(self) -> str:
        return render_learning(self)

    def __repr__(self) -> str:
        return str(summarise_learning(self))


@dataclass(frozen=True, eq=False, repr=False)
class Neighbours(NeighboursResult):
    def __repr__(self) -> str:
        return describe_neighbours(self)


def learn(
    program: PathLike,
    *,
    method: str | None = None,
    mode: str | None = None,
    group: str | None = None,
    folds: int | None = None,
    facts: Facts = None,
    functions: Functions = None,
    networks: Modules = None,
    evidence: Paths = (),
    query: str | Sequence[str] = (),
    epochs: int | None = None,
    learning_rate: float | None = None,
    device: str = "auto",
    resume: bool = False,
    seed: int = defaults.SEED,
    out: PathLike | None = None,
    format: str = "csv",
) -> Learning:
    """Learn a program's weights and networks, from its labels or from its rules alone. See `topoi learn --help`."""
    if method is not None:
        require_choice("--method", method := str(method).lower(), METHODS)
    require_choice("--format", format, FORMATS)
    if learning_rate is not None and not (isinstance(learning_rate, Real) and 0 < learning_rate <= 1):
        raise TopoiError(f"--learning-rate is {learning_rate}, but must be above 0 and at most 1.")
    folds = None if folds is None else require_range("--folds", folds, 0, FOLDS)
    epochs = None if epochs is None else require_range("--epochs", epochs, 1, 10_000)
    rate, mode = learning_rate and float(learning_rate), programs.check_mode(mode)
    if not isinstance(networks or {}, Mapping):
        raise TopoiError('`networks` gives each name its module, as in {"reader": module}.')

    given, path = (
        replace(programs.supplies(facts, functions, evidence, query, seed), purpose="learn"),
        Path(program).expanduser(),
    )
    loaded, folder = load_program(path, given), None if out is None else Path(out).expanduser()
    inputs = tuple(each.resolve() for each in loaded.files)
    if folder is not None:
        check_folder(folder, inputs)
    options = {"method": method, "mode": mode, "group": group, "folds": folds, "epochs": epochs, "learning_rate": rate}
    origin = programs.origin(loaded, None, options, given.seed)
    with checkpoints(folder, [origin, repr(networks)], resume) as kept:
        plan = Plan(
            method, mode, group, folds, given.seed, Training(path.parent, networks or {}, device, epochs, rate, kept)
        )
        result = run_learning(loaded, plan, origin)
        trained = {} if result.draft.potentials is None else result.draft.potentials.custom
        return saved(
            noted(Learning(**vars(result), inputs=inputs, networks=trained, callables=given.functions)), out, format
        )


def neighbours(
    model: PathLike | Learning, entity: str, *, kind: str | None = None, count: int = 10, seed: int = defaults.SEED
) -> Neighbours:
    """The entities nearest to one such as "author a12", of its own kind or of `kind`. Nothing here is random."""
    with programs.model_folder(model) as folder:
        return Neighbours(**vars(run_neighbours(folder, str(entity), kind, require_range("--count", count, 1, 10**6))))
