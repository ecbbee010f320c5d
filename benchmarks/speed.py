"""Times, each beside its peer's in the same run. Run these on an otherwise idle machine."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.linear_model import Ridge as SlowRidge
from threadpoolctl import threadpool_limits

from benchmarks import data
from topoi.concepts.bertscore import BertScoreIndex
from topoi.concepts.knowledge import load_knowledge
from topoi.models.encoder import Encoder
from topoi.models.ridge import PENALTY, Ridge
from topoi.runtime.defaults import ENCODER

_ENCODE = """
import sys, time, polars
from sentence_transformers import SentenceTransformer
model, texts = SentenceTransformer(sys.argv[1]), polars.read_parquet(sys.argv[2])["text"].to_list()
start = time.perf_counter()
model.encode(texts)
print(time.perf_counter() - start)
"""


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


@contextmanager
def empty_cache() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, TOPOI_CACHE=folder):
        yield Path(folder)


def process(*arguments: object) -> tuple[float, float, str]:
    """Seconds, peak memory in GiB (as Linux counts it), and output of a Python process."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"A timed process failed: {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss / 2**20, output


def removal() -> dict:
    """One refit without each of the clusters of the awe task's training rows."""
    corpus = data.corpus("awe")
    sample = corpus.audited
    training = np.flatnonzero(~sample.trusted)
    clusters = [rows[~sample.trusted[rows]] for rows in corpus.coding.members() if len(rows) >= 10]
    kept = [np.setdiff1d(training, rows) for rows in clusters]
    vectors = sample.features[:, :-1]

    def set_up() -> tuple:
        model = Ridge(sample.features, training)
        weights = model.fit(sample.targets)
        model.refit_without(training[:1], weights, sample.targets)
        return model, weights

    once, (model, weights) = timed(set_up)

    def ours() -> list:
        return [model.refit_without(rows, weights, sample.targets) for rows in clusters]

    def theirs() -> list:
        return [LogisticRegression(max_iter=1000).fit(vectors[rows], sample.labels[rows]) for rows in kept]

    def best(work: Callable[[], object], threads: int | None) -> float:
        with threadpool_limits(threads):
            return min(timed(work)[0] for _ in range(3)) / len(clusters)

    # Each gets the better of one thread and all, since scikit-learn's two thread pools can fight.
    fast, slow = (min(best(work, 1), best(work, None)) for work in (ours, theirs))
    refits = (SlowRidge(PENALTY).fit(vectors[rows], sample.targets[rows]).predict(vectors) for rows in kept)
    gap = max(float(abs(sample.features @ each - refit).max()) for each, refit in zip(ours(), refits, strict=True))
    return {
        "rows": len(training),
        "clusters": len(clusters),
        "largest difference from a ridge refit": gap,
        "topoi's full fit and set-up, once, ms": 1000 * once,
        "topoi ms": 1000 * fast,
        "logistic refit ms": 1000 * slow,
        "times faster": slow / fast,
    }


def retrieval() -> dict:
    """300 tweets against ATOMIC. Both sides have their model loaded and TF-IDF fitted."""
    from bert_score import BERTScorer

    texts = data.dataset("love").used.filter(split="test")["text"].head(300).to_list()
    with empty_cache():
        index = BertScoreIndex(load_knowledge(data.atomic()), Encoder())
        building = timed(lambda: index.event_tokens(range(len(index.descriptions))))[0]
        index.candidates(texts[:1])
        fast, (ranked, scores) = timed(lambda: index.search(texts))
    scorer = BERTScorer(model_type=ENCODER, num_layers=6)

    def theirs(batch_size: int = 64) -> dict:
        pairs = [(row, event) for row, pool in enumerate(index.candidates(texts)) for event in pool]
        events, rows = [index.descriptions[event] for _, event in pairs], [texts[row] for row, _ in pairs]
        return dict(zip(pairs, scorer.score(events, rows, batch_size=batch_size)[2].tolist(), strict=True))

    def gap(expected: dict, top: int | None = None) -> float:
        places = np.argwhere(~np.isnan(scores[:, :top]))
        return float(max(abs(scores[row, rank] - expected[row, ranked[row, rank]]) for row, rank in places))

    slow, expected = timed(theirs)
    return {
        "pairs": len(expected),
        # In a padded batch, bert-score raises a token's negative best match to zero, so it differs from itself.
        "largest difference from bert-score": {
            "unpadded": gap(theirs(batch_size=1)),
            "padded, the top 3": gap(expected, top=3),
            "padded, all candidates": gap(expected),
        },
        "building the whole index s": building,
        "topoi s": fast,
        "TF-IDF and bert-score s": slow,
        "times faster": slow / fast,
    }


def audit() -> dict:
    """Whole processes on 3,000 tweets with three labels and the built-in graph. The model is on disk."""
    rows = pl.concat(data.dataset(name).used.select("text", "label") for name in ("cotfas", "poddar")).head(3000)
    with empty_cache() as folder:
        rows.write_csv(folder / "posts.csv")
        pl.DataFrame({"text": [*rows["text"], *load_knowledge().phrases]}).write_parquet(folder / "all.parquet")
        peer, _, encoding = process("-c", _ENCODE, ENCODER, folder / "all.parquet")
        first, repeat = (process("-m", "topoi", "audit", folder / "posts.csv", "--out", folder)[0] for _ in range(2))
    return {
        "first s": first,
        "repeat s": repeat,
        "sentence-transformers s": peer,
        "of which encoding s": float(encoding),
        "first over sentence-transformers": first / peer,
        "first over its encoding alone": first / float(encoding),
        "repeat over first": repeat / first,
    }


def scale() -> dict:
    """Distinct sentences of forum posts, labelled by stance and grouped by author, from an empty cache."""
    posts = pl.concat(
        pl.read_ndjson(file).select("text", "stance", "author")
        for file in sorted(data.path("fourforums").glob("posts_*.jsonl.gz"))
    )
    sentences = (
        posts.filter(pl.col("stance").is_in(["pro", "anti"]))
        .with_columns(pl.col("text").str.extract_all(r"[A-Z][^.?!\n]{30,140}[.?!]"))
        .explode("text")
        .drop_nulls()
        .unique("text", keep="first", maintain_order=True)
    )
    figures = {}
    for size in (10_000, 30_000, 100_000):
        with empty_cache() as folder:
            sentences.sample(size, seed=0).write_csv(folder / "posts.csv")
            command = ("-m", "topoi", "audit", folder / "posts.csv", "--group", "author", "--out", folder)
            (first, memory, _), (repeat, _, _) = process(*command), process(*command)
        figures[f"{size:,} rows"] = {"s": first, "ms a row": 1000 * first / size, "GiB": memory, "repeat s": repeat}
    return figures
