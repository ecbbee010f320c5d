"""What all model folders share: a model.json with a kind and a version, and being replaced whole."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from topoi.runtime.errors import TopoiError, first_line, listed
from topoi.runtime.files import check_targets, replacing_folder

_COMMANDS = {
    "classifier": "`topoi train`",
    "qa": "`topoi qa train`",
    "rules": "`topoi learn`",
    "opinions": "`topoi opinions`",
    "problog": "`topoi learn` on a .pl program, which is passed with --model",
}  # by the kind that each saves


@contextmanager
def saving(folder: Path, kind: str, version: int) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield a draft folder to write in, and the content of its model.json to add to."""
    check_folder(folder)
    with replacing_folder(folder) as draft:
        saved: dict[str, Any] = {"kind": kind, "format_version": version}
        yield draft, saved
        saved["parts"] = sorted(path.name for path in draft.iterdir())
        (draft / "model.json").write_text(json.dumps(saved, indent=1, allow_nan=False) + "\n", encoding="utf-8")


@contextmanager
def loading(folder: Path, kind: str, version: int) -> Iterator[dict[str, Any]]:
    """Yield the content of model.json. What a damaged folder raises meanwhile becomes one message."""
    try:
        saved = json.loads((folder / "model.json").read_bytes())
        if saved["format_version"] > version and saved.get("kind", kind) == kind:
            raise TopoiError(
                f"{folder} was saved by a newer Topoi (format {saved['format_version']}). Upgrade to open it."
            )
        if saved["kind"] != kind:
            raise TopoiError(f"{folder} is a model from {_COMMANDS[saved['kind']]}, not from {_COMMANDS[kind]}.")
        yield saved
    except TopoiError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError, SafetensorError) as error:
        raise TopoiError(
            f"{folder} is not a whole model folder from {_COMMANDS[kind]} ({first_line(error)})."
        ) from error


def check_folder(folder: Path, inputs: Sequence[Path] = ()) -> None:
    """A model takes its folder's place, so that may hold nothing but an earlier model."""
    if any(path.exists() and path.resolve().is_relative_to(folder.resolve()) for path in inputs):
        raise TopoiError(f"{folder} holds an input, which saving would delete. Choose another --out.")
    if not folder.is_dir():
        check_targets([folder / "model.json"], [])
    elif others := sorted({path.name for path in folder.iterdir()} - {".DS_Store", *_parts(folder)}):
        raise TopoiError(f"{folder} holds {listed(others, most=3)}, which saving would delete. Choose another --out.")


def _parts(folder: Path) -> list[str]:
    try:
        saved = json.loads((folder / "model.json").read_bytes())
        return ["model.json", *map(str, saved["parts"])] if saved["kind"] in _COMMANDS else []
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return []
