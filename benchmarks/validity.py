"""False findings where there is nothing to find, and true ones where something was planted.

Real texts and their real clusters, with new labels and new folds in every run.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import data
from topoi.jobs.audit.evidence import KINDS, Evidence, gather_evidence
from topoi.jobs.audit.sample import Sample
from topoi.jobs.audit.validation import CrossValidation

RUNS = 100


def run_tests(sample: Sample, labels: np.ndarray, members: list, rng: np.random.Generator) -> list[Evidence]:
    return gather_evidence(CrossValidation(replace(sample, labels=labels), rng), members, rng)[0]


def with_trusted(sample: Sample, rng: np.random.Generator) -> Sample:
    """A fifth of the groups become --valid rows, so that all three kinds of test run."""
    groups = np.unique(sample.groups)
    return replace(sample, trusted=np.isin(sample.groups, rng.choice(groups, len(groups) // 5, replace=False)))


def share_of_runs(trial: Callable[[np.random.Generator], object]) -> float:
    return float(np.mean([bool(trial(np.random.default_rng(run))) for run in range(RUNS)]))


def by_row(sample: Sample, _: list, rng: np.random.Generator) -> np.ndarray:
    return rng.permutation(sample.labels)


def by_group(sample: Sample, _: list, rng: np.random.Generator) -> np.ndarray:
    _, first, group = np.unique(sample.groups, return_index=True, return_inverse=True)
    return rng.permutation(sample.labels[first])[group]


def by_habit(sample: Sample, members: list, rng: np.random.Generator) -> np.ndarray:
    """Mixed and imbalanced groups: each has its own leaning, and its own again on each concept."""
    concept = np.zeros(len(sample), dtype=int)
    for index, rows in enumerate(members):
        concept[rows] = index + 1
    groups = sample.groups.max() + 1
    logits = (
        rng.normal(-1.5, 2, groups)[sample.groups]
        + rng.normal(0, 1, (groups, len(members) + 1))[sample.groups, concept]
    )
    return (rng.logistic(size=len(sample)) < logits).astype(np.intp)


def shuffled() -> dict:
    """The share of runs with a finding of any kind."""

    def rate(name: str, relabel: Callable) -> float:
        corpus = data.corpus(name)
        members = corpus.coding.members()

        def trial(rng: np.random.Generator) -> bool:
            sample = with_trusted(corpus.audited, rng)
            evidence = run_tests(sample, relabel(sample, members, rng), members, rng)
            return any(each.passed(kind) for each in evidence for kind in KINDS)

        return share_of_runs(trial)

    return {
        "by row, contempt": rate("contempt", by_row),
        "by row, Cotfas": rate("cotfas", by_row),
        "by president, addresses": rate("addresses", by_group),
        "by author, congress": rate("congress", by_group),
        "mixed groups, congress": rate("congress", by_habit),
    }


def decoys() -> dict:
    """Labels drawn from a logistic model of the texts, and 20 concepts of 20 to 500 random rows added."""
    figures = {}
    for name in ("contempt", "cotfas"):
        corpus = data.corpus(name)
        real, size = corpus.coding.members(), len(corpus.audited)
        model = LogisticRegression(C=3, max_iter=1000).fit(corpus.audited.features, corpus.audited.labels)
        logits = model.predict_log_proba(corpus.audited.features)
        counts = []
        for run in range(RUNS):
            rng = np.random.default_rng(run)
            labels = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
            fake = [np.sort(rng.choice(size, int(rows), replace=False)) for rows in np.geomspace(20, 500, 20)]
            evidence = run_tests(with_trusted(corpus.audited, rng), labels, real + fake, rng)
            passed = [(each.concept >= len(real), kind) for each in evidence for kind in KINDS if each.passed(kind)]
            false = sum(decoy or kind == "mislabelled" for decoy, kind in passed)
            counts.append((false > 0, len(passed) - false))
        runs, others = np.mean(counts, axis=0).tolist()
        figures[name] = {"runs with a false finding": runs, "other findings a run": others}
    return figures


def planted() -> dict:
    """The share of runs in which a cluster of 50 to 150 rows, set to 90% of a random label, is influential."""

    def rate(name: str, background: Callable) -> float:
        corpus = data.corpus(name)
        sample, members = corpus.audited, corpus.coding.members()

        def trial(rng: np.random.Generator) -> bool:
            labels = background(sample, members, rng)
            concept = rng.choice([index for index, rows in enumerate(members) if 50 <= len(rows) <= 150])
            rows, label = rng.permutation(members[concept]), rng.integers(sample.classes)
            labels[rows] = (label + rng.integers(1, sample.classes, len(rows))) % sample.classes
            labels[rows[: round(0.9 * len(rows))]] = label
            evidence = run_tests(sample, labels, members, rng)
            return any(each.concept == concept and each.passed("influence") for each in evidence)

        return share_of_runs(trial)

    return {
        name: {
            "among real labels": rate(name, lambda sample, *_: sample.labels.copy()),
            "among shuffled": rate(name, by_row),
        }
        for name in ("contempt", "cotfas")
    }
