"""Writes the rule program for a design, and the tables that it reads."""

import re
from importlib.resources import files
from itertools import product

import jinja2
import polars as pl

from topoi.jobs.opinions.design import Design
from topoi.jobs.opinions.morality import NEGATIVE, NONE, POSITIVE, cast
from topoi.jobs.opinions.posts import Posts
from topoi.logic.syntax.parsing import quoted
from topoi.tables.read import Table

NAME = "opinions.topoi"


def write_program(design: Design) -> str:
    environment = jinja2.Environment(trim_blocks=True, undefined=jinja2.StrictUndefined)
    environment.filters["constant"] = quoted
    template = environment.from_string((files("topoi.jobs.opinions") / "template.topoi").read_text(encoding="utf-8"))
    casts = [
        (value, part, tone, *((role.name, role.light or tone) if (role := cast(own, part, tone)) else (NONE, NONE)))
        for (value, own), part, tone in product(design.foundations.items(), ("actor", "target"), (POSITIVE, NEGATIVE))
    ]
    return re.sub("\n{3,}", "\n\n", template.render(design=design, aspects=design.aspects, casts=casts)).strip() + "\n"


def program_tables(posts: Posts, mentions: pl.DataFrame, design: Design, teaching: bool) -> dict[str, Table]:
    """`mentions` has an `anchor` too. Only for `teaching` are there labels."""
    post = post_id()
    labelled = [each for each in design.aspects.values() if teaching and each.learned]
    ours = posts.frame.select(post, "body", *(pl.col(each.name).list.first() for each in labelled if not each.several))
    taken = {*ours.columns, *design.aspects, "value"}
    theirs = posts.theirs.select(name for name in posts.theirs.columns if name.casefold().strip() not in taken)
    frames = {
        "posts.csv": ours.hstack(theirs[posts.frame["row"] % theirs.height]) if theirs.width else ours,
        "context.csv": posts.frame.select(post, fact="context").explode("fact").drop_nulls(),
    }
    for aspect in (each for each in labelled if each.several):
        pairs = posts.frame.drop_nulls(aspect.name).join(
            pl.DataFrame({"label": aspect.values}), how="cross", maintain_order="left_right"
        )
        frames[f"{aspect.name}.csv"] = pairs.select(
            post, "label", value=pl.col(aspect.name).list.contains(pl.col("label")).cast(pl.Int8)
        )
    mentions = mentions.with_columns(pl.col("marked") & pl.col("role").ne_missing(NONE))
    if not teaching:
        mentions = mentions.with_columns(role=pl.lit(None, pl.String), polarity=pl.lit(None, pl.String))
    frames["mentions.csv"] = _mentions(posts, mentions, design, teaching).select(
        mention_id(),
        post,
        "phrase",
        "before",
        "after",
        "part",
        "entity",
        "anchor",
        "familiar",
        "marked",
        "role",
        "polarity",
    )
    listed = mentions.filter("marked").group_by("row", maintain_order=True)
    frames["lists.csv"] = listed.agg(phrases=pl.col("phrase").str.join("; ")).select(post, "phrases")
    sides = pl.DataFrame(
        {"side": design.aspects["stance"].values if "stance" in design.aspects else ()}, {"side": pl.String}
    )
    frames["regards.csv"] = (
        mentions.select(entity="anchor")
        .drop_nulls()
        .unique(maintain_order=True)
        .join(sides, how="cross", maintain_order="left_right")
    )
    return {name: Table(frame, name, "") for name, frame in frames.items()}


def post_id() -> pl.Expr:
    return pl.format("p{}", pl.col("row") + 1).alias("post")


def mention_id() -> pl.Expr:
    return pl.format("p{}:{}-{}", pl.col("row") + 1, "start", "end").alias("mention")


def _mentions(posts: Posts, mentions: pl.DataFrame, design: Design, teaching: bool) -> pl.DataFrame:
    """A polarity is no label where a label says that the entity, or its whole post, has no role."""
    frame = posts.frame if teaching and design.learned("foundation") else posts.frame.clear()
    amoral = [value for value, own in design.foundations.items() if own is None]
    rows = frame.filter(pl.col("foundation").list.first().is_in(amoral))["row"] if frame.height else frame["row"]
    role, polarity = pl.col("role"), pl.col("polarity")
    has_role = role.ne_missing(NONE) & ~pl.col("row").is_in(rows.implode())
    return mentions.with_columns(
        familiar=pl.when(pl.col("entity").is_in(list(design.familiar))).then("entity"),
        marked=pl.col("marked").cast(pl.Int8),
        polarity=pl.when(has_role & (polarity != NONE)).then(polarity),
    )
