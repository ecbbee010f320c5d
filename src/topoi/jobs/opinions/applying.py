"""Runs a model's program on posts, a batch at a time, and turns its probabilities into decisions."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import polars as pl

from topoi.jobs.opinions.design import Aspect, Design
from topoi.jobs.opinions.mentions import anchors, find_mentions
from topoi.jobs.opinions.model import OpinionModel
from topoi.jobs.opinions.morality import NONE
from topoi.jobs.opinions.posts import Posts
from topoi.jobs.opinions.program import mention_id, post_id, program_tables
from topoi.jobs.opinions.spans import WRITTEN
from topoi.jobs.rules.model import ground_with
from topoi.jobs.rules.solving import Settings, check_evidence, solve
from topoi.logic.program import Literal, Program
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError
from topoi.runtime.progress import Forecast, progress

_BATCH = 1_000_000  # characters
# F1 is highest if a label is given from half of the F1 that can be reached.
_LIKELY, _CAST = 1 / 3, 0.2  # one of several labels; and having a role at all, which is harder to tell


@dataclass(frozen=True, eq=False)
class Reading:
    """What a model or the labels say."""

    posts: pl.DataFrame  # row, a list of values for each aspect, and from a model a probability for each value
    mentions: pl.DataFrame  # row, start, end, phrase, entity, role and polarity, which are null where there is none
    exact: bool = True


def apply_model(model: OpinionModel, posts: Posts, hidden: Collection[str] = ()) -> Reading:
    """No rule passes on what the `hidden` predicates say."""
    design, mentions = model.design, find_mentions(posts, model.design)
    mentions = mentions.with_columns(anchors(mentions))
    batches, parts = list(_batches(posts, mentions)), []
    with progress(f"Reading {posts.frame.height:,} posts", len(batches)) as bar:
        advance = Forecast("Reading the posts", len(batches), bar)
        for batch in batches:
            own = mentions.join(batch.frame, on="row", how="semi", maintain_order="left")
            tables, exact = probabilities(model, batch, own, hidden)
            decided = batch.frame.select("row", post_id())
            for aspect in design.aspects.values():
                decided = _with_aspect(decided, tables[aspect.predicate], aspect)
            parts.append(Reading(decided.drop("post"), _with_roles(own, decided, tables, design), exact))
            advance(1)
    return Reading(
        pl.concat(each.posts for each in parts).sort("row"),
        pl.concat(each.mentions for each in parts).sort("row", "start", "end"),
        all(each.exact for each in parts),
    )


def _batches(posts: Posts, mentions: pl.DataFrame) -> Iterator[Posts]:
    """Posts that an entity ties together stay together, as far as they fit."""
    ties = mentions.select("row", "anchor").drop_nulls()
    order = posts.frame.select("row", "body").join(ties, on="row", how="left").sort("anchor", "row")
    order = order.with_columns(batch=pl.col("body").str.len_chars().cast(pl.Int64).cum_sum() // _BATCH)
    for own in order.partition_by("batch"):
        yield posts.where(pl.col("row").is_in(own["row"].implode()))


def _without(program: Program, hidden: Collection[str]) -> Program:
    dropped = set()
    for rule in program.rules:
        used = {each.predicate for each in rule.parts() if isinstance(each, Literal)}
        if used & set(hidden) and any(program.predicates[name].is_open for name in used - set(hidden)):
            dropped.add(rule.statement)
    statements = program.statements
    return program.keeping([at for at, each in enumerate(statements) if at not in dropped or each.weight is None])


def probabilities(
    model: OpinionModel, posts: Posts, mentions: pl.DataFrame, hidden: Collection[str] = ()
) -> tuple[dict[str, pl.DataFrame], bool]:
    """Each open predicate's `id`, `label` and `value`, and whether those are exact."""
    program = _without(model.load_program(program_tables(posts, mentions, model.design, False), "apply"), hidden)
    wanted = [
        *(each.predicate for each in model.design.aspects.values()),
        *["Role", "Polarity"] * bool(model.design.roles),
    ]
    for name in wanted:
        if (
            name not in program.predicates
            or not program.predicates[name].is_open
            or len(program.predicates[name].arguments) != 2
        ):
            raise TopoiError(
                f"{program.name} must keep its open predicate {name}, with two arguments. Pass the options that "
                "it was written with."
            )
    grounding = ground_with(program, model.rules)
    check_evidence(grounding)
    solution = solve(grounding, Settings("marginal", defaults.TIME_LIMIT, model.supplies.seed), grounding.network)
    tables = {}
    for name in wanted:
        relation = grounding.database.relations[name]
        targets = relation.predicate.targets
        assert targets is not None
        values = solution.values[relation.targets.start : relation.targets.stop].round(6)
        tables[name] = targets.select(id=pl.nth(0), label=pl.nth(1), value=values)
    return tables, solution.status == "exact"


def _with_aspect(posts: pl.DataFrame, table: pl.DataFrame, aspect: Aspect) -> pl.DataFrame:
    value, label = pl.col("value"), pl.col("label")
    chosen = label.sort_by(-value, maintain_order=True).head(
        (value >= _LIKELY).sum().clip(aspect.least) if aspect.several else 1
    )
    decided = table.group_by("id").agg(
        chosen.alias(aspect.name),
        *(
            value.filter(label == each).first().round(4).alias(f"{aspect.name}_{each}")
            for each in aspect.values
            if aspect.learned
        ),
    )
    if not aspect.learned:
        decided = decided.with_columns(pl.col(aspect.name).list.filter(pl.element() != NONE))
    return posts.join(decided, left_on="post", right_on="id", how="left", maintain_order="left")


def _with_roles(
    mentions: pl.DataFrame, posts: pl.DataFrame, tables: dict[str, pl.DataFrame], design: Design
) -> pl.DataFrame:
    """The likeliest role of those that belong to the foundation that was chosen, and a polarity that fits it."""
    if not design.roles:
        return mentions.select(WRITTEN)
    own = mentions.drop("role", "polarity").with_columns(mention_id().alias("id"))
    own = own.join(posts.select("row", pl.col("foundation").list.first()), on="row", maintain_order="left")
    chances, value = tables["Role"].filter(pl.col("label") != NONE), pl.col("value")
    cast = chances.group_by("id").agg(cast=value.sum() >= (_CAST if design.learns_roles else 0.01))
    belongs = pl.DataFrame(design.belongs, ["label", "foundation"], orient="row")
    fitting = chances.join(own.select("id", "foundation"), on="id").join(
        belongs, on=["label", "foundation"], how="semi"
    )
    for name, table in (("role", fitting), ("polarity", tables["Polarity"].filter(pl.col("label") != NONE))):
        best = (
            table.sort("value", "label", descending=True)
            .unique("id", keep="first")
            .select("id", pl.col("label").alias(name))
        )
        own = own.join(best, on="id", how="left", maintain_order="left")
    lights = {} if design.learns_polarity else {each.name: each.light for each in design.roles if each.light}
    own = own.join(cast, on="id", maintain_order="left").with_columns(role=pl.when("cast").then("role"))
    polarity = pl.col("role").replace_strict(lights, default=pl.col("polarity"), return_dtype=pl.String)
    return own.with_columns(polarity=pl.when(pl.col("role").is_not_null()).then(polarity)).select(WRITTEN)
