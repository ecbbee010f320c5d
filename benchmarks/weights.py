"""Learned weights of soft programs, by the protocol of Bach et al. (2013), and against PSL's learning."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

import topoi
from benchmarks import data
from benchmarks.psl import QUIET, balance_rules, timed

Parts = dict[str, dict[str, pl.DataFrame]]  # by predicate, and then by role


def write(folder: Path, rules: list[str], learn: Parts, infer: Parts) -> Path:
    predicates: dict = {}
    for split, parts in (("learn", learn), ("infer", infer)):
        for name, roles in parts.items():
            for role, frame in roles.items():
                frame.write_csv(
                    folder / (file := f"{name[:-2]}_{role}_{split}.txt"), separator="\t", include_header=False
                )
                predicates.setdefault(name, {}).setdefault(role, {})[split] = [file]
    (folder / "program.json").write_text(json.dumps({"rules": rules, "predicates": predicates, "options": QUIET}))
    return folder / "program.json"


def read(name: str) -> pl.DataFrame:
    return pl.read_csv(data.path(f"psl/{name}"), separator="\t", has_header=False)


def citations(name: str, rng: np.random.Generator) -> Iterator[tuple[list[str], Parts, Parts]]:
    """20 times, the papers are halved, links between the halves are dropped, and half of each half is observed."""
    papers, links = read(f"{name}/{name}.labels"), read(f"{name}/{name}.links")
    classes = papers[:, 1].unique().sort().alias("class")
    atoms = papers.join(classes.to_frame(), how="cross").select(
        pl.nth(0), "class", true=(pl.nth(1) == pl.col("class")) * 1
    )
    rules = [
        f"1.0: HasCat(A, '{each}') & Link({ends}) -> HasCat(B, '{each}') ^2"
        for each in classes
        for ends in ("A, B", "B, A")
    ]

    def half(own: np.ndarray) -> Parts:
        seen, inside = pl.nth(0).is_in(own[rng.random(len(own)) < 0.5]), atoms.filter(pl.nth(0).is_in(own))
        return {
            "Link/2": {"observations": links.filter(pl.nth(0).is_in(own), pl.nth(1).is_in(own))},
            "HasCat/2": {
                "observations": inside.filter(seen),
                "targets": inside.filter(~seen)[:, :2],
                "truth": inside.filter(~seen),
            },
        }

    priors = [f"0.1: !HasCat(A, '{each}') ^2" for each in classes]
    for _ in range(20):
        yield (
            [*rules, *priors, "HasCat(A, +C) = 1 ."],
            *map(half, np.array_split(rng.permutation(papers[:, 0].to_numpy()), 2)),
        )


def trust(name: str, rng: np.random.Generator) -> Iterator[tuple[list[str], Parts, Parts]]:
    """8 folds. To learn, the fold's links are dropped and those of the fold before are the targets."""
    trusts = read("epinions/trusts.txt")
    folds = rng.integers(8, size=trusts.height)

    def parts(known: np.ndarray, asked: np.ndarray) -> Parts:
        observed, truth = trusts.filter(known & ~asked), trusts.filter(asked)
        return {
            "Knows/2": {"observations": trusts.filter(known)[:, :2]},
            "Prior/1": {"observations": pl.DataFrame({"name": ["0"], "value": observed[:, 2].mean()})},
            "Trusts/2": {"observations": observed, "targets": truth[:, :2], "truth": truth},
        }

    priors = ["1.0: Knows(A, B) & Prior('0') -> Trusts(A, B) ^2", "1.0: Knows(A, B) & Trusts(A, B) -> Prior('0') ^2"]
    if name != "epinions":  # a user's other links, out or in, tend to have the same sign
        priors += [
            f"1.0: Knows(A, B) & Knows({ends}) & ({other} != C) & {sign}Trusts({ends}) -> {sign}Trusts(A, B) ^2"
            for ends, other in (("A, C", "B"), ("C, B", "A"))
            for sign in ("", "!")
        ]
    for fold in range(8):
        yield (
            [*balance_rules(), *priors],
            parts(folds != fold, folds == (fold - 1) % 8),
            parts(folds >= 0, folds == fold),
        )


def scored(values: dict[tuple[str, ...], float], parts: Parts) -> dict[str, float]:
    own = parts.get("HasCat/2") or parts["Trusts/2"]
    truth = own["truth"][:, 2].to_numpy()
    found = np.array([values[tuple(map(str, row))] for row in own["targets"].rows()])
    if "Trusts/2" in parts:
        return {"AUC": roc_auc_score(truth, found)}
    count = own["targets"][:, 1].n_unique()
    right = truth.reshape(-1, count)[np.arange(len(truth) // count), found.reshape(-1, count).argmax(axis=1)]
    given = own["observations"].height // count
    return {"unobserved papers": right.mean(), "all papers": (right.sum() + given) / (len(right) + given)}


def ours(program: Path, model: object, parts: Parts) -> dict[str, float]:
    (table,) = topoi.infer(program, model=model).tables.values()
    return scored({row[:-1]: row[-1] for row in table.rows()}, parts)


def means(figures: list[dict[str, float]]) -> dict[str, str]:
    return {
        name: f"{values.mean():.3f} ± {values.std(ddof=1) / len(values) ** 0.5:.3f}"
        for name, values in pl.DataFrame(figures).to_dict().items()
        for values in [values.to_numpy()]
    }


SETS = {"cora": citations, "citeseer": citations, "epinions": trust, "epinions, four more rules": trust}


def weights(seed: int = 0) -> dict:
    """Means over the splits, with their standard errors."""
    figures = {}
    for name, splits in SETS.items():
        written, learned = [], []
        for rules, learn, infer in splits(name, np.random.default_rng(seed)):
            with tempfile.TemporaryDirectory() as folder:
                program = write(Path(folder), rules, learn, infer)
                written.append(ours(program, None, infer))
                learned.append(ours(program, topoi.learn(program, folds=0), infer))
        figures[name] = {"written": means(written), "learned": means(learned)}
    return figures


def weights_speed() -> dict:
    """Whole processes that only learn, on each first split. Both sets of weights are then scored by Topoi."""
    figures = {}
    for name, splits in list(SETS.items())[:3]:
        rules, learn, infer = next(splits(name, np.random.default_rng(0)))
        with tempfile.TemporaryDirectory() as folder:
            program, model = write(Path(folder), rules, learn, infer), Path(folder) / "model"
            seconds = min(timed("-m", "topoi", "learn", program, "--folds", 0, "--out", model)[0] for _ in range(3))
            own, configuration = ours(program, model, infer), json.loads(program.read_text())
            configuration["options"] |= {"runtime.learn": True, "runtime.inference": False}
            program.write_text(json.dumps(configuration))
            theirs, _, output = timed("-m", "pslpython.runtime", program)
            their_rules = [each["text"] for each in json.loads(output[output.index(b"{") :])["rules"]]
            figures[name] = {
                "seconds": f"{seconds:.2f} against {theirs:.2f}: {theirs / seconds:.1f}x",
                "with our weights": own,
                "with PSL's": ours(write(Path(folder), their_rules, learn, infer), None, infer),
            }
    return figures
