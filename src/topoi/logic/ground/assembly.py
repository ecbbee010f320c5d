"""From a rule's entries in any order to factors, without those that cannot be broken."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topoi.logic.network import EQUALITY, SLACK, Floats, Indexes, Mask, Network, grouped
from topoi.runtime.compiled import kernel


class Entries(NamedTuple):
    groundings: Indexes
    variables: Indexes
    coefficients: Floats


def assemble(parts: Sequence[Entries], constants: Floats, kind: int, size: int) -> tuple[Network, Mask, Mask]:
    """The factors; which groundings they are; and which others are broken whatever the open atoms."""
    nothing = Entries(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
    entries = Entries(*map(np.concatenate, zip(nothing, *parts, strict=True)))
    order, starts = grouped(entries.groundings, len(constants))
    ends, variables, coefficients, kept, refuted = _merge(
        entries, order, starts, constants, bool(kind & EQUALITY), size
    )
    return (
        Network(ends, variables, coefficients, constants[kept], np.full(len(ends) - 1, kind, np.uint8), size),
        kept,
        refuted,
    )


@kernel
def _merge(
    entries: Entries, order: Indexes, starts: Indexes, constants: Floats, equality: bool, size: int
) -> tuple[Indexes, NDArray[np.int32], Floats, Mask, Mask]:
    count = len(constants)
    ends, kept, refuted = np.zeros(count + 1, np.int64), np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    variables, coefficients = np.empty(len(order), np.int32), np.empty(len(order))
    totals, factors = np.zeros(size), 0  # by variable, within one grounding
    for grounding in range(count):
        for place in range(starts[grounding], starts[grounding + 1]):
            totals[entries.variables[order[place]]] += entries.coefficients[order[place]]
        end, highest = ends[factors], constants[grounding]
        for place in range(starts[grounding], starts[grounding + 1]):
            variable = entries.variables[order[place]]
            if abs(totals[variable]) > 1e-12:
                variables[end], coefficients[end] = variable, totals[variable]
                end, highest = end + 1, highest + max(totals[variable], 0.0)
            totals[variable] = 0.0
        if end == ends[factors]:
            refuted[grounding] = (abs(highest) if equality else highest) > SLACK
        elif equality or highest > SLACK:
            kept[grounding], factors = True, factors + 1
            ends[factors] = end
    return ends[: factors + 1], variables[: ends[factors]], coefficients[: ends[factors]], kept, refuted
