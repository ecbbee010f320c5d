"""The arguments that name a rule program, its data and its model."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from topoi.api.arguments import PathLike, check_seed, several
from topoi.jobs.provenance import versions
from topoi.jobs.rules.model import Model
from topoi.logic.program import Program
from topoi.logic.solve.solver import MODES
from topoi.logic.syntax.files import load_program
from topoi.logic.syntax.supplies import Supplies
from topoi.runtime.errors import TopoiError, require_choice
from topoi.tables.read import Source

if TYPE_CHECKING:
    from topoi.api.learning import Learning

Facts = Mapping[str, Source] | Sequence[str] | None  # or "NAME=FILE" texts, as the command line has them
Functions = Mapping[str, Callable[[Any], Any]] | None
Modules = Mapping[str, Any] | None  # each a torch.nn.Module
Paths = PathLike | Sequence[PathLike]


def supplies(facts: Facts, functions: Functions, evidence: Any, query: Any, seed: int) -> Supplies:
    if not isinstance(facts, Mapping):
        pairs = [str(each).partition("=") for each in several(facts)]
        if not all(sign and file for _, sign, file in pairs):
            raise TopoiError("--facts takes NAME=FILE, with the name of a predicate or of a file in the program.")
        facts = {name: file for name, _, file in pairs}
    if not (isinstance(functions or {}, Mapping) and all(map(callable, (functions or {}).values()))):
        raise TopoiError('`functions` gives each name its function, as in {"sounds": sounds}.')
    paths = [
        Path(part).expanduser()
        for each in several(evidence)
        for part in ([each] if Path(each).exists() else str(each).split(","))
    ]
    names = [name.strip() for each in several(query) for name in each.split(",") if name.strip()]
    return Supplies(facts, functions or {}, paths, names, check_seed(seed))


@contextmanager
def model_folder(model: "PathLike | Learning") -> Iterator[Path]:
    """A result of `topoi.learn` goes through a folder too, so that it acts just as it will once saved."""
    if isinstance(model, str | os.PathLike):
        yield Path(model).expanduser()
        return
    if not hasattr(model, "draft"):
        raise TopoiError(f"Expected a path or a result of topoi.learn, not {type(model).__name__}.")
    with TemporaryDirectory() as folder:
        with model.draft.saving(Path(folder) / "model"):
            pass
        yield Path(folder) / "model"


@contextmanager
def opened(
    program: "PathLike | Learning", model: "PathLike | Learning | None", given: Supplies, networks: Modules, device: str
) -> Iterator[tuple[Program, Model | None]]:
    """A model in the program's place brings its own program."""
    path = Path(program).expanduser() if isinstance(program, str | os.PathLike) else None
    whole = path is None or path.is_dir()
    if whole and model is not None:
        raise TopoiError("PROGRAM is a model already. Drop --model, or name a program's file.")
    if (source := program if whole else model) is None:
        assert path is not None
        yield load_program(path, given), None
        return
    with model_folder(source) as folder:
        found = Model.load(folder, {**getattr(source, "networks", {}), **(networks or {})}, device)
        functions = {**getattr(source, "callables", {}), **given.functions}
        given = replace(given, functions=functions, purpose="apply")
        if path is None or whole:
            yield load_program(Path(str(found.saved["program"])), given, found.parts), found
        else:
            yield load_program(path, given), found


def check_mode(mode: str | None) -> str | None:
    if mode is not None:
        require_choice("--mode", mode := str(mode).lower(), MODES)
    return mode


def origin(program: Program, model: Model | None, options: dict[str, Any], seed: int) -> dict[str, Any]:
    files = [{"name": path.name, "sha256": sha256} for path, sha256 in program.files.items()]
    inputs = {f"file {number}" if number else "program": each for number, each in enumerate(files)}
    inputs["program"]["name"] = program.name
    neural = any(each.head for each in (*program.statements, *(each for each, _ in program.guides)))
    return {
        "versions": versions("topoi", "numpy", "polars", "numba", "highspy", *["torch", "transformers"] * neural),
        "options": options,
        "seed": seed,
        "inputs": inputs | ({} if model is None else {"model": model.record}),
    }
