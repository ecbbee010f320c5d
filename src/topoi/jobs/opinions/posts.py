"""The user's posts with whatever labels they have, made consistent with each other."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from topoi.jobs.opinions.morality import NONE, ROLES, cast, read_foundation
from topoi.jobs.opinions.spans import SPANS
from topoi.runtime.errors import TopoiError, counted, listed
from topoi.tables import columns
from topoi.tables.labelsets import (
    check_separators,
    compound_labels,
    each_label,
    label_lists,
    one_label,
    read_labels,
)
from topoi.tables.read import Table
from topoi.tables.spelling import label_key, text_key

_ROLES = {each.name: each for each in ROLES}


@dataclass(frozen=True, eq=False)
class Posts:
    """Those with a text."""

    frame: pl.DataFrame  # row (from 0), body, key, context, and for each labelled aspect a list of labels or null
    spans: pl.DataFrame  # see `SPANS`
    theirs: pl.DataFrame  # the user's whole table, for programs that were edited to read it

    def where(self, kept: pl.Series | pl.Expr) -> "Posts":
        frame = self.frame.filter(kept)
        return replace(self, frame=frame, spans=self.spans.join(frame, on="row", how="semi", maintain_order="left"))

    @property
    def raw(self) -> "Posts":
        return replace(self, spans=self.spans.clear())

    def labelled(self, aspects: Sequence[str], entities: bool) -> pl.Series:
        rows = self.spans.filter(pl.col("role").is_not_null() | pl.col("polarity").is_not_null())["row"]
        marked = pl.col("row").is_in(rows.implode()) & entities
        return self.frame.select(
            pl.any_horizontal(marked, *(pl.col(each).is_not_null() for each in aspects if each in self.frame))
        ).to_series()


def read_posts(
    table: Table, text: str, labels: Mapping[str, str], contexts: Sequence[str], spans: pl.DataFrame | None
) -> tuple[Posts, list[str]]:
    """`labels` has the column of each labelled aspect. Also returns notes."""
    body = columns.texts(table, text)
    facts = [f"{name.casefold()}=" + label_key(_context(table, name)) for name in contexts]
    frame = pl.DataFrame({"body": body, "key": text_key(body)}).with_columns(
        row=pl.int_range(pl.len()),
        context=pl.concat_list(facts).list.drop_nulls() if facts else pl.lit([], pl.List(pl.String)),
        **{name: _labels(table, column, name) for name, column in labels.items()},
    )
    posts = Posts(frame, pl.DataFrame(schema=SPANS) if spans is None else spans, table.frame)
    empty = [f'{table.name}: "{text}" is empty in {counted(body.null_count(), "row")}, which keep their place.']
    posts, notes = _reconciled(posts.where(body.is_not_null()))
    return posts, [*empty * bool(body.null_count()), *notes]


def _context(table: Table, name: str) -> pl.Series:
    cells = columns.cells(table, columns.find_column(table, name, "--context"))
    if (count := label_key(cells).n_unique()) > columns.MAX_LABELS:
        raise TopoiError(f'{table.name}: "{name}" has {count:,} values, and a --context may have {columns.MAX_LABELS}.')
    return cells


def _labels(table: Table, column: str, aspect: str) -> pl.Series:
    """A stance or a foundation is one label, and "none" is then a label too."""
    cells, where = columns.label_cells(columns.cells(table, column)), f'{table.name}: in column "{column}"'
    written = cells.drop_nulls().unique(maintain_order=True)
    compound = written.str.contains(r"[;|]|^\[.*\]$").any() or bool(compound_labels(written.to_list()))
    if compound and aspect in ("reason", "frames"):
        check_separators(cells.drop_nulls(), where)
        lists = read_labels(cells, True)
    elif aspect == "frames":
        lists = read_labels(cells, False)
    elif written.str.contains(";").any():
        raise TopoiError(
            f"{where}, {listed(written.filter(written.str.contains(';')), 1)} is several labels. Keep one."
        )
    else:
        lists = label_lists(one_label(cells), False)
    if (count := each_label(lists).n_unique()) > columns.MAX_LABELS:
        raise TopoiError(
            f"{where} are {count:,} labels, and the limit is {columns.MAX_LABELS}. To leave it out, pass "
            f"--{aspect} none."
        )
    return lists


def _reconciled(posts: Posts) -> tuple[Posts, list[str]]:
    """ "actor" and "target" become roles, a post's roles give its foundation if nothing else does, and a role of
    another foundation is no label."""
    if not posts.spans["role"].count():
        return posts, []
    frame = posts.frame
    given = (
        dict(frame.select("row", pl.col("foundation").list.first()).drop_nulls().rows())
        if "foundation" in frame
        else {}
    )
    sides = {label: read_foundation(label) for label in sorted(set(given.values()))}
    roles, dropped = [], 0
    for (row,), own in posts.spans.group_by("row", maintain_order=True):
        cast_roles = [_ROLES[each] for each in own["role"] if each in _ROLES]
        named = Counter(each.foundation for each in cast_roles).most_common(1)
        foundation = sides[given[row]][0] if row in given else named[0][0] if named else None
        if row not in given and foundation:  # where its virtue and its vice are labels, the roles' tone must say which
            fitting = [label for label, (other, _) in sides.items() if other == foundation] or [foundation]
            tones = {each.tone for each in cast_roles if each.foundation == foundation and each.tone}
            fitting = [each for each in fitting if {sides[each][1]} == tones] if fitting[1:] else fitting
            given |= {row: fitting[0]} if fitting else {}
        for role, polarity in own.select("role", "polarity").rows():
            found = each.name if (each := cast(foundation, role, polarity)) else role
            fits = found in (None, NONE) or (found in _ROLES and _ROLES[found].foundation == foundation)
            roles.append(found if fits else None)
            dropped += not fits
    labels = frame["row"].replace_strict(given, default=None, return_dtype=pl.String)
    notes = [
        f'{counted(dropped, "role")} left out: they are not of their post\'s foundation, or are "actor" or '
        '"target" without the foundation and polarity that say which.'
    ]
    spans = posts.spans.with_columns(role=pl.Series(roles, dtype=pl.String))
    return replace(posts, frame=frame.with_columns(foundation=label_lists(labels, False)), spans=spans), notes * bool(
        dropped
    )
