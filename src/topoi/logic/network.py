"""A ground program as flat, read-only arrays.

Factor f has the entries from `starts[f]` to `starts[f + 1]`. Its level is its constant plus each entry's coefficient
times its variable. Its violation is the level above zero, or away from zero, and it costs its weight times that.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topoi.runtime.compiled import kernel

Floats = NDArray[np.float64]
Indexes = NDArray[np.int64]
Mask = NDArray[np.bool_]

EQUALITY, SQUARED, HARD = 1, 2, 4  # the bits of a factor's kind
SLACK = 1e-9  # a level this near zero is zero


class Network(NamedTuple):
    starts: Indexes
    variables: NDArray[np.int32]  # each at most once in a factor
    coefficients: Floats
    constants: Floats
    kinds: NDArray[np.uint8]
    size: int  # the number of variables

    @property
    def hard(self) -> NDArray[np.bool_]:
        return (self.kinds & HARD) > 0

    @property
    def owners(self) -> Indexes:
        """The factor of each entry."""
        return np.repeat(np.arange(len(self.kinds)), np.diff(self.starts))


def joined(parts: list[Network], size: int) -> Network:
    ends = np.cumsum([0, *(len(each.variables) for each in parts)])
    starts = np.concatenate([[0], *(each.starts[1:] + end for each, end in zip(parts, ends, strict=False))])
    kinds = (np.int32, np.float64, np.float64, np.uint8)
    arrays: list[Any] = [
        np.concatenate([np.zeros(0, kind), *(each[at] for each in parts)]) for at, kind in enumerate(kinds, 1)
    ]
    return Network(starts.astype(np.int64), arrays[0], arrays[1], arrays[2], arrays[3], size)


def take(network: Network, factors: Indexes, variables: Indexes | None = None) -> Network:
    """Those factors. With `variables`, which must hold all of theirs, the variables are numbered by that list."""
    starts, entries = _entries(network.starts, factors)
    found = network.variables[entries]
    if variables is not None and len(variables):
        least = variables.min()
        numbers = np.empty(variables.max() - least + 1, np.int32)
        numbers[variables - least] = np.arange(len(variables))
        found = numbers[found - least]
    size = network.size if variables is None else len(variables)
    return Network(
        starts, found, network.coefficients[entries], network.constants[factors], network.kinds[factors], size
    )


def totals(places: Indexes, amounts: Floats | Mask, size: int) -> Floats:
    """The sum of the amounts at each place. Those at -1 are left out."""
    return np.bincount(places + 1, amounts, size + 1)[1:].astype(np.float64, copy=False)


def within(network: Network, inside: Mask) -> Indexes:
    """The factors all of whose variables are `inside`."""
    return np.flatnonzero(np.logical_and.reduceat(inside[network.variables], network.starts[:-1]))


def conditioned(network: Network, values: Floats) -> tuple[Network, Indexes]:
    """Over the variables whose value is NaN, with the others fixed. Also which factors those are: the rest no longer
    depend on a variable, or cannot be broken."""
    unknown, owners, count = np.isnan(values), network.owners, len(network.kinds)
    left = unknown[network.variables]
    constants = network.constants + np.bincount(
        owners, network.coefficients * np.nan_to_num(values)[network.variables], count
    )
    lengths = np.bincount(owners[left], minlength=count)
    highest = constants + np.bincount(owners, left * network.coefficients.clip(min=0), count)
    kept = np.flatnonzero((lengths > 0) & ((highest > SLACK) | (network.kinds & EQUALITY > 0)))
    starts = np.append(0, np.cumsum(lengths))
    rest = Network(starts, network.variables[left], network.coefficients[left], constants, network.kinds, network.size)
    return take(rest, kept, np.flatnonzero(unknown)), kept


def singles(variables: Indexes, coefficients: Floats, constants: Floats, kind: int, size: int) -> Network:
    """A factor on each of these variables alone."""
    kinds = np.full(len(variables), kind, np.uint8)
    return Network(np.arange(len(variables) + 1), variables.astype(np.int32), coefficients, constants, kinds, size)


@kernel
def violation(level: float, kind: int) -> float:
    distance = abs(level) if kind & EQUALITY else level
    return distance * (distance > SLACK) * (distance if kind & SQUARED else 1.0)


@kernel
def level_of(network: Network, factor: int, values: Floats) -> float:
    level = network.constants[factor]
    for entry in range(network.starts[factor], network.starts[factor + 1]):
        level += network.coefficients[entry] * values[network.variables[entry]]
    return level


@kernel
def violations(network: Network, values: Floats) -> Floats:
    found = np.empty(len(network.kinds))
    for factor in range(len(found)):
        found[factor] = violation(level_of(network, factor, values), network.kinds[factor])
    return found


@kernel
def components(network: Network) -> Indexes:
    """For each variable, the number of its connected component, in the order of their first variables."""
    roots = np.arange(network.size)
    for factor in range(len(network.kinds)):
        least = -1
        for entry in range(network.starts[factor], network.starts[factor + 1]):
            root = roots[network.variables[entry]]
            while roots[root] != root:
                roots[root] = roots[roots[root]]
                root = roots[root]
            if least >= 0:
                roots[max(least, root)] = min(least, root)
                root = min(least, root)
            least = root
    count = 0
    for variable in range(network.size):  # a variable's root comes before it, and so is numbered already
        if roots[variable] == variable:
            roots[variable], count = count, count + 1
        else:
            roots[variable] = roots[roots[variable]]
    return roots


@kernel
def grouped(labels: Indexes, count: int) -> tuple[Indexes, Indexes]:
    """A stable order of items by label, and where each label starts in it. A negative label is left out."""
    starts = np.zeros(count + 1, np.int64)
    for label in labels:
        if label >= 0:
            starts[label + 1] += 1
    for label in range(count):
        starts[label + 1] += starts[label]
    order, free = np.empty(starts[-1], np.int64), starts.copy()
    for item in range(len(labels)):
        if labels[item] >= 0:
            order[free[labels[item]]] = item
            free[labels[item]] += 1
    return order, starts


@kernel
def _entries(starts: Indexes, factors: Indexes) -> tuple[Indexes, Indexes]:
    ends = np.zeros(len(factors) + 1, np.int64)
    for place, factor in enumerate(factors):
        ends[place + 1] = ends[place] + starts[factor + 1] - starts[factor]
    entries = np.empty(ends[-1], np.int64)
    for place, factor in enumerate(factors):
        for step in range(ends[place + 1] - ends[place]):
            entries[ends[place] + step] = starts[factor] + step
    return ends, entries
