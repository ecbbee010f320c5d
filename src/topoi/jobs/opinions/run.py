"""From posts and a model to decisions for each post and entity, and to what the report shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from topoi.concepts.entities.names import entity_names
from topoi.jobs.grouping import read_clusters, read_groups
from topoi.jobs.opinions.applying import Reading, apply_model
from topoi.jobs.opinions.design import ASPECTS, LEAST_LABELS, Design
from topoi.jobs.opinions.findings import Findings, find
from topoi.jobs.opinions.mentions import find_mentions
from topoi.jobs.opinions.model import OpinionModel
from topoi.jobs.opinions.morality import NONE, ROLES
from topoi.jobs.opinions.posts import Posts
from topoi.jobs.opinions.scoring import LEAST_SCORED, Score, score_model
from topoi.jobs.results import UNLISTED, Result
from topoi.runtime.errors import TopoiError
from topoi.stats.folds import assign_folds
from topoi.tables import columns
from topoi.tables.dates import periods, read_dates
from topoi.tables.read import Table
from topoi.tables.spelling import LABEL_JOINER, respelled
from topoi.tables.write import with_ours

_FOLDS = 5


@dataclass(frozen=True, eq=False)
class OpinionsResult(Result):
    posts: int
    sources: dict[str, str]  # for each aspect, and the roles: "labels", or else the codebook or the rule that decides
    scores: tuple[Score, ...]
    scored_on: str  # "held-out labels", "these labels" or "the model's held-out labels"
    labels: Findings | None
    output: Findings | None
    hidden: tuple[str, ...]  # what `output` was not told, although the tables' model was
    notes: tuple[str, ...]
    provenance: dict[str, Any]

    rows: pl.DataFrame  # the user's columns, then ours
    entities: pl.DataFrame  # row (from 1), start, end, phrase, entity, role, polarity
    readings: Mapping[str, Reading] = field(metadata=UNLISTED)  # by the findings' source; their posts have `body`
    model: OpinionModel = field(metadata=UNLISTED)


def comparisons(table: Table, posts: Posts, names: Mapping[str, Any]) -> pl.DataFrame:
    """For each post: row, body, by, period, and its cluster, which is its author or else its text."""
    rows, nothing = posts.frame["row"], pl.repeat(None, table.frame.height, dtype=pl.String, eager=True)
    by = read_groups(table, names["by"]) if names["by"] and not names["by_aspect"] else nothing
    when = names["time"] and read_dates(columns.cells(table, names["time"]), f'{table.name}, column "{names["time"]}"')
    cluster = (
        pl.Series(read_clusters(table, names["group"])).gather(rows)
        if names["group"]
        else posts.frame["key"].rank("dense")
    )
    period = periods(when) if names["time"] else nothing
    return posts.frame.select("row", "body", by=by.gather(rows), period=period.gather(rows), cluster=cluster)


def check_groups(design: Design, aspect: str | None) -> None:
    if aspect and (aspect not in design.aspects or design.aspects[aspect].several):
        raise TopoiError(
            f"--by {aspect} needs one {aspect} for each post. Name a column or a codebook with --{aspect}."
        )


def held_out_scores(blank: OpinionModel, posts: Posts, clusters: pl.Series, device: str) -> list[Score]:
    """Of a model that learns from all but a fifth of the labelled posts. Authors stay whole if there are enough."""
    design = blank.design
    known = posts.labelled(list(design.aspects), bool(design.roles))
    own, units = posts.where(known), clusters.filter(known)
    units = units if units.n_unique() >= 2 * _FOLDS else own.frame["key"].rank("dense")
    held = pl.Series(
        assign_folds(units.to_numpy(), np.zeros(len(units), bool), _FOLDS, np.random.default_rng(blank.supplies.seed))
        == 0
    )
    rest = own.where(~held & ~own.frame["key"].is_in(own.frame["key"].filter(held).implode()))
    left = [rest.frame[name].count() for name in design.aspects if design.learned(name)]
    left += [
        rest.spans[name].count()
        for name, learns in (("role", design.learns_roles), ("polarity", design.learns_polarity))
        if learns
    ]
    if held.sum() < LEAST_SCORED or min(left) < LEAST_LABELS / 2:
        return []
    return score_model(blank.trained(rest, device), own.where(held))


def run_opinions(
    model: OpinionModel, table: Table, posts: Posts, compared: pl.DataFrame, provenance: dict[str, Any]
) -> OpinionsResult:
    """Without scores. `compared` is from `comparisons`."""
    design, names = model.design, provenance["options"]
    aspect = names["by_aspect"]
    told = blind = apply_model(model, posts)
    hidden = ["Context"] * bool(names["by"] and design.contexts) + (
        [ASPECTS[aspect][0]] if aspect and design.learned(aspect) else []
    )
    if hidden or (names["by"] in posts.theirs and design.edited):
        theirs = posts.theirs.with_columns(
            pl.lit("hidden").alias(name) for name in [names["by"]] if name in posts.theirs
        )
        blind = apply_model(model, replace(posts, theirs=theirs), hidden)
    marked = find_mentions(posts.where(pl.col("row").is_in(posts.spans["row"].implode())), design).select(
        told.mentions.columns
    )
    every = pl.concat([told.mentions, marked])
    named = dict(zip(every["entity"], entity_names(every["phrase"], every["entity"], design.aliases), strict=True))
    entity = pl.col("entity").replace_strict(named, return_dtype=pl.String)

    readings = {
        "labels": _of_labels(posts, marked.with_columns(entity), compared, aspect),
        "model output": _of_model(
            replace(blind, mentions=blind.mentions.with_columns(entity)), told, posts, compared, design, aspect
        ),
    }
    # A role says which foundation its post has by definition, so that is no outcome.
    outcomes = ({"by": names["by"]} if names["by"] and aspect != "foundation" else {}) | (
        {"stance": "stance"} if aspect != "stance" else {}
    )
    found = {
        source: _findings(each, readings["labels"], design, outcomes, provenance["seed"])
        for source, each in readings.items()
    }
    indents = table.frame[names["text"]].cast(pl.String).str.extract(r"^(\s*)").str.len_chars()  # spans count without
    spelt = pl.col("role", "polarity").replace(dict(design.spellings))
    return OpinionsResult(
        posts=posts.frame.height,
        sources=_sources(design),
        scores=(),
        scored_on="",
        labels=found["labels"],
        output=found["model output"],
        hidden=tuple(name for each in hidden for name in (design.contexts if each == "Context" else [aspect])),
        notes=("Some probabilities were sampled, and may differ a little between runs.",) * (not told.exact),
        provenance=provenance,
        rows=_rows(table, told, model, posts),
        entities=told.mentions.with_columns(
            entity, spelt, pl.col("start", "end") + indents.gather(told.mentions["row"]), row=pl.col("row") + 1
        ),
        readings=readings,
        model=model,
    )


def _of_labels(posts: Posts, marked: pl.DataFrame, compared: pl.DataFrame, aspect: str | None) -> Reading:
    frame = compared.hstack(posts.frame.select(name for name in ASPECTS if name in posts.frame))
    frame = frame.with_columns(cast=pl.col("row").is_in(marked.drop_nulls("role")["row"].implode()))
    light = pl.col("role").replace_strict(
        {each.name: each.light for each in ROLES}, default=None, return_dtype=pl.String
    )
    mentions = marked.filter(pl.col("role") != NONE).with_columns(polarity=pl.coalesce("polarity", light))
    return Reading(
        frame.with_columns(by=pl.col(aspect).list.first()) if aspect and aspect in frame else frame, mentions
    )


def _of_model(
    blind: Reading, told: Reading, posts: Posts, compared: pl.DataFrame, design: Design, aspect: str | None
) -> Reading:
    """Where the groups are an aspect's values, a post's is its label, or else the model's."""
    frame = compared.hstack(blind.posts.select(list(design.aspects))).with_columns(cast=bool(design.roles))
    if aspect:
        given = told.posts[aspect].list.first()
        labels = (
            respelled(posts.frame[aspect].list.first(), pl.Series(design.aspects[aspect].values))
            if aspect in posts.frame
            else given
        )
        frame = frame.with_columns(by=labels.fill_null(given))
    return replace(blind, posts=frame)


def _findings(
    reading: Reading, labels: Reading, design: Design, outcomes: Mapping[str, str], seed: int
) -> Findings | None:
    """A model's output is left out for whatever every post has a label of."""
    gold, posts, known = reading is labels, reading.posts, labels.posts
    aspects = [
        name for name in design.aspects if name in posts and (gold or name not in known or known[name].null_count())
    ]
    if not gold and known["cast"].all():
        reading = replace(reading, posts=posts.with_columns(cast=False))
    found = find(reading, aspects, {key: name for key, name in outcomes.items() if key in posts}, gold, seed)
    return found if found.shares or found.casts else None


def _sources(design: Design) -> dict[str, str]:
    found = {name: "labels" if each.learned else str(each.codebook) for name, each in design.aspects.items()}
    return (
        found
        | ({"roles": "labels" if design.learns_roles else "grammar"} if design.roles else {})
        | ({"polarity": "labels"} if design.learns_polarity else {})
    )


def _rows(table: Table, reading: Reading, model: OpinionModel, posts: Posts) -> pl.DataFrame:
    aspects = list(model.design.aspects)
    ours = reading.posts.select(
        "row", pl.col(aspects).list.join(LABEL_JOINER).replace("", None), pl.exclude("row", *aspects)
    )
    ours = ours.with_columns(model.is_example(posts))
    every = pl.select(row=pl.int_range(table.frame.height)).join(ours, on="row", how="left", maintain_order="left")
    return with_ours(table.frame, every.drop("row"))
