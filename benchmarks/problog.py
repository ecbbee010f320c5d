"""ProbLog programs against ProbLog itself, whole process against whole process."""

import compileall
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import topoi

BACK_ENDS = ("sdd", "sddx", "ddnnf", "fsdd")
PATIENCE = 12  # times our own seconds, after which a back end is stopped
PLANTED = """
{}::burglary. {}::earthquake. {}::windy.
{}::alarm :- burglary. {}::alarm :- earthquake. {}::alarm :- windy.
{}::calls(X) :- alarm, person(X). {}::calls(X) :- windy, person(X).
person(ann). person(bob). person(cy).
"""
TRUTH = [0.2, 0.3, 0.5, 0.9, 0.6, 0.1, 0.8, 0.25]


def grid(size: int, seed: int = 0, both_ways: bool = False) -> str:
    """From one corner to the other, over edges that lead right and down, in a shuffled order."""
    rng = np.random.default_rng(0)
    edges = [
        f"{rng.integers(4, 10) / 10}::edge(n{row}_{column}, n{row + down}_{column + 1 - down})."
        for row in range(size)
        for column in range(size)
        for down in (0, 1)
        if max(row + down, column + 1 - down) < size
    ]
    rules = [
        "link(X, Y) :- edge(X, Y).",
        *["link(X, Y) :- edge(Y, X)."] * both_ways,
        "path(X, Y) :- link(X, Y).",
        "path(X, Y) :- link(X, Z), path(Z, Y).",
    ]
    return "\n".join(
        [*np.random.default_rng(seed).permutation(edges), *rules, f"query(path(n0_0, n{size - 1}_{size - 1}))."]
    )


def smokers(size: int, seed: int = 0) -> str:
    """Each person befriends two earlier ones, both ways. Two are observed, and everyone's asthma is asked."""
    rng = np.random.default_rng(seed)
    pairs = [(one, other) for one in range(1, size) for other in rng.permutation(one)[:2]]
    return "\n".join(
        [
            "0.3::stress(X) :- person(X). 0.2::influences(X, Y) :- person(X), person(Y). 0.4::asthma(X) :- smokes(X).",
            "smokes(X) :- stress(X). smokes(X) :- friend(X, Y), influences(Y, X), smokes(Y).",
            *(f"person({each})." for each in range(size)),
            *(f"friend({one}, {other}). friend({other}, {one})." for one, other in pairs),
            "evidence(smokes(1), true). evidence(asthma(2), false). query(asthma(_)).",
        ]
    )


def planted_examples(count: int) -> tuple[str, pl.DataFrame, list[float]]:
    """The program to learn, examples with a fifth of their cells hidden, and the true probabilities."""
    rng = np.random.default_rng(0)

    def happens(number: int) -> np.ndarray:
        return rng.random(count) < TRUTH[number]

    atoms = dict(zip(("burglary", "earthquake", "windy"), map(happens, range(3)), strict=True))
    atoms["alarm"] = np.any([cause & happens(3 + at) for at, cause in enumerate(atoms.values())], axis=0)
    atoms |= {
        f"calls({each})": (atoms["alarm"] & happens(6)) | (atoms["windy"] & happens(7)) for each in ("ann", "bob", "cy")
    }
    table = pl.DataFrame(
        [pl.Series(name, each).scatter(np.flatnonzero(rng.random(count) < 0.2), None) for name, each in atoms.items()]
    )
    return PLANTED.format(*["t(_)"] * len(TRUTH)), table, TRUTH


def timed(*command: object, patience: float = 600, repeats: int = 3) -> tuple[float, str]:
    """The best seconds, infinite if it fails or is stopped, and its output. A slow command runs once."""
    best = np.inf
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(
            ["timeout", "-s", "KILL", str(patience), sys.executable, "-m", *map(str, command)],
            capture_output=True,
            text=True,
        )
        best = np.inf if done.returncode else min(best, time.perf_counter() - start)
        if best > 2:
            break
    return best, done.stdout


def compare(text: str, repeats: int = 3) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "program.pl").write_text(text)
        ours, output = timed("topoi", "infer", path, "--json", repeats=repeats)
        atoms, theirs = json.loads(output)["atoms"], {}
        for each in BACK_ENDS:  # one that is no quicker than an earlier one is stopped
            seconds, output = timed(
                "problog",
                path,
                "-k",
                each,
                patience=min([PATIENCE * ours, *(each + 1 for each in theirs.values())]),
                repeats=repeats,
            )
            answers = {
                atom.replace(" ", ""): float(value)
                for atom, value in re.findall(r"(?m)^\s*(.+?):\s+([-+.\de]+)\s*$", output)
            }
            if answers.keys() == atoms.keys() and all(abs(answers[atom] - atoms[atom]) < 1e-6 for atom in atoms):
                theirs[each] = seconds
        written = timed("topoi", "infer", path, "--out", Path(folder) / "out", repeats=repeats)[0]
    if not theirs:
        return {
            "Topoi": ours,
            "with --out": written,
            "ProbLog": f"no right answer in {PATIENCE * ours:.0f} s",
            "times faster": f"over {PATIENCE}",
        }
    best = min(theirs, key=theirs.get)
    return {
        "Topoi": ours,
        "with --out": written,
        "ProbLog": theirs[best],
        "back end": best,
        "times faster": theirs[best] / ours,
    }


def problog() -> dict:
    """Seconds, against the fastest back end that gives the same answers."""
    compileall.compile_dir(Path(topoi.__file__).parent, quiet=1)  # as pip has for the peer
    programs = {f"grid {size}": grid(size) for size in (6, 7, 8, 10)} | {"grid 5, both ways": grid(5, both_ways=True)}
    programs |= {f"smokers, graph {seed}": smokers(12, seed) for seed in range(3)}
    alarm = (Path(__file__).parents[1] / "examples/problog/alarm.pl").read_text()
    return {"alarm": compare(alarm, 10)} | {name: compare(text) for name, text in programs.items()}


def lfi(count: int = 10_000) -> dict:
    """Both read the same file of evidence, and stop by their own defaults."""
    program, table, truth = planted_examples(count)
    blocks = [
        "".join(f"evidence({atom}, {str(value).lower()}).\n" for atom, value in row.items() if value is not None)
        for row in table.to_dicts()
    ]
    with tempfile.TemporaryDirectory() as folder:
        path, examples, learned = (Path(folder) / each for each in ("program.pl", "examples.ev", "learned.pl"))
        path.write_text(program)
        examples.write_text("----\n".join(filter(None, blocks)))
        ours, output = timed("topoi", "learn", path, "--examples", examples, "--json")
        theirs, _ = timed("problog", "lfi", path, examples, "-k", "sdd", "-O", learned, patience=3600)
        found = {
            "Topoi": [each["probability"] for each in json.loads(output)["chances"]],
            "problog lfi": list(map(float, re.findall(r"([-.\de]+)::", learned.read_text()))),
        }
    errors = {name: float(np.abs(np.subtract(each, truth)).max()) for name, each in found.items()}
    return {"seconds": {"Topoi": ours, "problog lfi": theirs}, "times faster": theirs / ours, "largest error": errors}
