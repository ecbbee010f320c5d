"""A ground program as gates over independent choices.

A literal is a node's number, or its negative for "not". As in ProbLog, 0 is true and None is false.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from problog.constraint import ConstraintAD
from problog.errors import GroundingError, InvalidValue
from problog.logic import Term

from topoi.logic.problog.declarations import MARK, Learnable, Neural
from topoi.logic.problog.terms import written

Literal = int | None


@dataclass(eq=False)
class Choice:
    """A probabilistic fact or an annotated disjunction. One of its values happens."""

    names: list[str]  # the atom that each value makes true, or "" if it makes none that matters here
    chances: list[float] = field(default_factory=list)  # unless it has a declaration
    declaration: int | None = None
    arguments: tuple[Term, ...] = ()  # its network's inputs, or the values of its keys


class Gate(NamedTuple):
    every: bool  # "and", or else "or"
    children: tuple[int, ...]


class Formula:
    def __init__(self, ground: Any, declared: Sequence[Learnable | Neural]) -> None:
        self.gates: dict[int, Gate] = {}
        self.leaves: dict[int, tuple[int, int]] = {}  # each one's choice and value
        self.choices: list[Choice] = []
        self.names: dict[int, str] = {}
        self.queries: list[tuple[Term, Literal]] = list(ground.queries())
        self.evidence: list[tuple[str, bool, Literal]] = [  # the atom, its value, and the literal that then holds
            (written(name), sign > 0, node if sign > 0 else ground.negate(node))
            for name, node, sign in ground.evidence_all()
            if sign
        ]
        if not all(isinstance(each, ConstraintAD) for each in ground.constraints()):
            raise GroundingError("Constraints other than annotated disjunctions are not supported")
        groups: dict[object, int] = {}
        for number, node, kind in ground:
            if node.name is not None:
                self.names[number] = written(node.name.args[2] if node.name.functor == "choice" else node.name)
            if kind != "atom":
                self.gates[number] = _gate(kind == "conj", node.children)
            elif node.probability is True or node.probability is None or node.probability is False:
                self.gates[number] = Gate(node.probability is not False, ())
            else:
                choice = groups.setdefault(number if node.group is None else node.group, len(groups))
                self.leaves[number] = (
                    choice,
                    self._value(choice, node.probability, self.names.get(number, "?"), declared),
                )
        for each in self.choices:
            if each.declaration is None:
                rest = 1 - sum(each.chances)
                each.chances.append(rest if rest > 1e-15 * (len(each.chances) - 1) else 0.0)  # or it is only rounding
                each.names.append("")

    def children(self, node: int) -> tuple[int, ...]:
        return self.gates[node].children if node in self.gates else ()

    def components(self, roots: Iterable[int]) -> Iterator[list[int]]:
        """The strongly connected ones under `roots`, each after those that it depends on. By Tarjan's method."""
        low: dict[int, float] = {}
        stack: list[int] = []
        for root in roots:
            path = [] if root in low else [(root, len(stack), iter(self.children(root)))]
            if path:
                low[root] = len(stack)
                stack.append(root)
            while path:
                node, depth, rest = path[-1]
                if (child := abs(next(rest, 0))) and child not in low:
                    low[child] = len(stack)
                    path.append((child, len(stack), iter(self.children(child))))
                    stack.append(child)
                elif child:
                    low[node] = min(low[node], low[child])
                else:
                    path.pop()
                    if low[node] == depth:
                        found, stack[depth:] = stack[depth:][::-1], []
                        low.update(dict.fromkeys(found, float("inf")))
                        yield found
                    elif path:
                        low[path[-1][0]] = min(low[path[-1][0]], low[node])

    @cached_property
    def starts(self) -> list[int]:
        """Of each choice's values, among all."""
        return [0, *accumulate(len(each.names) for each in self.choices)]

    def _value(self, number: int, probability: Any, name: str, declared: Sequence[Learnable | Neural]) -> int:
        marked = getattr(probability, "functor", None) == MARK
        if number == len(self.choices):
            own = int(probability.args[0]) if marked else None
            self.choices.append(
                Choice([]) if own is None else Choice([""] * declared[own].size, [], own, probability.args[2:])
            )
        choice = self.choices[number]
        if marked:
            choice.names[int(probability.args[1])] = name
            return int(probability.args[1])
        if getattr(probability, "functor", None) in ("t", "nn"):
            raise InvalidValue(f"{name} is declared with t(_) or nn(...) in another file. Move it to the main one")
        chance, location = float(probability), getattr(probability, "location", None)
        if not (-1e-9 <= chance <= 1 + 1e-9 - sum(choice.chances)):
            what = "add up to more than 1" if 0 <= chance <= 1 else "must be from 0 to 1"
            raise InvalidValue(f"The probabilities of {name} and any other heads {what}", location=location)
        choice.names.append(name)
        choice.chances.append(min(max(chance, 0.0), 1.0))
        return len(choice.names) - 1


def _gate(every: bool, children: Sequence[Literal]) -> Gate:
    """Without constants among its children."""
    if (None if every else 0) in children:
        return Gate(not every, ())
    return Gate(every, tuple(each for each in children if each))
