"""Soft inference against PSL, whole process against whole process."""

import compileall
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import topoi
from benchmarks import data
from topoi.logic.ground.grounding import ground
from topoi.logic.network import violations
from topoi.logic.solve.hinge import descend
from topoi.logic.solve.parts import split
from topoi.logic.syntax.files import load_program

CLASSES = 5
COLLECTIVE = [
    "1.0: Local(A, C) -> HasCat(A, C) {}",
    "0.5: HasCat(A, C) & Link(A, B) -> HasCat(B, C) {}",
    "0.5: HasCat(B, C) & Link(A, B) -> HasCat(A, C) {}",
    "HasCat(A, +C) = 1 .",
]
QUIET = {"runtime.log.level": "OFF", "runtime.inference.output.results": False}
# A small process starts each command, because a child's peak memory begins at its parent's.
STARTER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(status, time.perf_counter() - start, usage.ru_maxrss / 1024, file=sys.stderr)
"""


def write(folder: Path, rules: list[str], predicates: dict[str, dict[str, pl.DataFrame]]) -> Path:
    for name, parts in predicates.items():
        for role, frame in parts.items():
            frame.write_csv(folder / f"{name[:-2]}_{role}.txt", separator="\t", include_header=False)
    files = {name: {role: [f"{name[:-2]}_{role}.txt"] for role in parts} for name, parts in predicates.items()}
    (folder / "program.json").write_text(json.dumps({"rules": rules, "predicates": files, "options": QUIET}))
    return folder / "program.json"


def classification(folder: Path, labels: np.ndarray, links: pl.DataFrame, power: str, rng: np.random.Generator) -> Path:
    """A fifth of the labels are known, and the others have a noisy local guess."""
    count, known = labels.max() + 1, rng.random(len(labels)) < 0.2
    nodes, classes = np.divmod(np.arange(len(labels) * count), count)
    guesses = np.exp(1.5 * np.eye(count)[labels] + rng.normal(size=(len(labels), count)))
    atoms = pl.DataFrame({"node": nodes, "class": classes, "true": (labels[nodes] == classes) * 1})
    local = atoms.with_columns(true=(guesses / guesses.sum(axis=1, keepdims=True)).ravel().round(4))
    predicates = {
        "Link/2": {"observations": links},
        "Local/2": {"observations": local.filter(~known[nodes])},
        "HasCat/2": {"observations": atoms.filter(known[nodes]), "targets": atoms.filter(~known[nodes]).drop("true")},
    }
    return write(folder, [rule.format(power) for rule in COLLECTIVE], predicates)


def synthetic(folder: Path, rules: int, power: str = "^2") -> Path:
    """About that many ground rules. Each node has four links, of which seven in ten stay within its class."""
    rng, size = np.random.default_rng(0), round(rules / 35 / CLASSES) * CLASSES
    first, second = np.repeat(np.arange(size), 4), rng.integers(size, size=4 * size)
    second = np.where(rng.random(4 * size) < 0.7, second - second % CLASSES + first % CLASSES, second)
    links = pl.DataFrame({"a": first, "b": second}).filter(first != second).unique(maintain_order=True)
    return classification(folder, np.arange(size) % CLASSES, links, power, rng)


def cora(folder: Path) -> Path:
    labels, links = (
        pl.read_csv(data.path(f"psl/cora/cora.{each}"), separator="\t", has_header=False)
        for each in ("labels", "links")
    )
    ordered = labels.sort(pl.nth(0)).to_numpy()
    return classification(
        folder,
        ordered[:, 1] - ordered[:, 1].min(),
        links.select(pl.all() - ordered[0, 0]),
        "^2",
        np.random.default_rng(0),
    )


def balance_rules() -> list[str]:
    """The sixteen triads of structural balance, and reciprocity."""
    rules = []
    for first, second in (("A, B", "B, C"), ("A, B", "C, B"), ("B, A", "B, C"), ("B, A", "C, B")):
        for one, other in (("", ""), ("", "!"), ("!", ""), ("!", "!")):
            known = f"Knows({first}) & Knows({second}) & Knows(A, C) & (A != B) & (B != C) & (A != C)"
            rules.append(
                f"1.0: {known} & {one}Trusts({first}) & {other}Trusts({second}) "
                f"-> {'!' * (one != other)}Trusts(A, C) ^2"
            )
    rules += [f"1.0: Knows(A, B) & Knows(B, A) & {sign}Trusts(A, B) -> {sign}Trusts(B, A) ^2" for sign in ("", "!")]
    return rules


def epinions(folder: Path) -> Path:
    """An eighth of the links' signs are to be found."""
    trusts = pl.read_csv(data.path("psl/epinions/trusts.txt"), separator="\t", has_header=False)
    hidden = np.random.default_rng(0).random(trusts.height) < 1 / 8
    predicates = {
        "Knows/2": {"observations": trusts[:, :2]},
        "Trusts/2": {"observations": trusts.filter(~hidden), "targets": trusts.filter(hidden)[:, :2]},
    }
    return write(folder, [*balance_rules(), "1.0: Trusts(A, B) = 0.9 ^2"], predicates)


def timed(*command: object) -> tuple[float, float, bytes]:
    """Seconds, peak memory in MiB, and standard output."""
    done = subprocess.run(
        [sys.executable, "-c", STARTER, sys.executable, *map(str, command)], capture_output=True, check=True
    )
    status, seconds, memory = map(float, done.stderr.split())
    if status:
        raise SystemExit(f"Failed: {command}")
    return seconds, memory, done.stdout


def scored(program: Path, answers: list[dict[tuple[str, ...], float]]) -> list[tuple[float, float]]:
    """Each answer's objective, once projected onto the hard rules, and its largest breach of one before."""
    grounding = ground(load_program(program))
    network, figures = grounding.network, []
    atoms = [
        (name.upper(), *row)
        for name, each in grounding.program.predicates.items()
        if each.is_open
        for row in each.targets.rows()
    ]
    for answer in answers:
        values = np.array([answer[atom] for atom in atoms])
        breach = violations(network, values)[network.hard].max(initial=0)
        for part in split(network):
            values[part.variables] = descend(
                part, np.zeros(len(part.factors)), 10_000, 0, values[part.variables]
            ).values
        figures.append((float(grounding.weights @ violations(network, values)), float(breach)))
    return figures


def compare(program: Path, repeats: int) -> dict:
    ours = min(timed("-m", "topoi", "infer", program, "--out", program.parent / "out") for _ in range(repeats + 1))
    theirs = min(timed("-m", "pslpython.runtime", program) for _ in range(repeats))
    atoms = json.loads(theirs[2][theirs[2].index(b"{") :])["atoms"]
    tables = {
        path.stem.upper(): pl.read_csv(path, infer_schema=False) for path in (program.parent / "out").glob("*.csv")
    }
    answers = [
        {(name, *row[:-1]): float(row[-1]) for name, table in tables.items() for row in table.rows()},
        {(each["predicate"].upper(), *each["arguments"]): each["value"] for each in atoms},
    ]
    (objective, breach), (their_objective, their_breach) = scored(program, answers)
    record = json.loads((program.parent / "out/inference.json").read_bytes())
    return {
        "ground rules": sum(each["groundings"] for each in record["rules"]),
        "seconds": f"{ours[0]:.2f} against {theirs[0]:.2f}: {theirs[0] / ours[0]:.1f}x",
        "MiB": f"{ours[1]:.0f} against {theirs[1]:.0f}",
        "objective over PSL's": f"{objective / their_objective:.5f} ({record['status']})",
        "largest breach": f"{breach:.0e} against {their_breach:.0e}",
    }


PROGRAMS = {
    "10k": lambda folder: synthetic(folder, 10_000),
    "Cora": cora,
    "100k": lambda folder: synthetic(folder, 100_000),
    "100k, linear": lambda folder: synthetic(folder, 100_000, ""),
    "Epinions": epinions,
    "1M": lambda folder: synthetic(folder, 1_000_000),
}


def psl(repeats: int = 2) -> dict:
    """The best of `repeats` runs of each, after one of Topoi that may compile its kernels."""
    compileall.compile_dir(Path(topoi.__file__).parent, quiet=1)  # as pip has for the peer
    figures = {}
    for name, make in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as folder:
            figures[name] = compare(make(Path(folder)), repeats)
    return figures


def psl_scale() -> dict:
    figures = {}
    for rules in (1_000_000, 10_000_000):
        with tempfile.TemporaryDirectory() as folder:
            program = synthetic(Path(folder), rules)
            seconds, memory, _ = timed("-m", "topoi", "infer", program, "--out", Path(folder) / "out")
            record = json.loads((Path(folder) / "out/inference.json").read_bytes())
            foreseen = json.loads(timed("-m", "topoi", "check", program, "--json")[2])["memory"] / 2**20
        count = sum(each["groundings"] for each in record["rules"])
        figures[f"{count:,} ground rules"] = {
            "seconds": seconds,
            "MiB": memory,
            "MiB foreseen": foreseen,
            "status": record["status"],
        }
    return figures
