"""Whether a program and its labels allow the learning that was asked for."""

import numpy as np

from topoi.jobs.rules.solving import conflicts
from topoi.logic.learn.problem import Problem
from topoi.logic.program import Program
from topoi.runtime.errors import TopoiError

MAX_WEIGHTS = 100_000  # of one rule


def choose_method(program: Program, method: str | None) -> str:
    """Or "links", where only the shared space is to be learned."""
    if not any(each.learned for each in program.statements):
        if any(each.learned for each, _ in program.guides):
            return "links"
        raise TopoiError(f'{program.name} has nothing to learn. Start a rule with "learn:", or with a network\'s name.')
    labelled = any(each.truth is not None and each.truth.height for each in program.predicates.values())
    if method is None and not labelled and not program.name.lower().endswith(".topoi"):
        raise TopoiError(f"{program.name} has no truth to learn from. Add some, or pass --method weak.")
    method = method or ("joint" if labelled else "weak")
    if method in ("local", "global", "likelihood") and not any(each.head for each in program.statements):
        raise TopoiError(f"--method {method} is for programs with networks. Leave it out to learn the rules' weights.")
    return method


def check_learnable(problem: Problem, method: str) -> None:
    program, labels = problem.grounding.program, problem.labels
    neural = [each for each in program.statements if each.head]
    if problem.mode == "soft" and (neural or method == "weak"):
        raise TopoiError("Networks and --method weak need true or false atoms. Use --mode map or marginal.")
    for number, slots in problem.unknowns.slots.items():
        if len(slots.offsets) > MAX_WEIGHTS:
            program.statements[number].at.fail(
                f"this has {len(slots.offsets):,} weights to learn, and the limit is {MAX_WEIGHTS:,}."
            )
    if method == "weak":
        if neural and labels.count(labels.groups >= 0) < 2:
            raise TopoiError(f"All atoms are in one group ({labels.basis}), and training needs another to stop by.")
        rules = np.isin(problem.unknowns.weighing.statements, problem.relational) & ~problem.grounding.network.hard
        if not rules.any():
            raise TopoiError(
                f'{program.name} has nothing to learn from. Give an open predicate labels "FILE", '
                'or add labelling functions such as: learn: Post(P, Body) & has(Body, "word") -> Stance(P, pro)'
            )
    elif method != "links":
        if not labels.known.any():
            raise TopoiError(
                f'No target of {program.name} has a label. Add labels "FILE", or pass --method weak. '
                "Observed atoms are not targets."
            )
        if neural and labels.count(labels.known) < 2:
            raise TopoiError(
                f"All labels are in one group ({labels.basis}), and training needs another to stop by. "
                "Label more, or change --group."
            )
        with conflicts(problem.grounding, problem.mode, "the labels"):
            problem.settled(labels.known)
