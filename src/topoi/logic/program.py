"""The one form that every syntax parses to.

A rule says that a linear expression over atoms is at most zero, or is zero. How far it is from that is its violation.
For a clause the expression is 1 less the sum of its literals, so clauses and constraints ground and solve alike.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

import polars as pl

from topoi.models.potentials.heads import Head
from topoi.runtime.errors import TopoiError

MAX_GROUNDINGS = 50_000_000  # also of open atoms


@dataclass(frozen=True)
class Place:
    file: str
    text: str = field(repr=False)
    index: int

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.index) + 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.index - self.text.rfind(chr(10), 0, self.index)}"

    def fail(self, problem: str) -> NoReturn:
        raise TopoiError(f"{self}: {problem}")


@dataclass(frozen=True)
class Variable:
    name: str
    at: Place = field(compare=False)
    anonymous: bool = False  # any value will do, and all count as one


@dataclass(frozen=True)
class Constant:
    value: str
    at: Place = field(compare=False)


Argument = Variable | Constant


@dataclass(frozen=True)
class Literal:
    predicate: str
    arguments: tuple[Argument, ...]
    at: Place = field(compare=False)
    negated: bool = False
    summed: tuple[str, ...] = ()  # variables over whose values it is added up

    @property
    def variables(self) -> list[str]:
        return list(
            dict.fromkeys(each.name for each in self.arguments if isinstance(each, Variable) and not each.anonymous)
        )


@dataclass(frozen=True)
class Comparison:
    operator: str  # "=", "!=", "<" or "<=", which compare numbers as numbers; "before" or "not after" for texts
    arguments: tuple[Argument, Argument]
    at: Place = field(compare=False)

    @property
    def variables(self) -> list[str]:
        return [each.name for each in self.arguments if isinstance(each, Variable)]


# True or false, whatever its values: a given atom holds if its value is above zero.
Condition = Literal | Comparison


@dataclass(frozen=True)
class Operation:
    operator: str  # "+", "*", "min" or "max" over its parts, or "1/" of one
    parts: tuple["Amount", ...]


Amount = float | Variable | Operation  # a summed variable stands for the number of atoms in its sum


@dataclass(frozen=True)
class Term:
    literal: Literal
    coefficient: Amount
    binds: bool  # whether it ranges over the atoms that exist; if not, a missing atom is false
    where: tuple[tuple[Condition, ...], ...] = ((),)  # of a sum: an atom counts if it meets any one of these
    anchors: bool = False  # of a sum: the rule is grounded only where the sum has atoms, before any `where`


@dataclass(frozen=True)
class Learned:
    """How a statement's weight is to be found."""

    keys: tuple[str, ...] = ()  # variables, for each of whose values it has a weight or its network an output
    head: Head | None = None
    inputs: tuple[str, ...] = ()  # the variables that `head` reads


@dataclass(frozen=True)
class Statement:
    """A rule as it was written. It may become several `Rule`s."""

    text: str
    at: Place
    weight: float | None  # None if it is hard
    variables: tuple[tuple[int, int, str], ...] = ()  # the start, end and name of each one in `text`
    implied: bool = False  # by a declaration
    squared: bool = False
    learned: Learned | None = None  # then `weight` is where learning starts
    mark: str = ""  # what stands before the colon, unless that is a weight or "hard"

    @property
    def head(self) -> Head | None:
        return self.learned.head if self.learned else None

    @property
    def plain(self) -> str:
        return " ".join(self.text.split())


@dataclass(frozen=True)
class Rule:
    statement: int
    terms: tuple[Term, ...]
    constant: Amount
    conditions: tuple[Condition, ...]
    weight: float | None
    squared: bool = False
    equality: bool = False
    clause: bool = False
    share: float = 1.0  # of its statement's weight

    def parts(self) -> Iterator[Condition]:
        yield from self.conditions
        for term in self.terms:
            yield term.literal
            yield from (condition for alternative in term.where for condition in alternative)


@dataclass(frozen=True, eq=False)
class Predicate:
    """Its frames have a text column for each argument, by name. `observed` and `truth` also have `value`."""

    name: str
    arguments: tuple[str, ...]
    at: Place
    observed: pl.DataFrame
    targets: pl.DataFrame | None = None  # None unless it is open
    truth: pl.DataFrame | None = None
    kinds: tuple[str, ...] = ()  # what each argument is, such as "post" or "text", where the syntax tells
    choice: tuple[str, ...] = ()  # the arguments of which one value is right for each value of the others
    threshold: float = 0.5  # from which an atom counts as true, in scoring
    shown: bool = True  # in the results

    @property
    def is_open(self) -> bool:
        return self.targets is not None


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    predicates: Mapping[str, Predicate]
    statements: tuple[Statement, ...]
    rules: tuple[Rule, ...]
    mode: str  # unless the user names another
    files: Mapping[Path, str]  # all that was read, with its SHA-256
    notes: tuple[str, ...] = ()
    trusts_evidence: bool = False  # as PSL does: observed atoms alone may break a hard rule
    guides: tuple[tuple[Statement, Rule], ...] = ()  # "embed" and "expect", which only learning follows
    parts: Mapping[str, Path] = field(default_factory=dict)  # files that are not data: itself, its rules, its codebooks

    def keeping(self, kept: Sequence[int]) -> "Program":
        """With only these statements."""
        rules = (replace(each, statement=kept.index(each.statement)) for each in self.rules if each.statement in kept)
        return replace(self, statements=tuple(self.statements[at] for at in kept), rules=tuple(rules))


def atom_text(predicate: str, arguments: tuple[str, ...] | list[str]) -> str:
    return f"{predicate}({','.join(arguments)})"
