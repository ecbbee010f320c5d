"""The entities that a program decides on: the user's spans, and phrases found in the text."""

from dataclasses import replace

import polars as pl

from topoi.concepts.entities.names import entity_keys
from topoi.concepts.entities.phrases import find_phrases, is_subject
from topoi.jobs.opinions.design import Design
from topoi.jobs.opinions.morality import NONE
from topoi.jobs.opinions.posts import Posts

_WORDS, _REACH = 2, 60  # read on each side of a phrase, and the characters in which they are looked for
_PERSON_LIKE = r"^@|^\p{Lu}|[^su]s$|(?i:men|people|children|police|government|^(me|we|us|you|they|them|he|him|she))$"


def find_mentions(posts: Posts, design: Design) -> pl.DataFrame:
    """Phrases are found in the posts without spans.

    The columns are those of `SPANS`, and: marked, phrase, before, after, part and entity.
    """
    given = posts.spans if design.roles else posts.spans.clear()
    searched = posts.frame.filter(~pl.col("row").is_in(given["row"].implode()), bool(design.roles))
    found = find_phrases(searched["body"].to_list())
    found = found.select(searched["row"].gather(found["text"]), "start", "end", marked=False)
    every = pl.concat([given.with_columns(marked=True), found], how="diagonal").sort("row", "start", "end")

    bodies, parts = dict(posts.frame.select("row", "body").rows()), []
    for row, start, end in every.select("row", "start", "end").iter_rows():
        body = bodies[row]
        before, after = body[max(start - _REACH, 0) : start].split()[-_WORDS:], body[end : end + _REACH]
        actor = not design.learns_roles and is_subject(after)
        parts.append((body[start:end].strip(), " ".join(before), " ".join(after.split()[:_WORDS]), actor))
    schema = dict.fromkeys(("phrase", "before", "after"), pl.String) | {"actor": pl.Boolean}
    every = every.hstack(pl.DataFrame(parts, schema, orient="row"))
    named = pl.col("marked") | pl.col("phrase").str.contains(_PERSON_LIKE)
    part = pl.when("actor").then(pl.lit("actor")).when(named).then(pl.lit("target")).otherwise(pl.lit(NONE))
    return every.with_columns(part=part, entity=entity_keys(every["phrase"], design.aliases)).drop("actor")


def lessons(posts: Posts, design: Design) -> tuple[Posts, pl.DataFrame]:
    """The posts and mentions to learn from. A post with marked roles comes twice, since the model will meet both kinds:
    as it is, and after the table's last row as raw text. There, the first phrase in each span has that span's labels,
    and a phrase outside them has no role."""
    mentions = find_mentions(posts, design)
    if not design.learns_roles:
        return posts, mentions
    cast, later = (
        posts.where(pl.col("row").is_in(posts.spans.drop_nulls("role")["row"].implode())),
        pl.col("row") + posts.theirs.height,
    )
    found, keys = find_mentions(cast.raw, design).drop("role", "polarity"), ["row", "start"]
    pairs = (
        found.select(*keys, "end")
        .join(cast.spans, on="row")
        .filter(pl.col("start") < pl.col("end_right"), pl.col("start_right") < pl.col("end"))
    )
    first = pl.col("start") == pl.col("start").min().over("row", "start_right", "end_right")
    labels = pairs.select(*keys, pl.when(first).then("role"), pl.when(first).then("polarity"), inside=True)
    found = found.join(
        labels.sort("role", "polarity", nulls_last=True).unique(keys, keep="first"),
        on=keys,
        how="left",
        maintain_order="left",
    )
    found = found.with_columns(later, role=pl.when("inside").then("role").otherwise(pl.lit(NONE)))
    frame = pl.concat([posts.frame, cast.frame.with_columns(later)])
    return replace(posts, frame=frame), pl.concat([mentions, found.select(mentions.columns)])


def anchors(mentions: pl.DataFrame) -> pl.Series:
    """For one mention of each post, its entity: the one that most posts have. Tying a post to others through one entity
    only leaves no cycle, so that probabilities stay exact."""
    usable = ~pl.col("entity").is_in(["i", "you", "he", "she", "they"])  # each post has its own
    posts = pl.when(usable).then(pl.col("row").n_unique().over("entity")).otherwise(0)
    counted = mentions.with_columns(posts=posts)
    first = (pl.int_range(pl.len()) == pl.col("posts").arg_max()).over("row")
    return counted.select(anchor=pl.when(first & (pl.col("posts") > 1)).then("entity")).to_series()
