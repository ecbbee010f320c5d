"""Accuracy and speed of `topoi opinions`."""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import MultiLabelBinarizer

import topoi
from benchmarks import data
from benchmarks.classifiers import MPNET
from topoi.api.opinion_inputs import read_inputs
from topoi.concepts.codebooks.files import load_codebook
from topoi.concepts.codebooks.yamlfile import to_yaml
from topoi.jobs.opinions.applying import probabilities
from topoi.jobs.opinions.mentions import anchors, find_mentions
from topoi.jobs.opinions.morality import ROLES, read_foundation
from topoi.jobs.opinions.spans import read_spans
from topoi.runtime.defaults import ENCODER
from topoi.tables.read import read_table

KEYS = ["id", "start", "end"]
OPTIONS = {"frames": "none", "score": False, "context": ["party", "issue"]}


@cache
def gold() -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tweets, and their entities as Topoi merges the annotators' spans."""
    posts, marks = data.morality()
    spans = read_spans(read_table(marks), read_table(posts), "text")[0].drop_nulls("role")
    posts = posts.with_columns(pl.col("text").str.strip_chars())
    return posts, spans.select(posts["id"].gather(spans["row"]), "start", "end", "role")


def folds(share: float = 1.0) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Each fold's training and validation tweets, or a share of them, and its test tweets."""
    posts = gold()[0]
    for seed, fold in enumerate(json.loads(data.path("morality_frames/training_splits.json").read_bytes())):
        train = posts.filter(pl.col("id").is_in(fold["train"] + fold["val"]))
        yield train.sample(fraction=share, seed=seed).sort("id"), posts.filter(pl.col("id").is_in(fold["test"]))


def spans_of(posts: pl.DataFrame) -> pl.DataFrame:
    return gold()[1].join(posts, on="id", how="semi", maintain_order="left")


def applied(model: object, test: pl.DataFrame, marked: bool) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The model sees no label."""
    result = topoi.opinions(
        test.drop("foundation"), model=model, entities=spans_of(test).drop("role") if marked else None
    )
    entities = result.entities.select(test["id"].gather(result.entities["row"] - 1), "start", "end", given="role")
    return test.select("id", "foundation", given=result.rows["foundation"]), entities


def f1(truth: pl.Series, given: pl.Series) -> float:
    names = truth.drop_nulls().unique().to_list()
    return f1_score(truth.fill_null(""), given.fill_null(""), labels=names, average="weighted", zero_division=0)


def from_raw_text(entities: pl.DataFrame, spans: pl.DataFrame) -> dict:
    """A gold entity takes the role of the found one that overlaps it most. One that overlaps none is a false alarm."""
    overlap = pl.min_horizontal("end", "end_right") - pl.max_horizontal("start", "start_right")
    figures = {}
    for name, found in (("every phrase", entities), ("with a role", entities.drop_nulls("given"))):
        pairs = spans.join(found, on="id").filter(overlap > 0).sort(-overlap, "start_right")
        spare = found.join(pairs.select("id", start="start_right", end="end_right"), on=KEYS, how="anti")
        figures[name] = {"recall": pairs.n_unique(KEYS) / spans.height, "precision": 1 - spare.height / found.height}
    matched = spans.join(pairs.unique(KEYS, keep="first").select(*KEYS, "given"), on=KEYS, how="left")
    every = pl.concat([matched, spare], how="diagonal")
    return figures | {"role_f1": f1(every["role"], every["given"])}


def morality_frames() -> dict:
    """Weighted F1 over the five test folds together, with gold entities given; and the same models on raw text."""
    models = [(topoi.opinions(train, entities=spans_of(train), **OPTIONS), test) for train, test in folds()]
    (posts, entities), (raw_posts, raw) = (
        map(pl.concat, zip(*(applied(model, test, marked) for model, test in models), strict=True))
        for marked in (True, False)
    )
    roles = spans_of(posts).join(entities, on=KEYS)
    cast = entities.drop_nulls("given").join(posts, on="id", suffix="_foundation")
    own = {each.name: each.foundation for each in ROLES}
    return {
        "foundation_f1": f1(posts["foundation"], posts["given"]),
        "role_f1": f1(roles["role"], roles["given"]),
        "tweets": posts.height,
        "entities": roles.height,
        "roles of another foundation": int((cast["given"].replace(own) != cast["given_foundation"]).sum()),
        "raw text": {
            "foundation_f1": f1(raw_posts["foundation"], raw_posts["given"]),
            **from_raw_text(raw, spans_of(posts)),
        },
    }


def morality_table() -> dict:
    """Against the same networks, codebook and context without the rules that join decisions. Intervals are from
    drawing tweets again."""
    table, rng = {}, np.random.default_rng(0)
    for share in (0.25, 0.5, 1.0):
        found = {"local": [], "joint": []}
        for train, test in folds(share):
            joint = topoi.opinions(train, entities=spans_of(train), **OPTIONS)
            found["joint"].append(applied(joint, test, True))
            found["local"].append(_local(train, test))
        for name, parts in found.items():
            posts, entities = map(pl.concat, zip(*parts, strict=True))
            table[share, name] = posts, spans_of(posts).join(entities, on=KEYS)
    ids = table[1.0, "joint"][0]["id"]
    draws = [ids.to_frame(), *(ids.gather(rng.integers(len(ids), size=len(ids))).to_frame() for _ in range(300))]
    scores = {
        key: np.array(
            [
                [
                    f1(*draw.join(part, on="id").select(name, "given"))
                    for part, name in zip(parts, ("foundation", "role"), strict=True)
                ]
                for draw in draws
            ]
        )
        for key, parts in table.items()
    }
    rows = {f"{name} at {share:.0%}": each for (share, name), each in scores.items()}
    rows |= {
        f"joint less local at {share:.0%}": scores[share, "joint"] - scores[share, "local"]
        for share in (0.25, 0.5, 1.0)
    }
    rows["joint at 50% less local at 100%"] = scores[0.5, "joint"] - scores[1.0, "local"]
    return {
        name: {
            what: "{:.3f} ({:.3f} to {:.3f})".format(own[0], *np.percentile(own[1:], [2.5, 97.5]))
            for what, own in zip(("foundation", "role"), each.T, strict=True)
        }
        for name, each in rows.items()
    }


def _local(train: pl.DataFrame, test: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """From the probabilities, since the decisions of `topoi opinions` always keep a role to its foundation."""
    with tempfile.TemporaryDirectory() as scratch:
        topoi.opinions(train, entities=spans_of(train), write_program=(folder := Path(scratch) / "program"), **OPTIONS)
        text = re.sub(
            r"(?m)^hard: (?!Marked).*\n|^learn\(E, C, V\).*\n|^caster.*Polarity.*\n",
            "",
            (path := folder / "opinions.topoi").read_text(),
        )
        text += "learn(C, R) 0: Mention(M, P, _, _, _) & Context(P, C) -> Role(M, R)\n"
        path.write_text(text + "learn(E, C, R) 0: Familiar(M, P, E) & Context(P, C) -> Role(M, R)\n")
        options = {**OPTIONS, "entities": spans_of(train), "program": path}
        model = topoi.opinions(train, **options).model
        names = dict.fromkeys(("text", "by", "time", "group"))
        posts = read_inputs(
            test.drop("foundation"), names, {}, [], spans_of(test).drop("role"), None, model.design
        ).posts
        mentions = find_mentions(posts, model.design)
        tables = probabilities(model, posts, mentions.with_columns(anchors(mentions)))[0]
    best = {name: each.sort("value", descending=True).unique("id", keep="first") for name, each in tables.items()}
    parts = best["Role"]["id"].str.extract_groups(r"p(\d+):(\d+)-(\d+)").struct.unnest().cast(pl.Int64)
    given = best["Foundation"].sort(pl.col("id").str.slice(1).cast(pl.Int64))["label"]
    roles = parts.select(test["id"].gather(parts["1"] - 1), start="2", end="3", given=best["Role"]["label"])
    return test.select("id", "foundation", given=given), roles


def dictionaries() -> dict:
    """Weighted F1 of foundations with no labels, on all tweets. A tweet with none of a dictionary's words
    is wrong, or else counts as the commonest foundation."""
    posts, figures = gold()[0], {}
    for name in ("mfd2.0.dic", "emfd_scoring.csv"):
        ours = topoi.code(posts.select("text"), codebook=data.path(f"moral_dictionaries/{name}")).ours.select(
            "^score_.*$"
        )
        names = posts["foundation"].unique().sort()
        scores = np.column_stack(
            [ours.select(c for c in ours.columns if read_foundation(c)[0] == each).sum_horizontal() for each in names]
        )
        given = names.gather(scores.argmax(axis=1)).scatter(np.flatnonzero(scores.max(axis=1) == 0), None)
        figures[name] = {
            "as it is": f1(posts["foundation"], given),
            "with the commonest for no match": f1(posts["foundation"], given.fill_null("care")),
        }
    with tempfile.TemporaryDirectory() as folder:
        book = load_codebook("moral-foundations")
        (five := Path(folder) / "five.yaml").write_text(to_yaml(replace(book, entries=book.entries[:10])))
        for name, source in (("built in", None), ("built in, without liberty", five)):
            result = topoi.opinions(posts.select("text"), foundation=source, frames="none")
            found = result.entities.select(posts["id"].gather(result.entities["row"] - 1), "start", "end", given="role")
            figures[name] = {
                "foundation_f1": f1(posts["foundation"], result.rows["foundation"]),
                **from_raw_text(found, gold()[1]),
            }
    return figures


def abortion() -> dict:
    """The tweets on abortion by party: in the labels, and from raw text by models that saw neither them nor a party."""
    aliases, options = data.path("morality_frames/entity_groups_final.txt"), {"frames": "none", "score": False}
    posts = gold()[0].filter(issue="abort")
    table = topoi.opinions(posts, entities=spans_of(posts), aliases=aliases, by="party", **options).labels.casts
    found = []
    for train, test in folds():
        model, own = (
            topoi.opinions(train, entities=spans_of(train), aliases=aliases, **options),
            test.filter(issue="abort"),
        )
        entities = topoi.opinions(own.select("text"), model=model).entities.drop_nulls("role")
        found.append(entities.select(own["id"].gather(entities["row"] - 1), "start", "end", "role"))
    cast = posts.drop("foundation").join(found := pl.concat(found), on="id", how="semi")
    blind = topoi.opinions(cast, entities=found, aliases=aliases, by="party", **options).labels.casts
    return {
        name: {f"{each.group}: {each.entity}": f"{each.role} in {each.role_posts} of {each.posts}" for each in casts}
        for name, casts in (("labels", table), ("model output", blind))
    }


def policy_frames() -> dict:
    """Weighted F1. The encoder is chosen by cross-validation on the training split, and the dev split scored once."""
    parts = json.loads(data.path("policy_frames/congress_tweets_tokenized.json").read_bytes())
    train, dev = (
        pl.DataFrame(
            {
                "text": [each if isinstance(each, str) else " ".join(each) for each in part["seq"]],
                "frames": [";".join(each) for each in part["label"]],
            }
        )
        for part in (parts["train"], parts["dev"])
    )

    def score(train: pl.DataFrame, test: pl.DataFrame, encoder: str) -> float:
        model = topoi.opinions(train, foundation="none", encoder=encoder, score=False)
        given = topoi.opinions(test.select("text"), model=model).rows["frames"].fill_null("").str.split("; ")
        marks = MultiLabelBinarizer().fit(truth := test["frames"].str.split(";").to_list())
        return f1_score(
            marks.transform(truth),
            marks.transform(given.list.filter(pl.element().is_in(list(marks.classes_)))),
            average="weighted",
        )

    splits = list(KFold(5, shuffle=True, random_state=0).split(train))
    tried = {
        name: float(np.mean([score(train[rest], train[held], name) for rest, held in splits]))
        for name in (ENCODER, MPNET)
    }
    unseen = train.join(dev, on="text", how="anti")
    return {
        "cross-validation": tried,
        "dev": score(unseen, dev, max(tried, key=tried.get)),
        "dev, by default": score(unseen, dev, ENCODER),
    }


def opinions_speed() -> dict:
    """A model of foundations, roles, frames and context, on 85,000 different texts, in a process with nothing cached.
    Each text is a vaccine tweet's first half and another's second."""
    rng, posts = np.random.default_rng(0), gold()[0]
    words = pl.read_csv(data.path("covid_vaccine/caves_train.csv"))["text"].str.split(" ").to_list()
    texts = {
        " ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :])
        for a, b in rng.integers(len(words), size=(90_000, 2))
    }
    texts = sorted(texts, key=data.fingerprint)[: int(os.environ.get("POSTS", 85_000))]
    with tempfile.TemporaryDirectory() as folder:
        topoi.opinions(posts, entities=gold()[1], context="party", score=False, out=f"{folder}/first")
        pl.DataFrame({"text": texts, "party": rng.choice(["Democrat", "Republican"], len(texts))}).write_csv(
            f"{folder}/posts.csv"
        )
        start = time.perf_counter()
        command = [sys.executable, "-c", _TIMED, f"{folder}/posts.csv", f"{folder}/first", f"{folder}/second"]
        done = subprocess.run(
            command, env=os.environ | {"TOPOI_CACHE": f"{folder}/cache"}, check=True, stdout=subprocess.PIPE
        )
        seconds, encoding = time.perf_counter() - start, float(done.stdout)
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    return {
        "posts": len(texts),
        "seconds": seconds,
        "of them in the encoder": encoding,
        "ratio": seconds / encoding,
        "GiB": memory,
    }


_TIMED = """
import sys, time, topoi
from topoi.models.network import Network

spent, sentences = 0, Network.sentences
def timed(*arguments):
    global spent
    start, vectors = time.perf_counter(), sentences(*arguments)
    spent += time.perf_counter() - start
    return vectors
Network.sentences = timed
topoi.opinions(sys.argv[1], model=sys.argv[2], by="party", out=sys.argv[3])
print(spent)
"""
