"""What the labels, or a model's output, say by group and over time. Only labels are tested."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from topoi.analysis.association import measure_associations
from topoi.analysis.labelling import LEVEL, MIN_ROWS, Labelling, count_shuffles
from topoi.analysis.prevalence import BLANK, Corpus, Difference, Prevalence, adjusted, contrasts, estimate
from topoi.jobs.grouping import members
from topoi.jobs.opinions.applying import Reading
from topoi.stats.intervals import Estimate, share
from topoi.tables.labelsets import each_label, marks

_ENTITIES, _STATEMENTS, _EXAMPLES, _LEAST_POSTS = 8, 40, 8, 2
_TREND_GROUPS = 4  # at most, to be shown apart


@dataclass(frozen=True)
class Cast:
    """An entity in a group's posts."""

    group: str | None
    entity: str
    posts: int
    role: str  # its commonest
    role_posts: int
    negative: float  # the share of its mentions in a bad light
    examples: tuple[int, ...]  # rows from 1


@dataclass(frozen=True)
class Statement:
    """When `entity` has `role`, the `outcome` is `value` in a `share` of the posts."""

    entity: str
    role: str
    outcome: str
    value: str
    posts: int
    share: float
    elsewhere: float
    examples: tuple[int, ...]
    interval: Estimate | None = None  # this and the rest only on labels
    p: float | None = None
    q: float | None = None

    @property
    def passed(self) -> bool:
        return self.q is not None and self.q <= LEVEL


@dataclass(frozen=True)
class Trend:
    aspect: str
    group: str | None
    periods: dict[str, int]  # with their posts
    shares: dict[str, list[float]]  # by value, in each period


@dataclass(frozen=True)
class Findings:
    source: str  # "labels" or "model output"
    entity_posts: int
    casts: tuple[Cast, ...]
    statements: tuple[Statement, ...]
    shares: dict[str, list[Prevalence]]  # by aspect
    differences: tuple[Difference, ...]
    trends: tuple[Trend, ...]


def find(reading: Reading, aspects: Sequence[str], outcomes: Mapping[str, str], gold: bool, seed: int) -> Findings:
    """Its posts also have `by`, `period`, `cluster` and `cast`: whether their entities count. `outcomes` are those of
    its columns that statements are about, with their names."""
    posts, mentions = reading.posts, reading.mentions.drop_nulls("role")
    shares, differences, trends = {}, list[Difference](), list[Trend]()
    for name in aspects:
        own = posts.drop_nulls(name)
        if values := each_label(own[name]).value_counts().sort("count", name, descending=[True, False])[name].to_list():
            shares[name], gaps = _shares(own, name, values, gold)
            differences += gaps
            trends += _trends(own, name, values)
    cast = posts.filter("cast")
    statements = [
        each for column, name in outcomes.items() for each in _statements(cast, mentions, column, name, gold, seed)
    ]
    if gold:
        tests = adjusted([*differences, *statements])
        differences, statements = (
            [e for e in tests if isinstance(e, Difference)],
            [e for e in tests if isinstance(e, Statement)],
        )
    else:  # by frequency, since the most striking of many untested gaps would mostly be luck
        statements.sort(key=lambda each: -each.posts)
    casts = _casts(mentions.join(cast.select("row", "by"), on="row", maintain_order="left"))
    return Findings(
        "labels" if gold else "model output",
        cast.height,
        tuple(casts),
        tuple(statements),
        shares,
        tuple(differences),
        tuple(trends),
    )


def _shares(posts: pl.DataFrame, name: str, values: list[str], gold: bool) -> tuple[list[Prevalence], list[Difference]]:
    itself = posts[name].list.first().eq_missing(posts["by"]).all()
    groups = members(posts["by"]) if posts["by"].count() and not itself else {}
    corpus, table = Corpus(groups, _clusters(posts), np.full(posts.height, gold)), marks(posts[name], values)
    found = [estimate(corpus, value, own, 0 * own, own) for value, own in zip(values, table.T, strict=True)]
    gaps = contrasts([each for _, own, _ in found for each in own], table)
    return [each for own, _, _ in found for each in own], [
        replace(each, concept=f"{name}: {each.concept}") for each in gaps
    ]


def _trends(posts: pl.DataFrame, name: str, values: list[str]) -> Iterator[Trend]:
    dated = posts.drop_nulls("period")
    groups = members(dated["by"]) if 1 < dated["by"].drop_nulls().n_unique() <= _TREND_GROUPS else {}
    for group, own in ((None, dated), *((group, dated[rows]) for group, rows in groups.items() if group != BLANK)):
        if own.height:
            table, periods = marks(own[name], values), members(own["period"])
            means = np.array([table[rows].mean(axis=0) for rows in periods.values()]).round(4)
            yield Trend(
                name,
                group,
                {key: len(rows) for key, rows in periods.items()},
                dict(zip(values, means.T.tolist(), strict=True)),
            )


def _casts(mentions: pl.DataFrame) -> Iterator[Cast]:
    for group, rows in members(mentions["by"]).items():
        own = mentions[rows]
        uses = own.group_by("entity").agg(
            posts=pl.col("row").n_unique(), negative=(pl.col("polarity") == "negative").mean()
        )
        uses = uses.filter(pl.col("posts") >= _LEAST_POSTS).sort("posts", "entity", descending=[True, False])
        for entity, posts, negative in uses.head(_ENTITIES).rows():
            role, held = _by_frequency(own.filter(entity=entity), "role").row(0)
            yield Cast(
                group if mentions["by"].count() else None,
                entity,
                posts,
                role,
                len(held),
                negative or 0.0,
                _spread(held),
            )


def _statements(
    posts: pl.DataFrame, mentions: pl.DataFrame, column: str, name: str, gold: bool, seed: int
) -> Iterator[Statement]:
    """The pairs are chosen by their frequency, without a look at the outcome."""
    outcome = posts[column].list.first() if posts[column].dtype == pl.List else posts[column]
    posts, outcome = posts.filter(outcome.is_not_null()), outcome.drop_nulls()
    if outcome.n_unique() < 2:
        return
    values, labels = np.unique(outcome.to_numpy(), return_inverse=True)
    sample, numbers = Labelling(labels, len(values), _clusters(posts)), posts["row"].to_numpy()
    pairs = _by_frequency(mentions.join(posts, on="row", how="semi"), "entity", "role").head(_STATEMENTS).rows()
    usable = [(entity, role, np.searchsorted(numbers, rows)) for entity, role, rows in pairs]
    usable = [each for each in usable if (sample.can_test(each[2]) if gold else MIN_ROWS <= len(each[2]) < len(sample))]
    shuffles, rng = count_shuffles(4 * _STATEMENTS), np.random.default_rng(seed)
    tests = measure_associations(sample, [rows for *_, rows in usable], shuffles, rng) if gold and usable else []
    for at, (entity, role, rows) in enumerate(usable):
        inside, outside = sample.targets[rows].mean(axis=0), sample.targets[~sample.mask(rows)].mean(axis=0)
        label = tests[at].label if gold else int((inside - outside).argmax())
        found = Statement(
            entity,
            role,
            name,
            str(values[label]),
            len(rows),
            inside[label],
            outside[label],
            _spread(numbers[rows].tolist()),
        )
        yield (
            replace(found, interval=share(labels[rows] == label, sample.groups[rows]), p=tests[at].p) if gold else found
        )


def _by_frequency(mentions: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """The keys, and their posts' rows."""
    return (
        mentions.group_by(keys).agg(pl.col("row").unique().sort()).sort(-pl.col("row").list.len().cast(pl.Int64), *keys)
    )


def _clusters(posts: pl.DataFrame) -> NDArray[np.intp]:
    return posts["cluster"].rank("dense").to_numpy().astype(np.intp) - 1


def _spread(rows: Sequence[int]) -> tuple[int, ...]:
    return tuple(rows[round(at)] + 1 for at in np.linspace(0, len(rows) - 1, min(len(rows), _EXAMPLES)))
