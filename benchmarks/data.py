"""Loaders of the research data in the folder TOPOI_DATA."""

import hashlib
import json
import os
import tarfile
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from topoi.concepts.knowledge import load_knowledge
from topoi.concepts.retrieval import Retriever
from topoi.jobs.audit.corpus import Corpus, build_corpus
from topoi.jobs.by import ByEvents
from topoi.jobs.demo import state_of_the_union
from topoi.models.encoder import Encoder
from topoi.runtime.defaults import CLUSTERS
from topoi.stats.intervals import Estimate
from topoi.tables.dataset import Dataset, load_dataset


def path(name: str) -> Path:
    found = Path(os.environ.get("TOPOI_DATA", "")) / name
    if not found.exists():
        raise SystemExit(f"Set TOPOI_DATA to a folder that holds {name}. See docs/results.md.")
    return found


def atomic() -> Path:
    return path("atomic/atomic_partial.tsv.gz")


def hurricane(task: str) -> dict[str, pl.DataFrame]:
    """The released files, damage and all, under the names of `topoi.audit`'s arguments."""
    with tarfile.open(path("hurricaneemo/datasets_binary.tar.gz")) as archive:
        return {
            argument: pl.read_csv(archive.extractfile(f"datasets_binary/{task}_{split}.csv").read())
            for argument, split in (("data", "train"), ("valid", "valid"), ("test", "test"))
        }


def dataset(name: str) -> Dataset:
    if name == "addresses":
        return load_dataset(state_of_the_union(np.random.default_rng(0)), label="era", group="president")
    if name == "congress":
        return load_dataset(path("policy_frames/congress_tweets.csv"), text="text", label="party", group="author")
    if name == "cotfas":
        return load_dataset(path("covid_vaccine/stance_cotfas.csv"))
    if name == "poddar":
        return load_dataset(path("covid_vaccine/stance_poddar.csv"), label="majority_label")
    return load_dataset(**hurricane(name), duplicates="last")


@cache
def corpus(name: str) -> Corpus:
    """As the audit builds it by default. Labels play no part in it, so simulations may replace them."""
    encoder = Encoder()
    return build_corpus(dataset(name), encoder, ByEvents(Retriever(load_knowledge(), encoder), CLUSTERS))


def fingerprint(text: str) -> str:
    """Stands for a text of the research data in our files of labels, which may not quote it."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def percent(estimate: Estimate) -> str:
    return f"{100 * estimate.value:.1f} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def forum(topic: str) -> pl.DataFrame:
    """A 4forums topic. Quotations are unmarked, so `body` lacks each line that an earlier post of its thread has."""
    posts = pl.read_ndjson(path(f"fourforums/posts_{topic}.jsonl.gz"), infer_schema_length=None)
    bodies = {}
    for thread in posts.sort("timestamp", "post_id").partition_by("thread_id"):
        earlier = ""
        for post, text in thread.select("post_id", "text").rows():
            lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
            bodies[post] = " ".join(line for line in lines if len(line) < 15 or line not in earlier)
            earlier += " ".join(lines) + "\n"
    return posts.select(
        post="post_id",
        thread="thread_id",
        author="author",
        parent="parent_id",
        body=pl.col("post_id").replace_strict(bodies, return_dtype=pl.String),
        stance=pl.when(pl.col("stance").is_in(["pro", "anti"])).then("stance"),
    )


# For each foundation, the roles that its annotators were asked for, from their first question on.
_QUESTIONS = {
    "care_harm": ["target of care", "causes harm", "provides care"],
    "fairness_cheating": [None, "target of fairness", "ensures fairness", "cheats"],
    "loyalty_betrayal": [None, None, "target of loyalty", "is loyal", "betrays"],
    "authority_subversion": [
        None,
        "justified authority",
        "under justified authority",
        "failing authority",
        "under failing authority",
    ],
    "sanctity_degradation": ["target of sanctity", "preserves purity", "causes degradation"],
}


@cache
def morality() -> tuple[pl.DataFrame, pl.DataFrame]:
    """Roy et al.'s tweets, with their authors where those are known; and each annotator's raw spans."""
    posts, spans = [], []
    for name, roles in _QUESTIONS.items():
        for id, each in json.loads(path(f"morality_frames/combined_annotations_{name}.json").read_bytes()).items():
            party = "Democrat" if each["author-label"] else "Republican"
            posts.append((id, each["text"], name.split("_")[0], each["issue"], party, each["dop"]))
            spans += [
                (id, annotator, mark["startOffset"], mark["endOffset"], role)
                for annotator, marks in enumerate(each["annotations"])
                for mark in marks
                if (role := roles[int(mark["label"][1]) - 1])
                and mark["startOffset"] < min(mark["endOffset"], len(each["text"]))
            ]
    authors = pl.read_csv(path("policy_frames/congress_tweets.csv"), infer_schema=False).select("author", id="tweet_id")
    frame = pl.DataFrame(posts, ["id", "text", "foundation", "issue", "party", "date"], orient="row")
    frame = frame.join(authors.unique("id", keep="first"), on="id", how="left").sort("id")
    return frame, pl.DataFrame(spans, ["id", "annotator", "start", "end", "role"], orient="row")
