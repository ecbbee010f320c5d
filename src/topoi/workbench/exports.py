"""The files that a project gives: its codebook, its rules, the coded table, and the log that rebuilds it."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl
from pydantic import ValidationError

from topoi.concepts.codebooks.yamlfile import to_yaml
from topoi.jobs.themes.explaining import write_rules
from topoi.runtime.errors import TopoiError, first_line
from topoi.tables.content import read_bytes
from topoi.tables.write import with_ours, write_table
from topoi.workbench.edits import EDIT, Edit
from topoi.workbench.project import Project, Snapshot
from topoi.workbench.store import FORMAT_VERSION

NAMES = ("codebook.yaml", "rules.topoi", "rows.csv", "rows.xlsx", "rows.parquet", "edits.jsonl")


def export(project: Project, now: Snapshot, name: str) -> bytes:
    if name == "codebook.yaml":
        if not now.state.themes:
            raise TopoiError("There is no theme to export yet.")
        return to_yaml(now.assignment.codebook).encode()
    if name == "edits.jsonl":
        head = json.dumps({"format_version": FORMAT_VERSION, "settings": project.settings})
        return "".join(f"{line}\n" for line in (head, *(each.model_dump_json() for each in now.log))).encode()
    ours = _ours(project, now)
    rows = with_ours(project.table.frame, ours)
    if name == "rules.topoi":
        if len(project.label_names) < 2:
            raise TopoiError("Rules explain labels, and this project has none.")
        names = dict(zip(ours.columns, rows.columns[-ours.width :], strict=True))
        names |= {"post": names["row"], "label": names["corrected_label"], "text": project.settings["text"]}
        return write_rules(
            list(now.state.rules.values()), project.label_names, names, project.settings["encoder"]
        ).encode()
    with TemporaryDirectory() as folder:
        write_table(rows, path := Path(folder) / name)
        return path.read_bytes()


def read_log(path: Path) -> tuple[dict[str, Any], list[Edit]]:
    """A project's settings and its edits."""
    try:
        head, *lines = filter(bytes.strip, read_bytes(path).splitlines())
        if (version := json.loads(head)["format_version"]) > FORMAT_VERSION:
            raise TopoiError(f"{path} was saved by a newer Topoi (format {version}). Upgrade to open it.")
        return dict(json.loads(head)["settings"]), [EDIT.validate_json(each) for each in lines]
    except TopoiError:
        raise
    except (ValidationError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise TopoiError(f"{path} is not a workbench's log of edits ({first_line(error)}).") from error


def _ours(project: Project, now: Snapshot) -> pl.DataFrame:
    space, names = project.space, {key: each.name for key, each in now.state.themes.items()}
    gold = {row: names.get(now.state.gold[space.of_row[row]], "none") for row in project.counted_sample(now).tolist()}
    seeds = {post for each in now.state.themes.values() for post in each.all_seeds} - now.state.marks.keys()
    chosen = np.isin(np.arange(len(space.texts)), list(seeds))  # by Topoi, and so without a person's label
    ours = pl.select(
        row=pl.int_range(1, len(space.of_row) + 1),
        theme=project.by_row(now.names),
        is_example=project.by_row(pl.Series(now.assignment.settled & ~chosen)),
        gold=pl.int_range(len(space.of_row)).replace_strict(gold, default=None, return_dtype=pl.String),
    )
    return ours.with_columns(corrected_label=project.corrected(now)) if project.settings["label"] else ours
