"""Learning from labelling functions alone, against majority vote and Snorkel."""

import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

import topoi
from benchmarks import data
from topoi.logic.ground.grounding import ground
from topoi.logic.learn.votes import Votes
from topoi.logic.syntax.files import load_program
from topoi.logic.syntax.supplies import Supplies
from topoi.stats.folds import assign_folds

PROGRAM = Path(__file__).parent / "labels/vaccine_stance.topoi"
LABELS = ["ProVax", "AntiVax", "Neutral"]
CLASSIFIER = PROGRAM.read_text().partition("learn 2:")[0]


def tweets(name: str) -> pl.DataFrame:
    frame = pl.read_csv(data.path(f"covid_vaccine/stance_{name}.csv"), infer_schema=False)
    frame = frame.select(text="tweet", label="label" if name == "cotfas" else "majority_label").drop_nulls()
    return frame.unique("text", keep="first", maintain_order=True).with_row_index("row")


def vote_matrix(rows: pl.DataFrame) -> np.ndarray:
    """As Snorkel takes it: -1 abstains."""
    grounding = ground(load_program(PROGRAM, Supplies({"tweets.csv": rows})))
    columns = []
    for block, start, stop in zip(grounding.blocks, grounding.ends, grounding.ends[1:], strict=False):
        if grounding.program.statements[block.rule.statement].mark == "learn":
            voted, values = np.divmod(grounding.network.variables[grounding.network.starts[start:stop]], len(LABELS))
            columns.append(np.full(rows.height, -1))
            columns[-1][voted] = values
    return np.column_stack(columns)


def snorkel(votes: np.ndarray, classes: int, seed: int = 0) -> np.ndarray:
    from snorkel.labeling.model import LabelModel

    model = LabelModel(classes, verbose=False)
    model.fit(votes, seed=seed, progress_bar=False)
    return model.predict_proba(votes)


def majority(votes: np.ndarray) -> np.ndarray:
    counts = (votes[..., None] == np.arange(len(LABELS))).sum(axis=1)
    best = counts == counts.max(axis=1, keepdims=True)
    return best / best.sum(axis=1, keepdims=True)


def taught(
    train: pl.DataFrame, test: pl.DataFrame, chances: np.ndarray, voted: np.ndarray, balanced: bool = False
) -> np.ndarray:
    """The same network and early stopping, on the rows that have a vote, with these probabilities as their labels."""
    from topoi.logic.learn.labels import read_labels
    from topoi.logic.learn.networks import Networks
    from topoi.logic.learn.problem import Problem
    from topoi.logic.learn.training import Training
    from topoi.logic.learn.weighing import Unknowns

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "classifier.topoi").write_text(CLASSIFIER)
        grounding = ground(load_program(path, Supplies({"tweets.csv": pl.concat([train, test])})))
    problem = Problem(grounding, "marginal", Unknowns(grounding, "marginal"), read_labels(grounding, "map", None), 0)
    networks, values = Networks(problem, Training(Path())), np.full((train.height + test.height, len(LABELS)), np.nan)
    values[np.flatnonzero(voted)] = chances[voted]
    values, rng = values.ravel(), np.random.default_rng(0)
    folds = problem.labels.folds(~np.isnan(values), 3, rng)
    epochs = [
        networks.fit(np.where(held, np.nan, values), held=np.where(held, values, np.nan), balanced=balanced)
        for held in folds
    ]
    networks.fit(values, round(np.mean(epochs)), balanced=balanced)
    asked = np.arange(len(values)) >= chances.size
    return (
        problem.answer(asked, problem.unknowns.start, networks.scores(), (), np.full(len(asked), 0.5))
        .reshape(-1, len(LABELS))
        .argmax(axis=1)
    )


def learned(train: pl.DataFrame, test: pl.DataFrame, more: str = "") -> list[np.ndarray]:
    """The answers of the network alone, and with the functions."""
    with tempfile.TemporaryDirectory() as folder:
        whole, alone = Path(folder) / "whole.topoi", Path(folder) / "alone.topoi"
        whole.write_text(PROGRAM.read_text().replace(' labels "tweets.csv"', "") + more)
        alone.write_text(CLASSIFIER)
        model = topoi.learn(whole, facts={"tweets.csv": train.drop("label")})
        tables = [
            topoi.infer(each, model=model, facts={"tweets.csv": test.drop("label")}).tables for each in (alone, whole)
        ]
    return [each["Stance"]["value"].to_numpy().reshape(-1, len(LABELS)).argmax(axis=1) for each in tables]


def weak(name: str = "cotfas", more: str = "") -> dict:
    """Macro-F1 over five folds. Each method learns from the other folds' texts, and never sees a label."""
    rows, rng = tweets(name), np.random.default_rng(0)
    folds, answers = assign_folds(np.arange(rows.height), np.zeros(rows.height, dtype=bool), 5, rng), {}
    for fold in range(5):
        train, test = rows.filter(folds != fold), rows.filter(folds == fold)
        votes = vote_matrix(train)
        voted = (votes >= 0).any(axis=1)
        found = {
            "majority vote": taught(train, test, majority(votes), voted),
            "Snorkel": taught(train, test, snorkel(votes, len(LABELS)), voted),
            "majority vote, balanced": taught(train, test, majority(votes), voted, True),
            "Snorkel, balanced": taught(train, test, snorkel(votes, len(LABELS)), voted, True),
        }
        found |= zip(("Topoi's network", "with the functions"), learned(train, test, more), strict=True)
        for method, each in found.items():
            answers.setdefault(method, np.zeros(rows.height, int))[folds == fold] = each
    gold, draws = (
        rows["label"].cast(pl.Enum(LABELS)).to_physical().to_numpy(),
        rng.integers(rows.height, size=(1000, rows.height)),
    )
    scores = {
        method: np.array([f1_score(gold[each], given[each], average="macro") for each in (slice(None), *draws)])
        for method, given in answers.items()
    }

    def shown(values: np.ndarray) -> str:
        return "{:.3f} ({:.3f} to {:.3f})".format(values[0], *np.quantile(values[1:], [0.025, 0.975]))

    gains = {f"network less {peer}": shown(scores["Topoi's network"] - scores[peer]) for peer in list(scores)[:4]}
    return {
        "rows": rows.height,
        "with a vote": float(voted.mean()),
        **{method: shown(each) for method, each in scores.items()},
        **gains,
    }


def our_label_model(votes: np.ndarray, classes: int) -> np.ndarray:
    cast = np.flatnonzero(votes >= 0)
    rows, functions = np.divmod(cast, votes.shape[1])
    found = Votes(
        classes * np.arange(len(votes) + 1), classes * rows + votes.ravel()[cast], functions, np.ones(len(cast))
    )
    return found.beliefs(found.fit(np.ones(votes.shape[1]), np.ones(votes.shape[1], dtype=bool))).reshape(-1, classes)


def label_model(rows: int = 100_000, functions: int = 20) -> dict:
    """CPU seconds from a matrix of votes to probabilities, the best of five. Each function votes on 10 to 50%."""
    figures, rng = {}, np.random.default_rng(0)
    for classes in (2, 5):
        gold, accuracies = rng.integers(classes, size=rows), rng.uniform(0.55, 0.9, functions)
        votes = (
            gold[:, None] + (rng.random((rows, functions)) > accuracies) * rng.integers(1, classes, (rows, functions))
        ) % classes
        votes = np.where(rng.random(votes.shape) < rng.uniform(0.1, 0.5, functions), votes, -1)
        seconds, right = {}, {}
        for name, fit in (("Topoi", our_label_model), ("Snorkel", snorkel)):
            for _ in range(5):
                start = time.process_time()
                chances = fit(votes, classes)
                seconds[name] = min(seconds.get(name, np.inf), time.process_time() - start)
            right[name] = float((chances.argmax(axis=1) == gold).mean())
        figures[f"{classes} classes"] = {
            "seconds": seconds,
            "times faster": seconds["Snorkel"] / seconds["Topoi"],
            "accuracy": right,
        }
    return figures
