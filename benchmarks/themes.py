"""`topoi themes` against BERTopic, and what the workbench's labels, themes and rules are worth."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import f1_score, normalized_mutual_info_score

import topoi
from benchmarks import data
from topoi.concepts.codebooks.files import load_codebook
from topoi.jobs.themes.explaining import write_rules
from topoi.models.encoder import Encoder
from topoi.runtime.defaults import ENCODER
from topoi.stats.intervals import mean_test, paired_change
from topoi.workbench import edits, views
from topoi.workbench.opening import open_project

NO_OPTIONS = dict.fromkeys(("text", "label", "by", "group", "encoder", "seed", "codebook", "replay"))
# CAVES' name for each of the first concepts of the built-in vaccine-reasons.
CONCERNS = (
    "side-effect ineffective rushed unnecessary pharma political mandatory conspiracy ingredients religious country"
)

_BERTOPIC = """
import json, sys, time, numpy as np, polars as pl
from bertopic import BERTopic
texts, vectors = pl.read_csv(sys.argv[1])["text"].to_list(), np.load(sys.argv[2])
runs = []
for _ in range(2):
    start = time.perf_counter()
    model = BERTopic(nr_topics=int(sys.argv[3]) + 1)
    topics = model.fit_transform(texts, vectors)[0]
    runs.append([time.perf_counter() - start, [int(each) for each in topics]])
reduced = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors) if -1 in topics else topics
print(json.dumps([runs, [int(each) for each in reduced]]))
"""
_TOPOI = """
import json, sys, time, topoi.api.themes, sklearn.cluster
runs = []
for _ in range(2):
    start = time.perf_counter()
    rows = topoi.themes(sys.argv[1], count=int(sys.argv[3])).rows
    runs.append([time.perf_counter() - start, rows["theme"].rank("dense").fill_null(0).to_list()])
print(json.dumps(runs))
"""


def caves(*parts: str) -> pl.DataFrame:
    return pl.concat(
        pl.read_csv(data.path(f"covid_vaccine/caves_{each}.csv")).select("text", "labels") for each in parts
    )


def themes() -> dict:
    """Each in a process of its own, twice, after its imports and with the vectors at hand. BERTopic's first run
    compiles UMAP. A CAVES tweet's label is its first, and posts without a theme count as one more theme."""
    ads = pl.read_csv(data.path("covid_vaccine/facebook_ads.csv"), infer_schema=False)
    corpora = {
        "CAVES": caves("train", "val", "test").select("text", label=pl.col("labels").str.split(" ").list.first()),
        "ads": ads.select(text=pl.col("ad_creative_body").str.strip_chars(), label="gt_theme"),
    }
    figures = {}
    for name, frame in corpora.items():
        with tempfile.TemporaryDirectory() as folder:
            frame.select("text").write_csv(texts := f"{folder}/texts.csv")
            np.save(vectors := f"{folder}/vectors.npy", Encoder().embed(frame["text"].str.strip_chars().to_list()))

            def run(script: str, count: int, texts: str = texts, vectors: str = vectors) -> list:
                return json.loads(subprocess.check_output([sys.executable, "-c", script, texts, vectors, str(count)]))

            theirs, reduced = run(_BERTOPIC, frame["label"].n_unique())
            ours = run(_TOPOI, count := len(set(theirs[1][1]) - {-1}))
        figures[name] = {"posts": frame.height, "themes": count} | {
            tool: {
                "covered": float(np.mean(np.array(runs[1][1]) != nothing)),
                "NMI": float(np.mean([normalized_mutual_info_score(frame["label"], each) for _, each in runs])),
                "the same twice": runs[0][1] == runs[1][1],
                "first seconds": runs[0][0],
                "second seconds": runs[1][0],
            }
            for tool, runs, nothing in (("Topoi", ours, 0), ("BERTopic", theirs, -1))
        }
        figures[name]["BERTopic"]["NMI with outliers reassigned"] = normalized_mutual_info_score(
            frame["label"], reduced
        )
    return figures


def labelling() -> dict:
    """A scripted user answers with CAVES' labels, from themes that have only a definition. Accuracy and macro-F1 are
    on other tweets, which have one label."""
    single = caves("train", "val").filter(~pl.col("labels").str.contains(" "))
    entries, curves = load_codebook("vaccine-reasons").entries, {}
    start = edits.Add(
        themes=[
            edits.NewTheme(name=name, definition=each.gloss)
            for name, each in zip(CONCERNS.split(), entries, strict=False)
        ]
    )
    keys = {name: f"1.{place}" for place, name in enumerate(CONCERNS.split())} | {"none": edits.NO_THEME}
    for seed in range(10):
        for order in ("suggested", "random"):
            with tempfile.TemporaryDirectory() as folder:
                project = open_project(
                    single.select("text"), Path(folder) / "a.sqlite", NO_OPTIONS | {"seed": seed}, "auto"
                )
                truth, held = single["labels"].gather(project.space.firsts), ~project.space.open
                now, curve = project.edit(start, 0), []
                for count in range(101):
                    if count % 20 == 0:
                        given = now.names.fill_null("none").filter(held)
                        curve.append(
                            [(given == truth.filter(held)).mean(), f1_score(truth.filter(held), given, average="macro")]
                        )
                    post = views.next_to_label(project, now, order, [])
                    now = project.edit(edits.Mark(post=post, theme=keys[truth[post]], good=True), len(now.log))
                curves.setdefault(order, []).append(curve)
    gaps = np.subtract(curves["suggested"], curves["random"])[:, -1]
    return {
        what: {
            order: " ".join(f"{100 * each:.1f}" for each in np.mean(own, axis=0)[:, at])
            for order, own in curves.items()
        }
        | {"suggested less random, at 100": data.percent(mean_test(gaps[:, at], np.arange(10))[0])}
        for at, what in enumerate(("accuracy at 0, 20, ... 100 labels", "macro-F1"))
    }


def explanations() -> dict:
    """Cotfas' tweets in four quarters, each of which gives the labels once. The themes are the built-in reasons and
    Topoi's proposals for the rest, and the rules say which stance each reason means. No label shaped either."""
    frame = data.dataset("cotfas").used.select("text", "label").with_row_index("post")
    frame = frame.with_columns(topoi.themes(frame.select("text"), codebook="vaccine-reasons").rows["theme"])
    sides = ["AntiVax"] * 11 + ["ProVax"] * 6
    rules = [
        f'Theme(P, "{name}") -> Label(P, "{side}")'
        for name, side in zip(load_codebook("vaccine-reasons").names, sides, strict=True)
    ]
    names, labels = {each: each for each in frame.columns}, frame["label"].unique().sort().to_list()
    quarters, right = np.random.default_rng(0).integers(4, size=frame.height), {"without": [], "with": []}
    with tempfile.TemporaryDirectory() as folder:
        for name, own in (("without", []), ("with", rules)):
            (path := Path(folder) / "rules.topoi").write_text(write_rules(own, labels, names, ENCODER))
            for quarter in range(4):
                model, test = (
                    topoi.learn(path, facts={"rows.csv": frame.filter(quarters == quarter)}, folds=0),
                    frame.filter(quarters != quarter),
                )
                found = topoi.infer(model, facts={"rows.csv": test.drop("label")}).tables["Label"].filter(value=1)
                right[name] += (found["label"] == test["label"]).to_list()
    posts = np.concatenate([np.flatnonzero(quarters != each) for each in range(4)])
    change = paired_change(np.array(right["without"]), np.array(right["with"]), posts)
    return {name: float(np.mean(each)) for name, each in right.items()} | {"change": data.percent(change)}
