"""Examples as shapes: those whose queries differ only in their networks' inputs share one circuit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topoi.logic.problog.circuit import Circuit, Indexes
from topoi.logic.problog.formula import Formula

INPUT = "topoi_input"  # with its number, stands for what only a network may look into


@dataclass(frozen=True, eq=False)
class Shape:
    formula: Formula
    circuit: Circuit  # its first root is the evidence, and one for each answer follows
    rows: Indexes = field(default_factory=lambda: np.zeros(1, np.int64))  # among all examples
    inputs: Indexes = field(default_factory=lambda: np.zeros((1, 0), np.int64))  # (rows, inputs), among the cells
    answers: Sequence[str] = ()
    # Both (rows, 2): what each example says, as roots of the circuit and how much of it goes to each.
    said: Indexes = field(default_factory=lambda: np.zeros((1, 2), np.int64))
    shares: NDArray[np.float64] = field(default_factory=lambda: np.zeros((1, 2)))

    @cached_property
    def targets(self) -> Indexes:
        """Those roots' nodes."""
        return self.circuit.roots[self.said]


@dataclass(frozen=True, eq=False)
class Examples:
    shapes: Sequence[Shape]
    cells: Sequence[str] = ()  # the distinct inputs
    tensors: Any = None  # their rows are the first inputs, whose cells are those rows' numbers
    name: str = ""
    notes: tuple[str, ...] = ()
    names: Any = None  # a series with what a message calls each, if not its number

    @property
    def count(self) -> int:
        return sum(len(each.rows) for each in self.shapes)
