"""Loads the .topoi, PSL or Alchemy program that a call names, with its data and its model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from topoi.api.calls import Call, model_folder
from topoi.jobs.provenance import file_records, versions
from topoi.jobs.rules.model import Model
from topoi.logic.program import Program
from topoi.logic.syntax.files import load_program
from topoi.logic.syntax.supplies import Supplies
from topoi.runtime.errors import TopoiError


def supplies(call: Call, purpose: str) -> Supplies:
    paths = [
        Path(part).expanduser()
        for each in call.evidence
        for part in ([each] if Path(each).exists() else str(each).split(","))
    ]
    names = [name.strip() for each in call.query for name in each.split(",") if name.strip()]
    return Supplies(call.facts, call.functions, paths, names, call.seed, purpose)


@contextmanager
def opened(call: Call) -> Iterator[tuple[Program, Model | None]]:
    """A model in the program's place brings its own program."""
    whole = not isinstance(call.program, Path) or call.program.is_dir()
    if whole and call.model is not None:
        raise TopoiError("PROGRAM is a model already. Drop --model, or name a program's file.")
    if (source := call.program if whole else call.model) is None:
        yield load_program(call.program, supplies(call, "infer")), None
        return
    with model_folder(source) as folder:
        model = Model.load(folder, {**getattr(source, "networks", {}), **call.networks}, call.device)
        given = replace(supplies(call, "apply"), functions={**getattr(source, "callables", {}), **call.functions})
        path, parts = (Path(str(model.saved["program"])), model.parts) if whole else (call.program, None)
        yield load_program(path, given, parts), model


def origin(program: Program, model: Model | None, options: dict[str, Any], seed: int) -> dict[str, Any]:
    inputs = file_records(program.files, None if model is None else model.folder)
    inputs["program"]["name"] = program.name
    neural = any(each.head for each in (*program.statements, *(each for each, _ in program.guides)))
    return {
        "versions": versions("topoi", "numpy", "polars", "numba", "highspy", *["torch", "transformers"] * neural),
        "options": options,
        "seed": seed,
        "inputs": inputs,
    }
