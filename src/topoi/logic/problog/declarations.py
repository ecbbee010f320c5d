"""Clauses whose probabilities are learned, `t(_)`, or come from a network, `nn(...)`.

Each head's probability is rewritten to a term that says which declaration and head it is, for the grounder to carry.
"""

from collections.abc import Callable
from dataclasses import dataclass

from problog.logic import AnnotatedDisjunction, Clause, Constant, Or, Term, Var, term2list

from topoi.logic.problog.terms import cell, written
from topoi.runtime.errors import TopoiError

MARK = "topoi_chance"


@dataclass(frozen=True)
class Learnable:
    at: str
    text: str
    heads: tuple[Term, ...]
    body: Term | None
    keys: tuple[Term, ...]  # variables, for each of whose values it has other probabilities
    written: tuple[float | None, ...]  # each head's fixed probability, or its start
    fixed: tuple[bool, ...]

    @property
    def size(self) -> int:
        """With one head to learn there is a further value, for none. Several add up to 1 with the fixed ones."""
        return len(self.heads) + (self.fixed.count(False) == 1)


@dataclass(frozen=True)
class Neural:
    at: str
    net: str
    arity: int
    outputs: tuple[str, ...]  # none for a neural fact

    @property
    def size(self) -> int:
        return len(self.outputs) or 2


def heads_of(clause: Term) -> list[Term]:
    head = clause.head if isinstance(clause, Clause) else clause
    return (
        list(head.heads)
        if isinstance(head, AnnotatedDisjunction)
        else head.to_list()
        if isinstance(head, Or)
        else [head]
    )


def declare(clause: Term, number: int, place_of: Callable[[Term], str]) -> tuple[Term, Learnable | Neural | None]:
    """The clause to ground in its place, and what it declares."""
    body = clause.body if isinstance(clause, Clause | AnnotatedDisjunction) else None
    heads = heads_of(clause)
    kinds = {getattr(getattr(each, "probability", None), "functor", None) for each in heads}
    found: Learnable | Neural
    if "nn" in kinds:
        heads, keys, found = _neural(heads, place_of(heads[0]))
    elif "t" in kinds:
        found = _learnable(heads, body, written(clause), place_of(heads[0]))
        keys = list(found.keys)
    else:
        return clause, None
    marked = [
        Term(each.functor, *each.args, p=Term(MARK, Constant(number), Constant(place), *keys), location=each.location)
        for place, each in enumerate(heads)
    ]
    return AnnotatedDisjunction(marked, body or Term("true"), location=clause.location), found


def _neural(heads: list[Term], at: str) -> tuple[list[Term], list[Term], Neural]:
    arguments = heads[0].probability.args
    try:
        inputs, domain = (term2list(each, False) for each in (arguments[1], *arguments[3:4], Term("[]"))[:2])
    except (ValueError, IndexError, AttributeError):
        inputs = domain = []
    if (
        heads[1:]
        or not inputs
        or not (len(arguments) == 2 or (len(arguments) == 4 and isinstance(arguments[2], Var) and domain[1:]))
    ):
        raise TopoiError(
            f"{at}: write nn(net, [Input], Output, [first, second]) :: head(Input, Output), or nn(net, [Input]) :: "
            "head(Input). A network that returns a tensor as a term is not supported."
        )
    found = Neural(at, cell(arguments[0]), len(inputs), tuple(map(cell, domain)))
    plain = heads[0].with_probability(None)
    return [plain.apply_term({arguments[2]: each}) for each in domain] or [plain], inputs, found


def _learnable(heads: list[Term], body: Term | None, text: str, at: str) -> Learnable:
    fixed = tuple(getattr(each.probability, "functor", None) != "t" for each in heads)
    stated = [
        each.probability if still else (*each.probability.args, None)[0]
        for each, still in zip(heads, fixed, strict=True)
    ]
    numbers = tuple(float(each) if isinstance(each, Term) and each.is_ground() else None for each in stated)
    known = [each for each in numbers if each is not None]
    if (
        min(known, default=0) < 0
        or sum(known) > 1 + 1e-9
        or any(still and each is None for each, still in zip(numbers, fixed, strict=True))
    ):
        raise TopoiError(f"{at}: beside t(_), the other probabilities must be numbers that add up to at most 1.")
    arguments = [each for head, still in zip(heads, fixed, strict=True) if not still for each in head.probability.args]
    keys = {each.name: each for each in Term("t", *arguments).variables() if each.name != "_"}
    return Learnable(
        at, text, tuple(each.with_probability(None) for each in heads), body, tuple(keys.values()), numbers, fixed
    )
