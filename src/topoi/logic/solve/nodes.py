"""Variables of which at most one, or exactly one, is true become one node with a state for each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topoi.logic.network import EQUALITY, HARD, SLACK, Floats, Indexes, Network, grouped
from topoi.runtime.compiled import kernel


class Nodes(NamedTuple):
    """Nodes are in the order of their first variables, and their states in one run. A lone variable is a node too."""

    of_variable: Indexes
    state_of: Indexes  # in which a variable is true
    starts: Indexes  # of each node's states
    variable_of: Indexes  # that a state makes true, or -1 for a first state that makes none true
    absorbed: NDArray[np.bool_]  # the factors that every state satisfies

    def values(self, chances: Floats) -> Floats:
        """From each state's probability."""
        return chances[self.state_of]

    def chances(self, values: Floats) -> Floats:
        """Each state's probability."""
        chances, firsts = np.zeros(len(self.variable_of)), self.starts[:-1]
        chances[self.state_of] = values
        spare = self.variable_of[firsts] < 0
        chances[firsts[spare]] = 1 - np.add.reduceat(chances, firsts)[spare]
        return chances


def find_nodes(network: Network) -> Nodes:
    of_variable, exact, absorbed = _group(network)
    order, firsts = grouped(of_variable, len(exact))
    spare = np.concatenate([[0], np.cumsum(~exact)])
    state_of = np.empty(network.size, np.int64)
    state_of[order] = np.arange(network.size) + spare[of_variable[order] + 1]
    variable_of = np.full(network.size + spare[-1], -1)
    variable_of[state_of] = np.arange(network.size)
    return Nodes(of_variable, state_of, firsts + spare, variable_of, absorbed)


@kernel
def _group(network: Network) -> tuple[Indexes, NDArray[np.bool_], NDArray[np.bool_]]:
    claims, absorbed = np.full(network.size, -1), np.zeros(len(network.kinds), np.bool_)
    for kind in (HARD | EQUALITY, HARD):
        for factor in range(len(network.kinds)):
            if network.kinds[factor] != kind:
                continue
            start, stop, unit = network.starts[factor], network.starts[factor + 1], -network.constants[factor]
            fits = stop - start > 1 and (unit > 0 or kind != HARD)
            for entry in range(start, stop):
                fits = (
                    fits
                    and abs(network.coefficients[entry] - unit) <= SLACK * abs(unit)
                    and claims[network.variables[entry]] < 0
                )
            if fits:
                absorbed[factor] = True
                for entry in range(start, stop):
                    claims[network.variables[entry]] = factor
    nodes, exact, count = np.full(network.size, -1), np.zeros(network.size, np.bool_), 0
    for variable in range(network.size):
        if nodes[variable] < 0:
            nodes[variable], factor = count, claims[variable]
            if factor >= 0:
                exact[count] = network.kinds[factor] != HARD
                for entry in range(network.starts[factor], network.starts[factor + 1]):
                    nodes[network.variables[entry]] = count
            count += 1
    return nodes, exact[:count], absorbed
