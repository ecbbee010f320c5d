"""Finds the columns, codebooks, spans and aliases that a call of `topoi.opinions` names or implies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topoi.api.arguments import PathLike
from topoi.concepts.codebooks.files import built_in_name
from topoi.concepts.entities.names import read_aliases
from topoi.jobs.opinions.design import ASPECTS, Design
from topoi.jobs.opinions.posts import Posts, read_posts
from topoi.jobs.opinions.spans import read_spans
from topoi.runtime.errors import TopoiError, listed
from topoi.runtime.progress import note
from topoi.tables import columns
from topoi.tables.read import Source, Table, read_table


@dataclass(frozen=True, eq=False)
class Inputs:
    tables: dict[str, Table]
    names: dict[str, Any]  # the columns, by their option; and "by_aspect", where the groups are an aspect's values
    posts: Posts
    wanted: list[str]  # aspects
    codebooks: dict[str, str | Path]  # by aspect
    contexts: tuple[str, ...]
    spellings: dict[str, str]
    aliases: dict[str, str]
    notes: list[str]

    @property
    def table(self) -> Table:
        return self.tables["data"]


def read_inputs(
    data: Source,
    named: Mapping[str, str | None],
    asked: Mapping[str, PathLike | None],
    contexts: Sequence[str],
    entities: Source | None,
    aliases: Source | None,
    design: Design | None,
) -> Inputs:
    """`named` has the options "text", "by", "time" and "group", and `asked` the aspects'. `design` is a model's."""
    tables = {"data": (table := read_table(data, wanted=columns.named(*named.values(), *contexts)))}
    wanted = [name for name, each in asked.items() if str(each).casefold() != "none" or each is None]
    labels, codebooks = _sources(table, {name: asked[name] for name in wanted if not design or name in design.aspects})
    if design and (codebooks or any(asked[name] for name in asked.keys() - labels.keys())):
        raise TopoiError("With --model, --stance and the like can only name columns of labels for what it decides.")
    names: dict[str, Any] = {"text": columns.text_column(table, named["text"]), **labels}
    names["time"] = named["time"] and columns.find_column(table, named["time"], "--time")
    names["by"], names["by_aspect"] = _by(table, named["by"], labels)
    names["group"] = columns.group_column(table, named["group"], names.values())

    notes, contexts = [], [columns.find_column(table, each, "--context") for each in contexts]
    if design:
        contexts = [each for each in design.contexts if columns.usual_column(table, [each])]
        if lacking := [each for each in design.contexts if each not in contexts]:
            notes.append(f"{table.name} has no column {listed(lacking)}, so the model does without that context.")
    if clashing := set(contexts) & {*labels.values(), names["text"]}:
        raise TopoiError(f"{listed(sorted(clashing))} holds texts or labels, so it cannot be a --context too.")
    spans, spellings = None, dict[str, str]()
    if entities is not None:
        tables["entities"] = read_table(entities, "entities")
        spans, spellings, more = read_spans(tables["entities"], table, names["text"])
        notes += more
    posts, more = read_posts(table, names["text"], labels, contexts, spans)
    names["context"], own = ", ".join(contexts), {} if aliases is None else read_aliases(aliases)
    return Inputs(tables, names, posts, wanted, codebooks, tuple(contexts), spellings, own, [*notes, *more])


def _sources(table: Table, asked: Mapping[str, PathLike | None]) -> tuple[dict[str, str], dict[str, str | Path]]:
    """By aspect: its column of labels, and its codebook. A column that Topoi wrote is no label."""
    labels, codebooks = {}, dict[str, str | Path]()
    for name, source in asked.items():
        column = columns.usual_column(table, [name, *ASPECTS[name][1]] if source is None else [str(source)])
        if source is None and column and columns.written_by_opinions(table, column):
            note(
                f'"{column}" looks like an earlier run\'s output, so it is no label. If it is one, pass --{name} '
                f"{column}."
            )
            column = None
        if column is not None:
            labels[name] = column
        elif source is not None and (built_in_name(source) or Path(source).expanduser().is_file()):
            codebooks[name] = built_in_name(source) or Path(source).expanduser()
        elif source is not None:
            raise TopoiError(
                f'--{name} "{source}" is not a codebook, "none", or a column of {table.name}. '
                f"Its columns are {listed(table.frame.columns, most=20)}."
            )
    return labels, codebooks


def _by(table: Table, by: str | None, labels: Mapping[str, str]) -> tuple[str | None, str | None]:
    if by is None:
        return None, None
    if by.casefold() in ASPECTS and not columns.usual_column(table, [by]):
        return by.casefold(), by.casefold()
    column = columns.find_column(table, by, "--by")
    return column, next((name for name, each in labels.items() if each == column), None)
