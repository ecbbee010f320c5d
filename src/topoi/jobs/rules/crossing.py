"""Cross-validates the ways to learn from labels, and the joint model without each of its rules."""

from typing import TYPE_CHECKING

import numpy as np

from topoi.jobs.rules.comparing import Comparison, compare
from topoi.logic.learn.problem import Problem
from topoi.logic.learn.supervised import Supervised
from topoi.logic.network import Floats
from topoi.runtime.progress import Forecast, progress

if TYPE_CHECKING:
    from topoi.logic.learn.networks import Networks

FOLDS, MOST_LEFT_OUT = 5, 30


def cross_validate(problem: Problem, networks: "Networks | None", method: str, folds: int) -> dict[str, Comparison]:
    """On the first `folds` of the five. All choices for a fold are made within the others."""
    labels, statements = problem.labels, problem.grounding.program.statements
    through = "likelihood" if method == "likelihood" else "global"
    names = (
        {"written": "local", "learned": "joint"}
        if networks is None
        else {each: each for each in ("local", "joint", through)}
    )
    rules = [at for at, each in enumerate(statements) if not each.implied]
    rules = rules if 1 < len(rules) <= MOST_LEFT_OUT else []
    methods: dict[str, Floats] = {name: np.zeros(len(labels.gold)) for name in names}
    without: dict[int, Floats] = {at: np.zeros(len(labels.gold)) for at in rules}
    scored = np.zeros(len(labels.gold), dtype=bool)
    with progress("Comparing on held-out labels", folds) as bar:
        advance = Forecast("Comparing", folds + 1, bar)
        advance(0)
        for held in labels.folds(labels.known, FOLDS, np.random.default_rng([problem.seed, 1]))[:folds]:
            chosen = labels.known & ~held
            learner = Supervised(problem, networks, labels.apart(chosen, held))
            fits = [(methods[name], learner.fit(each)) for name, each in names.items()]
            for values, fitted in (*fits, *((without[at], learner.leaving_out(at)) for at in rules)):
                values[held] = problem.answer(
                    held, fitted.scalars, fitted.scores, fitted.without, labels.shares(chosen)
                )
            scored |= held
            advance(1)
    return compare(problem, scored, methods, list(names)[1], without)
