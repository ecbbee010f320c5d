"""Where a key or an outside model's answers are found: in a column, a file or a list."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import polars as pl

from topoi.jobs.qa.questions import Questions
from topoi.jobs.qa.replies import Choices, read_choices, without_missing
from topoi.runtime.errors import TopoiError, counted, listed
from topoi.tables import columns
from topoi.tables.content import read_bytes
from topoi.tables.read import Source, Table, decode, paths_among, read_table, table_format
from topoi.tables.spelling import label_key

_KEY = ("correct", "correct_answer", "label_letter", "answer_key", "gold", "label", "label_ix", "answer")
_PREDICTION = ("prediction", "predictions", "predicted", "pred", "response", "output")


def label_file(source: Source) -> Path | None:
    """The leaderboard keeps the key to dev.jsonl in dev-labels.lst."""
    beside = [path.with_name(f"{path.name.split('.')[0]}-labels.lst") for path in paths_among(source)]
    return next(filter(Path.is_file, beside), None)


def read_key(questions: Questions, source: Source, column: str | None, file: Source | None) -> tuple[str, Choices]:
    """Where the right answers are, and which they are: None for a question that has none."""
    table = questions.table
    if column is not None and file is not None:
        raise TopoiError("The right answers are in the column --label or in the file --labels. Pass only one.")
    if file is not None:
        sources = [_read_cells(file, questions, _KEY)]
    elif column is not None:
        sources = [_column(table, columns.find_column(table, column, "--label"))]
    else:
        sources = [_column(table, found) for name in _KEY if (found := columns.usual_column(table, [name]))]
        sources += [_read_cells(beside, questions, _KEY) for beside in filter(None, [label_file(source)])]
    if not sources:
        raise TopoiError(
            f"{table.name} has no right answers. Name their column with --label, or their file with --labels. "
            f"The columns are {listed(table.frame.columns, most=20)}."
        )
    keys = []
    for where, cells in sources:
        with suppress(*[TopoiError] * (len(sources) > 1)):  # a column of one of these names may hold something else
            keys.append((where, _whole_key(cells, questions, where)))
    if not keys or any(key != keys[0][1] for _, key in keys):
        raise TopoiError(
            f"The right answers may be in {' or '.join(where for where, _ in keys or sources)}, which differ. "
            "Choose with --label or --labels."
        )
    return keys[0]


def read_predictions(source: Source, questions: Questions) -> tuple[str, Choices, list[str]]:
    """A name, the choices in a file, frame, list or column of the questions' table, and the unreadable replies."""
    table = questions.table
    if isinstance(source, str) and source.casefold() in map(str.casefold, table.frame.columns):
        name = columns.find_column(table, source, "--predictions")
        where, cells = _column(table, name)
    elif paths_among(source) and not paths_among(source)[0].exists():
        raise TopoiError(f'--predictions "{source}" is not a file, nor one of {listed(table.frame.columns, most=20)}.')
    else:
        where, cells = _read_cells(source, questions, _PREDICTION)
        name = next((path.name for path in paths_among(source)), "predictions")
    choices = read_choices(cells, questions, where)
    unread = [cell for cell, choice in zip(without_missing(cells), choices, strict=True) if cell and choice is None]
    if 2 * choices.count(None) > len(choices):
        raise TopoiError(
            f"{where}: most rows are not the letter, number or text of one answer to their question"
            + (f", such as {listed(unread[:2])}." if unread else ".")
        )
    return name, choices, unread


def _whole_key(cells: pl.Series, questions: Questions, where: str) -> Choices:
    choices, given = read_choices(cells, questions, where), without_missing(cells).to_list()
    if unread := [row for row, choice in enumerate(choices) if choice is None and given[row]]:
        raise TopoiError(
            f"{where} has {listed([given[unread[0]]])} in row {unread[0] + 1}, which is not the letter, number or text "
            f"of one of that question's answers ({counted(len(unread), 'such row')})."
        )
    return choices


def _column(table: Table, column: str) -> tuple[str, pl.Series]:
    return f'{table.name}: column "{column}"', columns.cells(table, column)


def _read_cells(source: Source, questions: Questions, usual: Sequence[str]) -> tuple[str, pl.Series]:
    name, cells, table = next((path.name for path in paths_among(source)), "the frame"), None, None
    if isinstance(source, list | tuple) or len(getattr(source, "shape", ())) == 1:
        name, cells = "the list", _as_cells(source)
    elif paths_among(source) and table_format(name) not in (".xlsx", ".parquet"):
        cells = _bare_list(decode(read_bytes(paths_among(source)[0]), name), name, len(questions), usual)
    if cells is None:
        table = read_table(source, name)
        column = columns.usual_column(table, usual) or (table.frame.columns[0] if table.frame.width == 1 else None)
        if column is None:
            raise TopoiError(f'{name} needs a column "{usual[0]}". It has {listed(table.frame.columns, most=20)}.')
        name, cells = _column(table, column)
    if len(cells) != len(questions):
        raise TopoiError(
            f"{name} has {counted(len(cells), 'answer')}, but {questions.table.name} has "
            f"{counted(len(questions), 'question')}. It needs one for each, in the same order."
            + " A table needs a header, and loses its empty rows."
            * (table is not None and table.frame.width == 1)
        )
    if table is not None:
        _check_order(table, questions)
    return name, cells


def _as_cells(items: Iterable[object]) -> pl.Series:
    return pl.Series([None if item is None else str(item).strip() or None for item in items], dtype=pl.String)


def _bare_list(text: str, name: str, expected: int, headers: Sequence[str]) -> pl.Series | None:
    """The answers in a file that has one a line or a JSON list of them, and None if it is a table."""
    lines = [line.strip() for line in text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")]
    if table_format(name) == ".json":
        with suppress(ValueError, RecursionError):
            items = json.loads(text)
            if isinstance(items, list) and not any(isinstance(item, dict | list) for item in items):
                return _as_cells(items)
        return None
    plain_text = table_format(name) in (".lst", ".txt") and "\t" not in lines[0]
    if not (plain_text or all(re.fullmatch(r"[(-]?\w{0,2}[.)]?", line) for line in lines)):
        return None
    lines = lines[lines[0].strip('"').casefold() in headers :]
    # An empty line is a question left unanswered, unless the count is right without such lines.
    filled = [line for line in lines if line]
    while len(lines) > expected and not lines[-1]:
        lines.pop()
    return _as_cells(filled if len(filled) == expected or not filled else lines)


def _check_order(table: Table, questions: Questions) -> None:
    shared = {"question": questions.questions, "context": questions.contexts}
    for name in ("id", "qid", "question_id"):
        if column := columns.usual_column(questions.table, [name]):
            shared[name] = columns.cells(questions.table, column).fill_null("").to_list()
    for name, ours in shared.items():
        if any(ours) and (column := columns.usual_column(table, [name])):
            differ = label_key(columns.cells(table, column).fill_null("")) != label_key(pl.Series(ours))
            if differ.any():
                raise TopoiError(
                    f"{table.name}: the {name} in row {differ.arg_true()[0] + 1} is not that of "
                    f"{questions.table.name}. Put the two in the same order."
                )
