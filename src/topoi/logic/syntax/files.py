"""Reads a program in whichever syntax its name gives."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from topoi.logic.program import Program
from topoi.logic.syntax.parsing import Files, Fragment
from topoi.logic.syntax.supplies import Supplies
from topoi.runtime.errors import TopoiError

ITSELF = ""  # among a program's parts


def load_program(path: Path, supplies: Supplies | None = None, saved: Mapping[str, Path] | None = None) -> Program:
    """A saved model's program is read from its `saved` parts, and `path` only gives its name."""
    supplies, kind = supplies or Supplies(), path.suffix.lower()
    files = Files(path.parent, {ITSELF: path}) if saved is None else Files(None, dict(saved))
    if saved is None and path.name == "model.json":
        raise TopoiError(f"{path} belongs to a model. Pass its folder.")
    if saved is None and not path.exists():
        raise TopoiError(f"There is no program or model folder {path}.")
    if saved is not None and kind == ".json":
        raise TopoiError(
            f"A model of a PSL program has no data. Run {path.name} itself, and pass the model with --model."
        )
    if kind not in (".topoi", ".json", ".mln"):
        raise TopoiError(
            f"{path.name}: a program's name should end in .topoi, .json (PSL), .mln (Alchemy) or .pl (ProbLog)."
        )
    if ((supplies.facts or supplies.functions) and kind != ".topoi") or (
        (supplies.evidence or supplies.query) and kind != ".mln"
    ):
        raise TopoiError("--facts is for .topoi programs, and --evidence and --query are for .mln ones.")
    text = files.text(files.parts[ITSELF])
    if kind == ".json":
        from topoi.logic.syntax.psl import parse_psl

        program = parse_psl(text, path.name, files, supplies.purpose)
    elif kind == ".mln":
        from topoi.logic.syntax.alchemy import parse_alchemy

        program = parse_alchemy(text, path.name, files, supplies)
    else:
        from topoi.logic.syntax.native import parse_native

        program = parse_native(Fragment.of(path.name, text), files, supplies)
    return replace(program, parts=files.parts)
