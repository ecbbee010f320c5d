"""A network cut into independent parts, each of whole connected components, and what a solver returns for one."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from topoi.logic.network import Floats, Indexes, Mask, Network, components, grouped, take
from topoi.logic.solve.nodes import Nodes, find_nodes

STATUSES = ("exact", "converged", "cut short")  # from best to worst
_LENGTHS = 4
_LEAST_ENTRIES, _MOST_PARTS = 100_000, 64  # fixed, so that results do not depend on the number of cores


@dataclass(frozen=True, eq=False)
class Part:
    """Its components' variables, and their factors, each form a run."""

    network: Network
    variables: Indexes  # their numbers in the whole network
    factors: Indexes
    variable_starts: Indexes  # of each component
    factor_starts: Indexes

    @cached_property
    def nodes(self) -> Nodes:
        return find_nodes(self.network)

    @cached_property
    def node_starts(self) -> Indexes:
        return np.append(self.nodes.of_variable[self.variable_starts[:-1]], len(self.nodes.starts) - 1)

    def component(self, number: int) -> "Part":
        """Numbered within this part."""
        variables, factors = (
            np.arange(*each[number : number + 2]) for each in (self.variable_starts, self.factor_starts)
        )
        network = self.network if len(self.variable_starts) == 2 else take(self.network, factors, variables)
        return Part(network, variables, factors, np.array([0, len(variables)]), np.array([0, len(factors)]))

    def together(self, chosen: Mask) -> "Part":
        """Those components as if they were one, numbered within this part."""
        variables, factors = (
            np.flatnonzero(np.repeat(chosen, np.diff(each))) for each in (self.variable_starts, self.factor_starts)
        )
        network = take(self.network, factors, variables)
        return Part(network, variables, factors, np.array([0, len(variables)]), np.array([0, len(factors)]))


@dataclass
class Answer:
    values: Floats
    status: str = "exact"
    gap: float = 0.0  # the most by which its cost can exceed the least
    violations: Floats | None = None  # of each factor on average, where `values` are probabilities
    error: float = 0.0  # the largest standard error of a sampled probability
    rhat: float = 1.0
    conflict: Indexes | None = None  # hard factors that cannot all hold; then nothing else here counts
    methods: dict[str, int] = field(default_factory=dict)  # how many components each solved

    def include(self, other: "Answer", part: Part) -> None:
        """Take over the answer for a part of this one's network."""
        self.values[part.variables] = other.values
        if self.violations is not None and other.violations is not None:
            self.violations[part.factors] = other.violations
        if other.conflict is not None and self.conflict is None:
            self.conflict = part.factors[other.conflict]
        self.status, self.gap = max(self.status, other.status, key=STATUSES.index), self.gap + other.gap
        self.error, self.rhat = max(self.error, other.error), max(self.rhat, other.rhat)
        for method, count in other.methods.items():
            self.methods[method] = self.methods.get(method, 0) + count


def split(network: Network, least: int = _LEAST_ENTRIES) -> list[Part]:
    labels = components(network)
    count = int(labels.max(initial=-1)) + 1
    variables, variable_starts = grouped(labels, count)
    # Within a component, short factors come first by length, so that the processor foresees each loop's end.
    lengths = np.minimum(np.diff(network.starts), _LENGTHS) - 1
    factors, factor_starts = grouped(
        labels[network.variables[network.starts[:-1]]] * _LENGTHS + lengths, count * _LENGTHS
    )
    factor_starts = factor_starts[::_LENGTHS]
    work = np.append(0, np.cumsum(np.diff(network.starts)[factors]))[factor_starts] + variable_starts
    step = max(least, work[-1] // _MOST_PARTS)
    cuts = np.unique([0, *np.searchsorted(work, np.arange(step, work[-1], step)), count])
    parts = []
    for first, last in pairwise(cuts):
        own_variables, own_factors = variable_starts[first : last + 1], factor_starts[first : last + 1]
        some, others = variables[own_variables[0] : own_variables[-1]], factors[own_factors[0] : own_factors[-1]]
        parts.append(
            Part(
                take(network, others, some),
                some,
                others,
                own_variables - own_variables[0],
                own_factors - own_factors[0],
            )
        )
    return parts
