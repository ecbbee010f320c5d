"""How each factor's weight follows from the learned numbers and the networks' scores.

A learned statement has a base, an offset for each value of its keys, and with a network a scale. A factor's weight is
its clause's share of: base + offset + scale * score. Where a weight must not be negative, e is raised to that sum.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from topoi.logic.ground.grounding import Grounding
from topoi.logic.network import Floats, Indexes, Mask, totals
from topoi.logic.program import Statement
from topoi.tables.spelling import respelled

_LEAST = 0.01  # from which a weight starts that is written as 0 and must not be negative
_SPREADS = {"base": 2.0, "offset": 1.0, "scale": 1.0}  # of each one's normal prior, around its start


class Slots(NamedTuple):
    """Where a statement's numbers are among the scalars."""

    base: int
    offsets: Mapping[str, int]  # by the values of its keys
    scale: int  # -1 without a network
    positive: bool


@dataclass(frozen=True, eq=False)
class Weighing:
    """For each factor. An index of -1 stands for a zero."""

    statements: Indexes
    fixed: Floats
    shares: Floats  # 0 unless it is learned
    positive: Mask
    bases: Indexes
    offsets: Indexes
    scales: Indexes
    cells: Indexes  # among the scores, which go by network, then by instance, then by output
    instances: tuple[Indexes, ...]  # for each network, the rows of its inputs that have scores here
    widths: tuple[int, ...]  # each network's outputs

    def weights(self, scalars: Floats, scores: Floats) -> Floats:
        numbers = np.append(scalars, 0)
        sums = numbers[self.bases] + numbers[self.offsets] + numbers[self.scales] * np.append(scores, 0)[self.cells]
        return self.fixed + self.shares * np.exp(sums.clip(-20, 20), out=sums, where=self.positive)

    def pulls(self, gradient: Floats, scalars: Floats, scores: Floats) -> tuple[Floats, Floats]:
        """From a gradient for the weights, those for the scalars and the scores."""
        slopes = gradient * np.where(self.positive, self.weights(scalars, scores), self.shares)
        size, scaled = len(scalars), slopes * np.append(scores, 0)[self.cells]
        own = totals(self.bases, slopes, size) + totals(self.offsets, slopes, size) + totals(self.scales, scaled, size)
        return own, totals(self.cells, slopes * np.append(scalars, 0)[self.scales], len(scores))

    @property
    def starts(self) -> Indexes:
        """Of each network's scores."""
        return np.cumsum([0, *(len(rows) * width for rows, width in zip(self.instances, self.widths, strict=True))])

    def take(self, factors: Indexes) -> "Weighing":
        arrays: dict[str, Any] = {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
        return replace(self, **{name: each[factors] for name, each in arrays.items()})

    def narrowed(self) -> "Weighing":
        """With scores only for the instances that these factors need."""
        cells, instances, start = self.cells.copy(), [], 0
        for rows, width, first, last in zip(self.instances, self.widths, self.starts, self.starts[1:], strict=False):
            own = np.flatnonzero((first <= self.cells) & (self.cells < last))
            old, outputs = np.divmod(cells[own] - first, width)
            used, new = np.unique(old, return_inverse=True)
            cells[own], start = start + new * width + outputs, start + len(used) * width
            instances.append(rows[used])
        return replace(self, cells=cells, instances=tuple(instances))


class Unknowns:
    """All that a ground program leaves to learning."""

    def __init__(self, grounding: Grounding, mode: str) -> None:
        self._grounding, self._priors = grounding, list[tuple[float, float]]()
        self.slots: dict[int, Slots] = {}  # by statement
        self.inputs: dict[int, pl.DataFrame] = {}  # by statement, the distinct inputs of its network
        count, statements = len(grounding.network.kinds), grounding.program.statements
        owners = grounding.statements_of(np.arange(count))
        places = {name: np.full(count, -1) for name in ("bases", "offsets", "scales", "cells")}
        positive, widths, first = np.zeros(count, dtype=bool), [], 0
        for number, statement in enumerate(statements):
            if statement.learned is None:
                continue
            own, head = slice(*np.searchsorted(owners, [number, number + 1])), statement.head
            keys = self._keys(number, statement.learned.keys)
            names = list(head.outputs) if head else keys.unique().sort().to_list() * bool(statement.learned.keys)
            slots = self.slots[number] = self._slots(number, statement, names, mode)
            outputs = keys.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int64) if names else None
            places["bases"][own], places["scales"][own], positive[own] = slots.base, slots.scale, slots.positive
            if outputs is not None:
                places["offsets"][own] = slots.base + 1 + outputs
            if head and outputs is not None:
                codes = self._bindings(number, statement.learned.inputs).to_numpy()
                distinct, rows = np.unique(codes, axis=0, return_inverse=True)
                self.inputs[number] = pl.DataFrame(
                    [grounding.database.symbols.gather(each).alias(str(at)) for at, each in enumerate(distinct.T)]
                )
                places["cells"][own], first = first + rows * len(names) + outputs, first + len(distinct) * len(names)
                widths.append(len(names))
        learned = places["bases"] >= 0
        shares = np.repeat([block.rule.share for block in grounding.blocks], np.diff(grounding.ends)) * learned
        instances = tuple(np.arange(each.height) for each in self.inputs.values())
        self.weighing = Weighing(
            owners, grounding.weights * ~learned, shares, positive, **places, instances=instances, widths=tuple(widths)
        )
        self.start, self.spreads = np.reshape(self._priors, (-1, 2)).T

    def scores_without(self, statement: int) -> Mask:
        """Which of the scores are not that statement's."""
        return np.repeat(np.array(list(self.inputs), np.int64) != statement, np.diff(self.weighing.starts))

    def record(self, number: int, scalars: Floats) -> dict[str, Any]:
        """A statement's `weight`, those `by` its keys, and its network's `scale`."""
        slots = self.slots[number]
        link = np.exp if slots.positive else float
        by = {name: float(link(scalars[slots.base] + scalars[place])) for name, place in slots.offsets.items()}
        scale = {"scale": float(scalars[slots.scale])} if slots.scale >= 0 else {}
        return {"weight": float(link(scalars[slots.base])), "by": by, **scale}

    def restored(self, records: Mapping[int, Mapping[str, Any]]) -> tuple[Weighing, Floats]:
        """What gives the recorded weights. A key that was not seen in learning has its statement's."""
        scalars = np.zeros(len(self.start))
        for number, slots in self.slots.items():
            saved = records[number]
            scalars[slots.base] = saved["weight"]
            known = respelled(
                pl.Series(list(slots.offsets), dtype=pl.String), pl.Series(list(saved["by"]), dtype=pl.String)
            )
            for name, place in zip(known, slots.offsets.values(), strict=True):
                scalars[place] = saved["by"].get(name, saved["weight"]) - saved["weight"]
            if slots.scale >= 0:
                scalars[slots.scale] = saved["scale"]
        return replace(self.weighing, positive=np.zeros_like(self.weighing.positive)), scalars

    def _slots(self, number: int, statement: Statement, names: Sequence[str], mode: str) -> Slots:
        rules = [rule for rule in self._grounding.program.rules if rule.statement == number]
        positive, start = mode == "soft" or not all(rule.clause for rule in rules), statement.weight or 0.0
        base = len(self._priors)
        self._priors.append(
            (0.0 if statement.head else np.log(max(start, _LEAST)) if positive else start, _SPREADS["base"])
        )
        self._priors += [(0.0, _SPREADS["offset"])] * len(names) + [(1.0, _SPREADS["scale"])] * bool(statement.head)
        offsets = {name: base + 1 + place for place, name in enumerate(names)}
        return Slots(base, offsets, len(self._priors) - 1 if statement.head else -1, positive)

    def _bindings(self, number: int, variables: Sequence[str]) -> pl.DataFrame:
        """A clause that lacks a variable has nulls."""
        return pl.concat(
            block.bindings.select(
                (
                    pl.col(f"?{name}") if f"?{name}" in block.bindings else pl.repeat(None, pl.len(), dtype=pl.UInt32)
                ).alias(str(place))
                for place, name in enumerate(variables)
            )
            for block in self._grounding.blocks
            if block.rule.statement == number
        )

    def _keys(self, number: int, variables: Sequence[str]) -> pl.Series:
        count = sum(block.bindings.height for block in self._grounding.blocks if block.rule.statement == number)
        if not variables:
            return pl.repeat("", count, eager=True)
        symbols = self._grounding.database.symbols
        values = [symbols.gather(each).fill_null("_").alias(each.name) for each in self._bindings(number, variables)]
        return pl.DataFrame(values).select(pl.concat_str(pl.all(), separator=",")).to_series()
