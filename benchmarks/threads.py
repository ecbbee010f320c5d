"""MAP on many small debate threads, against HiGHS and toulbar2."""

import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from topoi.logic.ground.grounding import ground
from topoi.logic.network import EQUALITY, Network, violations
from topoi.logic.solve.parts import split
from topoi.logic.solve.solver import Solver
from topoi.logic.syntax.files import load_program
from topoi.logic.syntax.supplies import Supplies

PROGRAM = """
given Post(post, author)  given Reply(post, parent)  given Sounds(post)
open Pro(post)  open Holds(author)
1.0: Sounds(P) -> Pro(P)
1.0: Pro(P) -> Sounds(P)
0.4: Reply(P, Q) & Pro(Q) -> !Pro(P)
0.4: Reply(P, Q) & !Pro(Q) -> Pro(P)
hard: Post(P, A) -> Pro(P) = Holds(A)
"""


def instances(count: int) -> tuple[Network, np.ndarray]:
    """Threads of 10 to 60 variables, a quarter of them authors. Each post replies to one of the last five."""
    rng, posts = np.random.default_rng(0), []
    for thread, size in enumerate(rng.integers(10, 61, count)):
        authors = rng.permutation(np.arange(size - size // 4) % (size // 4))
        for post, author in enumerate(authors):
            parent = f"{thread}p{rng.integers(max(0, post - 5), post)}" if post else None
            posts.append((f"{thread}p{post}", f"{thread}a{author}", parent, rng.uniform(0.05, 0.95)))
    frame = pl.DataFrame(posts, ["post", "author", "parent", "value"], orient="row")
    facts = {"Post": frame.drop("value"), "Reply": frame.drop("value"), "Sounds": frame}
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "threads.topoi").write_text(PROGRAM)
        grounding = ground(load_program(Path(folder) / "threads.topoi", Supplies(facts)))
    return grounding.network, grounding.weights


def with_highs(network: Network, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """A column for each variable and each weighed factor, and default options. Only `run` is timed."""
    import highspy

    solver, count = highspy.Highs(), network.size + len(weights)
    solver.setOptionValue("output_flag", False)
    solver.addVars(count, np.zeros(count), np.append(np.ones(network.size), ~network.hard))
    solver.changeColsCost(count, np.arange(count), np.append(np.zeros(network.size), weights))
    solver.changeColsIntegrality(network.size, np.arange(network.size), np.ones(network.size, np.uint8))
    for factor, limit in enumerate(-network.constants):
        own = slice(*network.starts[factor : factor + 2])
        columns, values = (
            np.append(network.variables[own], network.size + factor),
            np.append(network.coefficients[own], -1),
        )
        solver.addRow(limit if network.kinds[factor] & EQUALITY else -np.inf, limit, len(columns), columns, values)
    start = time.process_time()
    solver.run()
    return time.process_time() - start, np.round(solver.getSolution().col_value[: network.size])


def with_toulbar2(network: Network, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """A table for each factor. Only `Solve` is timed."""
    import pytoulbar2

    problem = pytoulbar2.CFN(1000, resolution=6)
    for variable in range(network.size):
        problem.AddVariable(f"x{variable}", range(2))
    for factor, weight in enumerate(np.where(network.hard, 1000, weights)):
        own = slice(*network.starts[factor : factor + 2])
        states = np.indices([2] * (own.stop - own.start)).reshape(own.stop - own.start, -1)
        levels = network.constants[factor] + network.coefficients[own] @ states
        costs = weight * (np.abs(levels) if network.kinds[factor] & EQUALITY else levels.clip(min=0))
        problem.AddFunction(network.variables[own].tolist(), costs.tolist())
    start = time.process_time()
    values = problem.Solve()[0]
    return time.process_time() - start, np.array(values, dtype=float)


def threads(count: int = 2000) -> dict:
    """CPU milliseconds an instance. The peers get one instance at a time, and Topoi all at once."""
    network, weights = instances(count)
    Solver(network, "map").solve(weights)
    start = time.process_time()
    solver = Solver(network, "map")
    solution = solver.solve(weights)
    planned = time.process_time()
    for _ in range(20):
        solver.solve(weights)
    whole, kept = planned - start, (time.process_time() - planned) / 20

    pieces = [(part, part.component(each)) for part in split(network) for each in range(len(part.variable_starts) - 1)]
    figures = {
        "instances": len(pieces),
        "methods": solution.methods,
        "with planning": 1000 * whole / count,
        "plan kept": 1000 * kept / count,
    }
    for name, solve in (("HiGHS", with_highs), ("toulbar2", with_toulbar2)):
        seconds = difference = 0.0
        for part, piece in pieces:
            factors = part.factors[piece.factors]
            took, values = solve(piece.network, weights[factors])
            excess = weights[factors] @ (violations(piece.network, values) - solution.violations[factors])
            seconds, difference = seconds + took, max(difference, abs(excess))
        figures[name] = {
            "solving": 1000 * seconds / count,
            "times ours with planning": seconds / whole,
            "times ours with the plan kept": seconds / kept,
            "largest difference of objectives": difference,
        }
    return figures
