"""How well a model does on labelled posts that it did not learn from."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from topoi.jobs.opinions.applying import Reading, apply_model
from topoi.jobs.opinions.model import OpinionModel
from topoi.jobs.opinions.morality import NONE, read_foundation
from topoi.jobs.opinions.posts import Posts
from topoi.models.ridge import Array
from topoi.tables.labelsets import each_label, marks
from topoi.tables.spelling import respelled

LEAST_SCORED = 10


@dataclass(frozen=True)
class Score:
    what: str
    scored: int  # labels
    f1: float  # the mean over the values, weighted by their labels
    baseline: float | None = None  # that of always giving the commonest


def score_model(model: OpinionModel, posts: Posts) -> list[Score]:
    """Posts are read from their raw text, since which entities a person marked gives away much about their labels."""
    design = model.design
    own = posts.where(posts.labelled(list(design.aspects), bool(design.roles)))
    if own.frame.height < LEAST_SCORED:
        return []
    raw, scores = apply_model(model, own.raw), []
    for name, aspect in design.aspects.items():
        if name in own.frame and (known := own.frame[name].is_not_null()).sum() >= LEAST_SCORED:
            gold, given = (
                _spelt(own.frame[name].filter(known), aspect.values, name, aspect.learned),
                raw.posts[name].filter(known),
            )
            scores += [_score(name, gold, given)] if each_label(gold).is_in(aspect.values).any() else []
    gold_spans = own.spans.filter(pl.col("role") != NONE)
    if design.roles and gold_spans.height >= LEAST_SCORED:
        marked = own.where(pl.col("row").is_in(gold_spans["row"].implode()))
        pairs = gold_spans.join(apply_model(model, marked).mentions, on=["row", "start", "end"], how="left")
        lists = pairs.select(pl.concat_list(name).list.drop_nulls() for name in ("role", "role_right"))
        scores += [
            _score("role, in raw text", *end_to_end(gold_spans, raw)),
            _score("role, of marked entities", *lists),
        ]
    return scores


def end_to_end(gold: pl.DataFrame, reading: Reading) -> tuple[pl.Series, pl.Series]:
    """Lists of the true and the given role. A gold entity is given that of the found one that overlaps it most. A
    found one that overlaps none, in a post that has some, has no true role."""
    found = (
        reading.mentions.drop_nulls("role").join(gold, on="row", how="semi").select("row", "start", "end", given="role")
    )
    overlap = pl.min_horizontal("end", "end_right") - pl.max_horizontal("start", "start_right")
    pairs = gold.join(found, on="row").filter(overlap > 0).sort(-overlap, "start_right")
    matched = gold.join(
        pairs.unique(keys := ["row", "start", "end"], keep="first").select(*keys, "given"), on=keys, how="left"
    )
    spare = found.join(pairs.select("row", start="start_right", end="end_right"), on=keys, how="anti")
    every = pl.concat([matched, spare], how="diagonal").select(
        pl.concat_list(name).list.drop_nulls() for name in ("role", "given")
    )
    return every["role"], every["given"]


def _spelt(gold: pl.Series, values: tuple[str, ...], name: str, learned: bool) -> pl.Series:
    """As the model spells them."""
    labels = each_label(gold).unique()
    spelt = dict(zip(labels, respelled(labels, pl.Series(values)), strict=True))
    if name == "foundation":
        named = {read_foundation(each)[0]: each for each in values if read_foundation(each)[0]}
        spelt = {
            label: own if own in values else named.get(read_foundation(own)[0], own) for label, own in spelt.items()
        }
    lists = gold.list.eval(pl.element().replace(spelt))
    return lists if learned else lists.list.filter(pl.element() != NONE)


def _score(what: str, gold: pl.Series, given: pl.Series) -> Score:
    names = each_label(gold).unique().sort().to_list()
    truth, guesses = marks(gold, names), marks(given.fill_null([]), names)
    commonest = np.broadcast_to(np.arange(len(names)) == truth.sum(axis=0).argmax(), truth.shape)
    return Score(what, int((gold.list.len() > 0).sum()), _f1(truth, guesses), _f1(truth, 1.0 * commonest))


def _f1(truth: Array, guesses: Array) -> float:
    sizes = truth.sum(axis=0)
    return float(sizes @ (2 * (truth * guesses).sum(axis=0) / (sizes + guesses.sum(axis=0))) / sizes.sum())
