"""The probabilities of a program's queries given its evidence: exactly, by sampling, or in the likeliest world."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import accumulate
from operator import and_
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from topoi.jobs.problog.model import Learned
from topoi.logic.problog.circuit import NEVER, Circuit
from topoi.logic.problog.compiling import Combine, TooLargeError, all_of, compile_formula
from topoi.logic.problog.formula import Formula, Literal
from topoi.logic.problog.shapes import Examples, Shape
from topoi.logic.problog.source import Source
from topoi.logic.problog.truths import truths
from topoi.logic.problog.weights import Floats, Weights
from topoi.runtime.errors import TopoiError, listed

if TYPE_CHECKING:
    from topoi.stats.intervals import Estimate

_BITS_AT_ONCE = 2**31  # over all nodes


@contextmanager
def compiling(source: Source, advice: str) -> Iterator[None]:
    try:
        yield
    except TooLargeError as error:
        raise TopoiError(
            f"{source.name}: its circuit outgrows the limit ({error}), so there is no exact answer. {advice}"
        ) from None


class Answering:
    def __init__(self, source: Source, formula: Formula, learned: Learned, seconds: float) -> None:
        self._source, self._formula, self._seconds = source, formula, seconds
        self._evidence = [literal for _, _, literal in formula.evidence]
        weights = Weights(source.declared, Examples([Shape(formula, Circuit((), np.zeros(0, np.int64), 2))]))
        self.weights = weights.logs(0, np.zeros(1, np.int64), *learned.values(source.declared, weights))[:, 0]

    def exact(self, literals: Sequence[Literal], combine: Combine = lambda truths, _: truths) -> tuple[Floats, float]:
        """The probabilities of these, or of what `combine` makes of them; and the log of the evidence's."""

        def given(truths: list[Any], true: Any) -> list[Any]:
            evidence = all_of(truths[len(literals) :], true)
            return [evidence, *(each & evidence for each in combine(truths[: len(literals)], true))]

        logs = self.logs([*literals, *self._evidence], given)
        if logs[0] < NEVER / 2:
            self.refuse_evidence()
        return np.exp(logs[1:] - logs[0]).clip(0, 1), float(logs[0])

    def logs(self, literals: Sequence[Literal], combine: Combine) -> Floats:
        """Without the evidence."""
        circuit = self._compile(literals, combine)
        return circuit.upward(self.weights[:, None])[circuit.roots, 0]

    def likeliest(self, literals: Sequence[Literal]) -> tuple[Floats, float, dict[str, float]]:
        """Their truth in the likeliest world with the evidence, the log of its probability, and each choice there."""
        formula, circuit = self._formula, self._compile(self._evidence, lambda truths, true: [all_of(truths, true)])
        if circuit.upward(self.weights[:, None])[circuit.roots[0], 0] < NEVER / 2:
            self.refuse_evidence()
        chosen = circuit.likeliest(self.weights, np.array(formula.starts), 0)
        values = (chosen - formula.starts[:-1]).tolist()
        found = truths(formula, literals, lambda choice, value: -(values[choice] == value), -1)
        world: dict[str, float] = {}
        for choice, value in zip(formula.choices, values, strict=True):
            world |= {
                name: max(world.get(name, 0.0), float(at == value)) for at, name in enumerate(choice.names) if name
            }
        return np.array(found, dtype=bool).astype(np.float64), float(self.weights[chosen].sum()), world

    def sampled(
        self, literals: Sequence[Literal], samples: int, rng: np.random.Generator
    ) -> tuple[list["Estimate"], int]:
        """From those draws that meet the evidence, and how many do. Each bit of a truth value is one draw."""
        from topoi.stats.intervals import wilson

        hits, kept, step = (
            [0] * len(literals),
            0,
            min(2**20, max(1024, _BITS_AT_ONCE // (len(self._formula.gates) + len(self._formula.leaves) + 1))),
        )
        for start in range(0, samples, step):
            size = min(step, samples - start)
            found = truths(self._formula, [*literals, *self._evidence], self._drawn(size, rng), -1)
            met = reduce(and_, found[len(literals) :], 2**size - 1)
            hits, kept = (
                [count + (each & met).bit_count() for count, each in zip(hits, found, strict=False)],
                kept + met.bit_count(),
            )
        if not kept:
            raise TopoiError(
                f"{self._source.name}: none of {samples:,} samples meets the evidence. It is too unlikely, "
                "or impossible."
            )
        return [wilson(each / kept, kept) for each in hits], kept

    def refuse_evidence(self) -> NoReturn:
        logs = self.logs(self._evidence, lambda truths, _: [*truths, *accumulate(truths, and_)])
        alone, together = np.split(logs < NEVER / 2, 2)
        atom, value, _ = self._formula.evidence[place := int(np.argmax(alone if alone.any() else together))]
        others = (
            ""
            if alone.any()
            else f" beside the evidence on {listed(each for each, _, _ in self._formula.evidence[:place])}"
        )
        raise TopoiError(
            f"{self._source.place_of_evidence(atom)}: {atom} cannot be {str(value).lower()}{others}. "
            "Mend the evidence or the program."
        )

    def _compile(self, literals: Sequence[Literal], combine: Combine) -> Circuit:
        with compiling(self._source, "`topoi infer --samples 100000` estimates each probability, with an interval."):
            return compile_formula(self._formula, literals, combine, self._seconds)

    def _drawn(self, size: int, rng: np.random.Generator) -> Callable[[int, int], int]:
        starts, seeds = self._formula.starts, rng.integers(2**63, size=len(self._formula.choices))

        def leaf(choice: int, value: int) -> int:
            """The same draws for each value of a choice, without keeping them."""
            ends = np.cumsum([0, *np.exp(self.weights[starts[choice] : starts[choice + 1]])])
            draws = np.random.default_rng(seeds[choice]).random(size)
            return int.from_bytes(
                np.packbits((ends[value] <= draws) & (draws < ends[value + 1]), bitorder="little"), "little"
            )

        return leaf
