"""Stance in 4forums threads: five folds by thread, with each model applied to its test threads alone."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import torch

import topoi
from benchmarks import data
from benchmarks.data import percent
from topoi.logic.ground.grounding import ground
from topoi.logic.learn.labels import read_labels
from topoi.logic.learn.losses import Contrast
from topoi.logic.learn.networks import Networks
from topoi.logic.learn.problem import Problem
from topoi.logic.learn.structured import PACE, global_epoch, make_batches
from topoi.logic.learn.training import Training
from topoi.logic.learn.weighing import Unknowns
from topoi.logic.network import violations
from topoi.logic.solve import highs
from topoi.logic.solve.parts import split
from topoi.logic.solve.repeated import Outcome
from topoi.logic.syntax.files import load_program
from topoi.logic.syntax.supplies import Supplies
from topoi.stats.folds import assign_folds
from topoi.stats.intervals import paired_change, share

TOPICS = ("abortion", "evolution", "gay_marriage", "gun_control")
TEXT = """
given Post(post, thread, author, body: text) from "posts.csv"
open Stance(post, side: one of {pro, anti}) labels "posts.csv" (post, stance)
net reader = text
reader(Body): Post(P, _, _, Body) -> Stance(P, S)
"""
THREADS = """
given Reply(post, parent) from "posts.csv"
open Holds(author, thread, side: one of {pro, anti})
hard: Post(P, T, A, _) & Holds(A, T, S) -> Stance(P, S)
learn 0.1: Reply(P, Q) & Post(P, T, A, _) & Post(Q, T, B, _) & A != B & Holds(B, T, S) -> !Holds(A, T, S)
"""
AUTHORS = """
given Said(author, thread, said: text) from "posts.csv"
open Leans(author, side: one of {pro, anti})
net wording = words
wording(All): Said(A, T, All) -> Holds(A, T, S)
learn 2: Leans(A, S) -> Holds(A, T, S)
"""
JOINT = TEXT + THREADS + AUTHORS
EMBEDDED = """
net who = entity
who(A): Holds(A, T, S)
embed(A, Body): Post(_, _, A, Body)
embed(A, T): Post(_, T, A, _)
"""


def splits(topic: str) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    posts = data.forum(topic).with_columns(said=pl.col("body").str.join(" ").over("author", "thread"))
    folds = assign_folds(posts["thread"].to_numpy(), np.zeros(posts.height, dtype=bool), 5, np.random.default_rng(0))
    for fold in range(5):
        train, test = posts.filter(folds != fold), posts.filter(folds == fold)
        yield train, test.with_columns(topic=pl.lit(topic), seen=pl.col("author").is_in(train["author"].implode()))


def predicted(program: str, train: pl.DataFrame, test: pl.DataFrame, mode: str = "map", **options: object) -> pl.Series:
    """The value of `pro` for each test post."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "debates.topoi").write_text(program)
        model = topoi.learn(path, facts={"posts.csv": train}, group="thread", folds=0, **options)
    table = topoi.infer(model, facts={"posts.csv": test.drop("stance")}, mode=mode).tables["Stance"].filter(side="pro")
    return test["post"].cast(pl.String).replace_strict(table["post"], table["value"])


def right(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    return rows.drop_nulls("stance").with_columns((pl.col(columns) > 0.5) == (pl.col("stance") == "pro"))


def mean_of_topics(rows: pl.DataFrame, column: str) -> float:
    return rows.group_by("topic").agg(pl.col(column).mean())[column].mean()


def debates(topics: tuple[str, ...] = TOPICS) -> dict:
    """Each figure is the mean of the topics' accuracies."""
    parts = [
        test.with_columns(
            local=predicted(TEXT, train, test, "marginal", method="local"), joint=predicted(JOINT, train, test)
        )
        for topic in topics
        for train, test in splits(topic)
    ]
    odds = pl.col("local").clip(1e-6, 1 - 1e-6).pipe(lambda each: (each / (1 - each)).log())
    rows = pl.concat(parts).with_columns(pooled=(odds.sum().over("topic", "thread", "author") > 0) * 1.0)
    methods = ("local", "pooled", "joint")
    rows = right(rows, *methods)
    pairs = rows.group_by("topic", "thread", "author").agg(pl.col(methods).mean(), pl.col("seen").first())
    views = {
        "per author and thread": pairs,
        "posts of unseen authors": rows.filter(~pl.col("seen")),
        "per unseen author and thread": pairs.filter(~pl.col("seen")),
    } | {topic: rows.filter(topic=topic) for topic in topics}
    return (
        {method: mean_of_topics(rows, method) for method in methods}
        | {name: {method: mean_of_topics(some, method) for method in methods} for name, some in views.items()}
        | {
            "all posts": {
                method: percent(share(rows[method].to_numpy(), rows["thread"].to_numpy())) for method in methods
            }
        }
    )


def debates_table(topics: tuple[str, ...] = TOPICS) -> dict:
    """Accuracy over all posts, and its change from the joint model, with intervals by thread."""
    parts, rng = [], np.random.default_rng(0)
    for train, test in (each for topic in topics for each in splits(topic)):
        found = {
            "joint": predicted(JOINT, train, test),
            "global": predicted(JOINT, train, test, method="global"),
            "shared embeddings": predicted(JOINT + EMBEDDED, train, test),
            "local": predicted(TEXT, train, test, method="local"),
        }
        threads = rng.permutation(train["thread"].unique().sort().to_numpy())
        for part in (0.5, 0.25):
            some = train.filter(pl.col("thread").is_in(threads[: round(part * len(threads))]))
            found[f"joint, {part:.0%}"] = predicted(JOINT, some, test)
            found[f"local, {part:.0%}"] = predicted(TEXT, some, test, method="local")
        parts.append(test.with_columns(**found))
    rows = right(pl.concat(parts), *found)
    joint, groups, unseen = rows["joint"].to_numpy(), rows["thread"].to_numpy(), ~rows["seen"].to_numpy()
    return {
        name: {
            "accuracy": percent(share(hits, groups)),
            "less joint": percent(paired_change(joint, hits, groups)),
            "unseen authors": percent(share(hits[unseen], groups[unseen])),
        }
        for name in found
        for hits in [rows[name].to_numpy()]
    }


def global_speed(topic: str = "gun_control") -> dict:
    """CPU seconds for an epoch of the hinge loss over frozen vectors, where an instance is a thread."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "threads.topoi").write_text(TEXT.replace("= text", "= meaning") + THREADS)
        grounding = ground(load_program(path, Supplies({"posts.csv": data.forum(topic)})))
    problem = Problem(grounding, "map", Unknowns(grounding, "map"), read_labels(grounding, "map", "thread"), 0)
    networks, piece = Networks(problem, Training(Path())), problem.piece(problem.labels.known)
    networks.fit(problem.settled(problem.labels.known), 2)
    figures, losses, warm = {}, {}, networks.model.state() | {"scalars": torch.from_numpy(problem.unknowns.start)}
    for name, kind in (("warming up", Contrast), ("Topoi", Contrast), ("HiGHS", ByHighs)):
        networks.model.load_state_dict(warm)
        begun = time.process_time()
        batches = make_batches(
            piece,
            networks.descent.batch,
            lambda each, kind=kind: kind(each.network, each.gold, True, problem.rng()),
            problem.rng(),
        )
        planned = time.process_time()
        losses[name] = sum(float(each(networks.model).detach()) for each in batches)
        start = time.process_time()
        networks.descent.run(partial(global_epoch, networks.model, batches, False), 1, None, PACE)
        figures[name] = {
            "epoch": time.process_time() - start,
            "planning, once": planned - begun,
            "loss before": losses[name],
        }
        figures[name]["exact batches"] = f"{sum(each.loss.exact for each in batches)} of {len(batches)}"
    del figures["warming up"]
    return figures | {"times faster": figures["HiGHS"]["epoch"] / figures["Topoi"]["epoch"]}


class ByHighs(Contrast):
    """The same loss, with an integer program for each instance's loss-augmented answer."""

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        whole, self.exact = self._free._network, True
        self._pieces = [
            (part, part.component(each)) for part in split(whole) for each in range(len(part.variable_starts) - 1)
        ]
        self._whole, self._free = whole, self

    def solve(self, weights: np.ndarray) -> Outcome:
        values = np.zeros(self._whole.size)
        for part, piece in self._pieces:
            own = weights[part.factors[piece.factors]]
            values[part.variables[piece.variables]] = highs.optimise(*highs.as_clauses(piece.network, own), 600).values
        broken = violations(self._whole, values)
        return Outcome(values, broken, float(weights @ broken))
