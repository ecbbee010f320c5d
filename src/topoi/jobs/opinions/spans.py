"""Reads the user's table of entities: where each stands, and perhaps its role and polarity."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from topoi.concepts.entities.merging import Mark, merge_marks
from topoi.jobs.opinions.morality import NEGATIVE, NONE, POSITIVE, ROLES
from topoi.runtime.errors import TopoiError, counted, listed
from topoi.tables import columns
from topoi.tables.read import Table
from topoi.tables.spelling import label_key

SPANS = {"row": pl.Int64, "start": pl.Int64, "end": pl.Int64, "role": pl.String, "polarity": pl.String}

WRITTEN = ["row", "start", "end", "phrase", "entity", "role", "polarity"]

_IDS = ("id", "post id", "tweet id", "text id", "doc id", "post")
_ROLES = {name: name for name in (*(each.name for each in ROLES), "actor", "target", NONE)}
_POLARITIES = dict.fromkeys((POSITIVE, "pos", "good", "+", "1", "+1"), POSITIVE)
_POLARITIES |= dict.fromkeys((NEGATIVE, "neg", "bad", "-", "-1"), NEGATIVE) | dict.fromkeys(
    (NONE, "neutral", "0"), NONE
)


def read_spans(table: Table, data: Table, text: str) -> tuple[pl.DataFrame, dict[str, str], list[str]]:
    """The merged spans, by the data's rows from 0 and in its texts without outer spaces; how roles and polarities are
    spelt; and notes."""
    if table.frame.columns == WRITTEN:
        raise TopoiError(
            f"{table.name} looks like a model's output, which is no label. If you corrected it, keep only the posts "
            'that you checked and their entities with a role, and delete the column "entity".'
        )
    raw, rows = data.frame[text].cast(pl.String).fill_null("").to_list(), _rows(table, data, text)
    (roles, spelt), (polarities, also) = _labels(table, "role", _ROLES), _labels(table, "polarity", _POLARITIES)
    annotators = label_key(_column(table, ["annotator", "coder", "worker", "annotator id", "coder id", "worker id"]))
    places = [_numbers(table, names) for names in (["start", "start offset", "begin"], ["end", "end offset", "stop"])]
    phrases, marks = _column(table, ["phrase", "span", "mention", "entity"]), defaultdict(list)
    if not phrases.count() and not all(each.count() for each in places):
        raise TopoiError(
            f'{table.name} needs columns "start" and "end", or "phrase". It has {listed(table.frame.columns)}.'
        )
    quoted = columns.usual_column(table, ["phrase", "span", "mention"]) is not None  # "entity" may be a name for it
    for number, (row, start, end, phrase, *rest) in enumerate(
        zip(rows, *places, phrases, roles, polarities, annotators, strict=True), 1
    ):
        if start is None and phrase is None:
            continue
        if (span := _located(raw[row], start, end, phrase if quoted or start is None else None)) is None:
            what = listed([phrase]) if phrase and (quoted or start is None) else f"characters {start} to {end}"
            raise TopoiError(f"{table.name}, row {number}: the text does not have {what}. It is {listed([raw[row]])}.")
        marks[row].append(Mark(*span, *rest))
    starts = [
        raw[row][max(start - 2, 0) : start + 1] for row, start in zip(rows, places[0], strict=True) if start is not None
    ]
    if not quoted and sum(bool(re.fullmatch(r"\W?\w.", each)) and len(each) > 1 for each in starts) > max(
        0.7 * len(starts), 4
    ):
        raise TopoiError(
            f'{table.name}: most spans start at a word\'s second letter. Count "start" from 0, not from 1.'
        )
    merged = [(row, *each[:4]) for row, own in sorted(marks.items()) for each in merge_marks(raw[row].strip(), own)]
    spans, notes = pl.DataFrame(merged, SPANS, orient="row"), []
    if annotators.n_unique() > 1:
        notes.append(
            f"{table.name}: {counted(sum(map(len, marks.values())), 'mark')} were merged into "
            f"{counted(spans.height, 'span')}. Where a post has several annotators, two must agree."
        )
    alone = [
        pl.when(pl.col(name).drop_nulls().n_unique() == 1).then(pl.col(name).drop_nulls().first())
        for name in ("role", "polarity")
    ]
    return spans.group_by("row", "start", "end", maintain_order=True).agg(alone), spelt | also, notes


def _rows(table: Table, data: Table, text: str) -> list[int]:
    shared = [
        (own, theirs)
        for each in (*_IDS, text)
        if (own := columns.usual_column(table, [each])) and (theirs := columns.usual_column(data, [each]))
    ]
    if own := None if shared else columns.usual_column(table, ["row"]):
        known, where = pl.int_range(1, data.frame.height + 1, eager=True).cast(pl.String), "the number of a row"
    elif shared:
        (own, theirs), where = shared[0], f'in column "{shared[0][1]}"'
        known = columns.cells(data, theirs).str.replace(r"^(\d+)\.0$", "${1}")
    else:
        raise TopoiError(
            f'{table.name} must say which post each entity is in: by a column "row", or "id" as in {data.name}.'
        )
    cells = columns.cells(table, own).str.replace(r"^(\d+)\.0$", "${1}")
    if len(strays := cells.filter(~cells.is_in(known.implode()).fill_null(False)).unique(maintain_order=True)):
        raise TopoiError(f'{table.name}: "{own}" has {listed(strays, most=3)}, which is not {where} of {data.name}.')
    if len(
        twice := cells.filter(cells.is_in(known.filter(known.is_duplicated()).implode())).unique(maintain_order=True)
    ):
        raise TopoiError(
            f'{data.name} has {listed(twice, most=3)} twice {where}. Use a column "row" in {table.name} instead.'
        )
    places = {cell: place for place, cell in enumerate(known)}
    return [places[cell] for cell in cells]


def _located(text: str, start: int | None, end: int | None, phrase: str | None) -> tuple[int, int] | None:
    """A phrase that is not at its offsets, as when they count an emoji twice, is looked for nearby."""
    if phrase and (start is None or text[start:end].strip().casefold() != phrase.casefold()):
        pattern = r"\s+".join(map(re.escape, phrase.split()))
        found = list(re.finditer(rf"(?i)(?<!\w){pattern}(?!\w)", text)) or list(re.finditer(f"(?i){pattern}", text))
        if not found:
            return None
        start, end = min(found, key=lambda each: abs(each.start() - (start or 0))).span()
    if start is None or end is None or not 0 <= start < min(end, len(text)):
        return None
    lead, last = len(text) - len(text.lstrip()), len(text.rstrip())
    return max(start, lead) - lead, max(min(end, last) - lead, 0)


def _column(table: Table, names: Sequence[str]) -> pl.Series:
    return columns.cells_or_nulls(table, columns.usual_column(table, names))


def _numbers(table: Table, names: Sequence[str]) -> pl.Series:
    cells = _column(table, names).replace("NA", None)
    numbers = cells.str.replace(r"[.,]0$", "").cast(pl.Int64, strict=False)
    if len(others := cells.filter(numbers.is_null()).drop_nulls()):
        raise TopoiError(
            f'{table.name}: "{cells.name}" has {listed(others, most=3)}, where a character\'s number is needed.'
        )
    return numbers


def _labels(table: Table, name: str, known: dict[str, str]) -> tuple[pl.Series, dict[str, str]]:
    cells = _column(table, [name]).replace(["NA", "N/A", "#N/A"], None)
    found = label_key(cells.str.replace_all("_", " ")).replace_strict(known, default=None, return_dtype=pl.String)
    if len(others := cells.filter(found.is_null()).drop_nulls().unique(maintain_order=True)):
        raise TopoiError(
            f"{table.name}: {listed(others, 3)} is not a {name}. Use {listed(dict.fromkeys(known.values()), 30)}."
        )
    uses = pl.DataFrame({"ours": found, "theirs": cells}).drop_nulls().group_by("ours", "theirs").len()
    return found, {ours: theirs for ours, theirs, _ in uses.sort("len", "theirs").rows() if ours != NONE}
