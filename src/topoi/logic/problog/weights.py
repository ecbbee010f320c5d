"""Where each weight of each example's circuit comes from.

All are taken from one pool of logs: the written probabilities, then the learned ones, and then the outputs of the
networks for the distinct inputs of a batch.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from problog.logic import Term

from topoi.logic.problog.circuit import Array, Indexes, log
from topoi.logic.problog.declarations import Learnable, Neural
from topoi.logic.problog.shapes import INPUT, Examples, Shape
from topoi.logic.problog.terms import cell, written
from topoi.runtime.errors import TopoiError

Floats = NDArray[np.float64]
Batch = Sequence[tuple[int, Indexes]]  # shapes by number, each with some of its rows


class Group(NamedTuple):
    """The learned probabilities of one clause, for one value of its keys."""

    declared: Learnable
    keys: tuple[Term, ...]
    own: slice  # among the learned probabilities

    @property
    def name(self) -> str:
        return ",".join(map(written, self.keys))


class Weights:
    def __init__(self, declared: Sequence[Learnable | Neural], examples: Examples) -> None:
        self.examples, self._declared = examples, declared
        self.groups: dict[tuple[int, tuple[Term, ...]], Group] = {}
        self.learned = 0  # how many probabilities
        self.cells, self._constants = list(examples.cells), dict[str, int]()
        self.nets: dict[str, Neural] = {}
        for each in declared:
            if isinstance(each, Neural) and ((first := self.nets.setdefault(each.net, each)).arity, first.size) != (
                each.arity,
                each.size,
            ):
                raise TopoiError(f"{each.at}: {each.net} has other numbers of inputs or outputs at {first.at}.")
        self.written = log(
            [chance for shape in examples.shapes for each in shape.formula.choices for chance in each.chances]
        )
        self._used = 0
        uses = [self._slots(shape) for shape in examples.shapes]
        self._bases, self._columns = [each[0] for each in uses], [each[1] for each in uses]
        # Instances are numbered through all networks. Each shape has one for each row and neural choice.
        self.instances: dict[str, Indexes] = {}
        self._numbers = [
            np.zeros((len(shape.rows), len(each[2]) + 1), np.int64)
            for shape, each in zip(examples.shapes, uses, strict=True)
        ]
        self._firsts = [0]
        for name, net in self.nets.items():
            own = [
                (at, column, inputs)
                for at, each in enumerate(uses)
                for column, (used, inputs) in enumerate(each[2])
                if used == name
            ]
            every = np.concatenate([np.zeros((0, net.arity), np.int64), *(inputs for _, _, inputs in own)])
            self.instances[name], numbers = np.unique(every, axis=0, return_inverse=True)
            for (at, column, _), some in zip(
                own, np.split(numbers, np.cumsum([len(each[2]) for each in own])), strict=False
            ):
                self._numbers[at][:, column] = self._firsts[-1] + some
            self._firsts.append(self._firsts[-1] + len(self.instances[name]))
        if self.nets and examples.cells and not self._firsts[-1]:
            raise TopoiError(
                f"No query for {examples.name} reaches a network. If the program takes lists of inputs, pass --group."
            )
        self._sizes = np.repeat([each.size for each in self.nets.values()], np.diff(self._firsts)).astype(np.int64)

    def places(self, batch: Batch) -> tuple[list[Indexes], list[Indexes]]:
        """The instances of each network whose outputs the pool must end with; and each shape's weights in that pool."""
        numbers = [self._numbers[shape][rows] for shape, rows in batch]
        distinct = np.unique(np.concatenate([each[:, :-1].ravel() for each in numbers]))
        starts = len(self.written) + self.learned + np.cumsum(self._sizes[distinct]) - self._sizes[distinct]
        places = []
        for (shape, _), own in zip(batch, numbers, strict=True):
            own[:, :-1] = starts[np.searchsorted(distinct, own[:, :-1])]
            places.append(self._bases[shape][:, None] + own.T[self._columns[shape]])
        bounds = np.searchsorted(distinct, self._firsts)
        return [
            distinct[start:stop] - first for start, stop, first in zip(bounds, bounds[1:], self._firsts, strict=False)
        ], places

    def logs(self, shape: int, rows: Indexes, chances: Floats, outputs: Sequence[Array]) -> Floats:
        """A shape's weights for some rows, from the learned `chances` and the logs of all instances' outputs."""
        instances, (places,) = self.places([(shape, rows)])
        return np.concatenate(
            [self.written, log(chances), *(each[own].ravel() for each, own in zip(outputs, instances, strict=True))]
        )[places]

    def _slots(self, shape: Shape) -> tuple[Indexes, Indexes, list[tuple[str, Indexes]]]:
        """For each value of each choice, its place and its neural choice or -1; and those ones' nets and inputs."""
        bases, columns, uses = list[int](), list[int](), list[tuple[str, Indexes]]()
        for choice in shape.formula.choices:
            declared, size = (
                None if choice.declaration is None else self._declared[choice.declaration],
                len(choice.names),
            )
            columns += [len(uses) if isinstance(declared, Neural) else -1] * size
            if isinstance(declared, Neural):
                start = 0
                uses.append(
                    (declared.net, np.column_stack([self._input(shape, each, declared) for each in choice.arguments]))
                )
            elif declared is None or choice.declaration is None:
                start, self._used = self._used, self._used + size
            else:
                if (key := (choice.declaration, choice.arguments)) not in self.groups:
                    self.groups[key] = Group(declared, choice.arguments, slice(self.learned, self.learned + size))
                    self.learned += size
                start = len(self.written) + self.groups[key].own.start
            bases += range(start, start + size)
        return np.array(bases, np.int64), np.array(columns, np.int64), uses

    def _input(self, shape: Shape, term: Term, declared: Neural) -> Indexes:
        if getattr(term, "functor", None) == INPUT:
            return shape.inputs[:, int(term.args[0])]
        if not isinstance(term, Term) or INPUT in (text := cell(term)):
            raise TopoiError(
                f"{declared.at}: each input of {declared.net} must be one input(...) of the query, or a constant."
            )
        if text not in self._constants:
            self._constants[text] = len(self.cells)
            self.cells.append(text)
        return np.full(len(shape.rows), self._constants[text])
