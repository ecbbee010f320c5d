"""Scores against the model-labelled sets in labels/, which name the research data's texts by fingerprint."""

from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

import topoi
from benchmarks import data
from topoi.concepts.knowledge import load_knowledge
from topoi.concepts.structures import Structures
from topoi.models.encoder import Encoder


def _labels(name: str) -> dict[str, str]:
    return dict(pl.read_csv(Path(__file__).parent / "labels" / name, separator="\t", infer_schema=False).rows())


def structures() -> dict:
    """Macro-F1 on ATOMIC events. The development events chose the classifier; the test events chose nothing."""
    knowledge = load_knowledge(data.atomic())
    index = {data.fingerprint(event): position for position, event in enumerate(knowledge.events["event"])}
    figures = {}
    for part in ("dev", "test"):
        gold = _labels(f"structures_{part}.tsv")
        guesses = [each or "none" for each in Structures(Encoder()).of_events(knowledge, [index[key] for key in gold])]
        names = sorted(set(gold.values()))
        scores = f1_score(list(gold.values()), guesses, labels=names, average=None).tolist()
        figures[part] = {"events": len(gold), "macro-F1": np.mean(scores), **dict(zip(names, scores, strict=True))}
    return figures


def best_matches() -> pl.DataFrame:
    """Each method's best built-in event for 30 random texts from each of three data sets."""
    rng = np.random.default_rng(1)
    texts = [
        text
        for name in ("contempt", "cotfas", "addresses")
        for text in rng.choice(data.dataset(name).used.filter(split="train")["text"].to_list(), 30, replace=False)
    ]
    frame = pl.DataFrame({"text": [str(text) for text in texts]})
    return pl.concat(
        topoi.events(frame, method=method, top=1).rows.select("text", event="event_1", method=pl.lit(method))
        for method in ("nearest", "paper")
    )


def matches() -> dict:
    """Whether the event is about what the text is about, judged without knowing the method."""
    fits, figures = _labels("matches.tsv"), {}
    for (method,), part in best_matches().group_by("method", maintain_order=True):
        verdicts = [fits.get(data.fingerprint(f"{text}\t{event}")) for text, event, _ in part.drop_nulls().rows()]
        figures[method] = {
            "texts": part.height,
            "given an event": len(verdicts),
            "fit": verdicts.count("yes"),
            "not judged": verdicts.count(None),
        }
    return figures
