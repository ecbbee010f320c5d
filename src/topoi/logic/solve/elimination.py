"""Exact MAP and marginals of narrow components, by bucket elimination.

A bucket's table has a cost for each joint state of its scope, with the bucket's own node varying fastest.
"""

import numpy as np

from topoi.logic.network import HARD, Floats, Indexes, Network, violation
from topoi.logic.solve.nodes import Nodes
from topoi.logic.solve.ordering import Plan
from topoi.logic.solve.parts import Part
from topoi.runtime.compiled import kernel


def eliminate(part: Part, plan: Plan, weights: Floats, summing: bool) -> tuple[Floats, Floats, Floats]:
    """The best values, or with `summing` the probabilities and mean violations; and each component's least cost, or
    with `summing` minus the log of its partition function. That is infinite if its hard rules cannot hold."""
    ends = plan.table_starts[part.node_starts]
    largest = int((plan.table_starts[1:] - plan.table_starts[:-1]).max(initial=1))
    room = int((ends[1:] - ends[:-1]).max(initial=1))
    chances, expected, totals = _eliminate(
        part.network, part.nodes, plan, part.node_starts, weights, summing, room, largest
    )
    return part.nodes.values(chances), expected, totals


@kernel
def _eliminate(
    network: Network,
    nodes: Nodes,
    plan: Plan,
    node_starts: Indexes,
    weights: Floats,
    summing: bool,
    room: int,
    largest: int,
) -> tuple[Floats, Floats, Floats]:
    states, scopes, scope_starts, table_starts = nodes.starts, plan.scopes, plan.scope_starts, plan.table_starts
    chances, shares, expected = np.zeros(states[-1]), np.zeros(states[-1]), np.zeros(len(weights) * summing)
    tables, levels, message = np.empty(room), np.empty(largest), np.empty(largest)
    totals, chosen = np.zeros(len(plan.narrow)), np.zeros(len(states) - 1, np.int64)

    def spread(bucket: int, base: float, left: int) -> int:
        """Fill `levels` with `base` plus the `shares` of each joint state, of which `left` are not zero.

        It stops at the last node that has one, and returns the period with which the levels then repeat.
        """
        levels[0], filled, place = base, 1, scope_starts[bucket]
        while left:
            first, count = states[scopes[place]], states[scopes[place] + 1] - states[scopes[place]]
            for state in range(count - 1, -1, -1):
                share, shares[first + state], start = shares[first + state], 0.0, np.uint64(state * filled)
                left -= share != 0
                for cell in range(np.uint64(filled)):
                    levels[start + cell] = levels[cell] + share
            filled, place = filled * count, place + 1
        return filled

    def share_factor(factor: int) -> int:
        """Set `shares` so that the levels are the factor's."""
        for entry in range(network.starts[factor], network.starts[factor + 1]):
            shares[nodes.state_of[network.variables[entry]]] = network.coefficients[entry]
        return network.starts[factor + 1] - network.starts[factor]

    def share_message(bucket: int) -> int:
        """Set `shares` so that the levels, over the parent's table, are places in the bucket's message."""
        stride, made = 1, 0
        for place in range(scope_starts[bucket] + 1, scope_starts[bucket + 1]):
            first, count = states[scopes[place]], states[scopes[place] + 1] - states[scopes[place]]
            for state in range(1, count):
                shares[first + state] = state * stride
            stride, made = stride * count, made + count - 1
        return made

    def add_levels(bucket: int, origin: int, period: int) -> None:
        for start in range(table_starts[bucket] - origin, table_starts[bucket + 1] - origin, period):
            for cell in range(np.uint64(period)):
                tables[np.uint64(start) + cell] += levels[cell]

    for component in range(len(plan.narrow)):
        if not plan.narrow[component]:
            continue
        first, last = node_starts[component], node_starts[component + 1]
        origin = table_starts[first]
        tables[: table_starts[last] - origin] = 0.0
        for bucket in range(first, last):
            at, node = table_starts[bucket] - origin, scopes[scope_starts[bucket]]
            for place in range(plan.factor_starts[bucket], plan.factor_starts[bucket + 1]):
                factor = plan.factors[place]
                kind = network.kinds[factor]
                weight = np.inf if kind & HARD else weights[factor]
                left = share_factor(factor)
                period = spread(bucket, network.constants[factor], left)
                for cell in range(period):
                    distance = violation(levels[cell], kind)
                    levels[cell] = weight * distance if distance > 0 else 0.0
                add_levels(bucket, origin, period)
            count = states[node + 1] - states[node]
            for rest in range((table_starts[bucket + 1] - table_starts[bucket]) // count):
                start, least = at + rest * count, np.inf
                for cell in range(start, start + count):
                    least = min(least, tables[cell])
                if summing:  # the table becomes the node's probabilities given the rest
                    mass = 0.0
                    for cell in range(start, start + count):
                        tables[cell] = np.exp(least - tables[cell]) if least < np.inf else 0.0
                        mass += tables[cell]
                    for cell in range(start, start + count):
                        tables[cell] /= max(mass, 1.0)
                    least -= np.log(max(mass, 1.0))
                message[rest] = least
            if plan.parents[bucket] < 0:
                totals[component] += message[0]
            else:
                left = share_message(bucket)
                period = spread(plan.parents[bucket], 0.0, left)
                for cell in range(period):
                    levels[cell] = message[int(levels[cell])]
                add_levels(plan.parents[bucket], origin, period)

        for bucket in range(last - 1, first - 1, -1):
            at, node = table_starts[bucket] - origin, scopes[scope_starts[bucket]]
            count = states[node + 1] - states[node]
            if not summing:
                stride = count
                for place in range(scope_starts[bucket] + 1, scope_starts[bucket + 1]):
                    at, stride = (
                        at + stride * chosen[scopes[place]],
                        stride * (states[scopes[place] + 1] - states[scopes[place]]),
                    )
                for state in range(count):
                    if tables[at + state] < tables[at + chosen[node]]:
                        chosen[node] = state
                chances[states[node] + chosen[node]] = 1.0
                continue
            rests = (table_starts[bucket + 1] - table_starts[bucket]) // count
            message[:rests] = plan.parents[bucket] < 0
            if plan.parents[bucket] >= 0:
                above = plan.parents[bucket]
                left = share_message(bucket)
                period = spread(above, 0.0, left)
                for cell in range(table_starts[above + 1] - table_starts[above]):
                    message[int(levels[cell % period])] += tables[table_starts[above] - origin + cell]
            for rest in range(rests):  # and now the joint probabilities of its scope
                for state in range(count):
                    tables[at + rest * count + state] *= message[rest]
                    chances[states[node] + state] += tables[at + rest * count + state]
            for place in range(plan.factor_starts[bucket], plan.factor_starts[bucket + 1]):
                factor = plan.factors[place]
                left = share_factor(factor)
                period = spread(bucket, network.constants[factor], left)
                for cell in range(rests * count):
                    expected[factor] += tables[at + cell] * violation(levels[cell % period], network.kinds[factor])
    return chances, expected, totals
