"""A ProbLog program's size once grounded, without compiling it."""

from dataclasses import dataclass

from topoi.jobs.results import Result
from topoi.logic.problog.source import Source


@dataclass(frozen=True, eq=False)
class SizeResult(Result):
    program: str
    queries: int
    evidence: int
    choices: int  # probabilistic facts and annotated disjunctions that those depend on
    gates: int
    to_learn: int  # clauses with t(_) or nn(...)


def run_size(source: Source, queries: list[str]) -> SizeResult:
    formula = source.ground([source.term(each, "--query") for each in queries] or None)
    asked = len(formula.queries), len(formula.evidence)
    return SizeResult(source.name, *asked, len(formula.choices), len(formula.gates), len(source.declared))
