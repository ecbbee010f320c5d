"""Passes a command's options to the function of the same name, and prints the result."""

import json
from typing import Any

import typer

import topoi
from topoi.runtime.errors import TopoiError
from topoi.runtime.progress import printable


def run(call: typer.Context, needs_out: bool = True) -> None:
    arguments: dict[str, Any] = dict(call.params)
    as_json, out = arguments.pop("json"), arguments.get("out")
    if needs_out and not (out or as_json):
        raise TopoiError("Say where to write the result with --out, or print it with --json.")
    module = topoi.qa if call.parent and call.parent.info_name == "qa" else topoi
    result = getattr(module, str(call.command.name))(**arguments)
    if as_json:
        print(json.dumps(result.to_dict(), allow_nan=False))
    else:
        print(printable(str(result)))
        if out or arguments.get("write_program"):
            print("\nWritten:", *result.written, sep="\n  ")
