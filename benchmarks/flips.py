"""Finding flipped training labels, with clean validation rows, against cleanlab on the same vectors."""

from dataclasses import replace

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict

from benchmarks import data
from benchmarks.validity import run_tests, with_trusted
from topoi.analysis.words import Words
from topoi.jobs.audit.suspicion import judge_rows

RUNS = 20
METHODS = ("self_confidence", "normalized_margin")


def mislabels(names: tuple[str, ...] = ("cotfas", "contempt"), runs: int = RUNS) -> dict:
    """Average precision on the training rows. cleanlab sees the validation rows too, and gets its better score."""
    return {name: {way: compare(name, way, runs) for way in ("event", "keyword", "random")} for name in names}


def compare(name: str, way: str, runs: int) -> dict:
    corpus = data.corpus(name)
    members, size = corpus.coding.members(), len(corpus.audited)
    words = Words(corpus.texts["text"][:size].to_list())
    # Five events of up to a tenth of the rows each, or three words that are each in 2% to 8% of them.
    events = [index for index, rows in enumerate(members) if 20 <= len(rows) <= size / 10]
    keywords = [rows for rows in words.rows if 0.02 * size <= len(rows) <= 0.08 * size]
    scores, found = [], []
    for run in range(runs):
        rng = np.random.default_rng(run)
        sample = with_trusted(corpus.audited, rng)
        chosen = rng.choice(events, 5, replace=False)
        rows = {
            "event": np.concatenate([members[index] for index in chosen]),
            "keyword": np.concatenate([keywords[index] for index in rng.choice(len(keywords), 3, replace=False)]),
            "random": rng.choice(size, size // 10, replace=False),
        }[way]
        training = ~sample.trusted
        flipped = sample.mask(rows) & training
        labels = (sample.labels + flipped * rng.integers(1, sample.classes, size)) % sample.classes

        ours = judge_rows(replace(sample, labels=labels), members, words, np.ones(size, dtype=bool)).scores
        model = LogisticRegression(max_iter=1000)
        chances = cross_val_predict(model, sample.features, labels, cv=5, method="predict_proba")
        theirs = [-get_label_quality_scores(labels, chances, method=method) for method in METHODS]
        scores.append([average_precision_score(flipped[training], each[training]) for each in (ours, *theirs)])
        if way == "event":
            passed = {each.concept for each in run_tests(sample, labels, members, rng) if each.passed("mislabelled")}
            found.append((len(passed & set(chosen)), len(passed - set(chosen))))
    topoi, *peer = np.mean(scores, axis=0).tolist()
    figures = {"topoi": topoi, "cleanlab": max(peer), "ratio": topoi / max(peer)}
    if found:
        figures["flipped events that are findings, of 5"], figures["other events"] = np.mean(found, axis=0).tolist()
    return figures
