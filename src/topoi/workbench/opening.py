"""Opens a project, or starts one from a table, a codebook or a log."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from topoi.api.outputs import input_files
from topoi.concepts.codebooks.codebook import LEAST_FIT, Codebook, Entry
from topoi.concepts.codebooks.files import load_codebook
from topoi.jobs.grouping import read_groups
from topoi.jobs.themes.run import as_nearest
from topoi.jobs.themes.space import Space
from topoi.models.encoder import Encoder
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError, counted, listed
from topoi.runtime.files import check_targets
from topoi.runtime.progress import note
from topoi.tables import columns
from topoi.tables.labelsets import UNCODED
from topoi.tables.read import Source, Table, paths_among, read_table
from topoi.workbench import edits
from topoi.workbench.assignment import assign
from topoi.workbench.edits import Edit
from topoi.workbench.exports import read_log
from topoi.workbench.project import Project
from topoi.workbench.state import replay
from topoi.workbench.store import Store

SUFFIX = ".topoi.sqlite"
_SAMPLE, _SAMPLE_SHARE = 1000, 0.2  # rows that are set aside, at most


def open_project(data: Source, path: Path | None, options: Mapping[str, Any], device: str) -> Project:
    """`options` has text, label, by, group, encoder, seed, codebook and replay; those that are None were not given."""
    files = paths_among(data)
    if files and files[0].suffix.lower() == ".sqlite":
        return _reopened(files[0], None, options, device)
    if path is None and not files:
        raise TopoiError("Name the project's file with project=, since a frame has no name.")
    path = path or files[0].with_name(files[0].name + SUFFIX)
    table = read_table(data, wanted=columns.named(*(options[each] for each in ("text", "label", "by", "group"))))
    check_targets([path], input_files(data, options["codebook"], options["replay"]))
    if path.exists():
        return _reopened(path, table, options, device)

    if options["replay"]:
        settings, log = read_log(Path(options["replay"]).expanduser())
        _check_same(settings, table, {**options, "replay": None}, f"the log {options['replay']}")
        for name in (each for each in ("label", "by", "group") if settings[each]):
            settings[name] = columns.find_column(table, settings[name], "named in the log")
        space = _space(table, settings, device)
        try:
            assign(replay(log), space, "", None)
        except (IndexError, KeyError) as error:
            raise TopoiError(f"{options['replay']} has an edit that does not fit {table.name}.") from error
    else:
        settings, start = _settings(table, options), options["codebook"] and load_codebook(options["codebook"])
        space = _space(table, settings | {"background": start.background if start else ()}, device)
        settings |= {
            "background": list(space.background),
            "revision": space.encoder.revision,
            "sample": space.sample.tolist(),
        }
        log = _first_edits(*as_nearest(start, space)) if start else []
        if start and (hidden := sum(post >= 0 and not space.open[post] for post in space.find(start.examples().texts))):
            note(
                f"{start.name}: {counted(int(hidden), 'example')} fell in the random sample, and so cannot be "
                "used here."
            )
    return Project(Store.create(path, table.frame, settings, log), table, space)


def _settings(table: Table, options: Mapping[str, Any]) -> dict[str, Any]:
    names: dict[str, str | None] = {"text": columns.text_column(table, options["text"])}
    names |= {
        each: options[each] and columns.find_column(table, options[each], f"--{each}") for each in ("label", "by")
    }
    names["label"] = names["label"] or columns.usual_column(table, ["label", "stance"])
    names["group"] = columns.group_column(table, options["group"], names.values())
    if names["by"]:
        read_groups(table, names["by"])
    if (
        names["label"]
        and (count := columns.cells(table, names["label"]).str.to_lowercase().n_unique()) > columns.MAX_LABELS
    ):
        raise TopoiError(
            f'{table.name}: "{names["label"]}" has {count:,} labels, and the limit is {columns.MAX_LABELS}.'
        )
    encoder = Encoder(os.fspath(options["encoder"] or defaults.ENCODER)).address
    texts = columns.texts(table, str(names["text"]))
    return {
        **names,
        "name": table.name,
        "texts": _digest(texts),
        "encoder": encoder,
        "seed": options["seed"] or defaults.SEED,
    }


def _space(table: Table, settings: Mapping[str, Any], device: str) -> Space:
    texts, encoder = columns.texts(table, settings["text"]), Encoder(settings["encoder"], device)
    if "revision" in settings and not Path(settings["encoder"]).is_dir():
        encoder = Encoder.load(Path(), {"name": settings["encoder"], "revision": settings["revision"]}, device)
    sample = settings.get("sample", min(_SAMPLE, int(_SAMPLE_SHARE * texts.count())))
    return Space(texts, encoder, settings["seed"], sample, settings["background"])


def _reopened(path: Path, table: Table | None, options: Mapping[str, Any], device: str) -> Project:
    store = Store(path)
    own = Table(store.frame(), store.settings["name"], "")
    _check_same(store.settings, table or own, options, f"the project {path}")
    if table and not table.frame.equals(own.frame):
        note(f"{table.name} has changed, apart from its texts. The project goes on with its own copy.")
    return Project(store, own, _space(own, store.settings, device))


def _check_same(settings: Mapping[str, Any], table: Table, options: Mapping[str, Any], what: str) -> None:
    column = columns.usual_column(table, [settings["text"]])
    if column is None or _digest(columns.texts(table, column)) != settings["texts"]:
        raise TopoiError(
            f"{table.name} has other texts than {what}. Start another with --project, or open that one by itself."
        )
    for name, given in options.items():
        if (
            given is not None
            and str(given).casefold() != str(settings.get(name)).casefold()
            and not (name == "encoder" and Path(given).resolve() == Path(settings[name]))
        ):
            if name in ("codebook", "replay"):
                note(f"--{name} only starts a project, so {what} goes on without it.")
            else:
                raise TopoiError(
                    f"--{name} was {listed([settings[name]]) if settings[name] is not None else 'not given'} for "
                    f"{what}. Leave it so, or start another with --project."
                )


def _first_edits(book: Codebook, notes: list[str]) -> list[Edit]:
    for each in notes:
        note(each)
    themes = tuple(_theme(each) for each in book.entries if each.name.casefold() not in UNCODED)
    uncoded = (
        *book.uncoded,
        *(text for each in book.entries if each.name.casefold() in UNCODED for text in each.examples),
    )
    fit = [edits.Fit(least=book.least_fit)] * (book.least_fit != LEAST_FIT)
    return [*([edits.Add(themes=themes, uncoded=uncoded)] if themes else []), *fit]


def _theme(entry: Entry) -> edits.NewTheme:
    return edits.NewTheme.model_validate(
        vars(entry) | {"name": entry.name[:200], "parts": tuple(map(_theme, entry.parts))}
    )


def _digest(texts: pl.Series) -> str:
    return hashlib.sha256("\0".join(texts.fill_null("")).encode()).hexdigest()
