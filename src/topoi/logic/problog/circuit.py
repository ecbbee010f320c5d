"""A decision diagram as flat arrays, worked out in logs for a whole batch, in numpy or on a torch device.

A node asks one choice, and has a child for each of its values. Node 0 is false and node 1 is true. Weights are the logs
of the values' probabilities, (values of all choices, batch); a choice that a path skips adds up to 1.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

NEVER = -1e30  # the log of zero; finite, so that differences of it are numbers
Array = Any  # numpy's or torch's
Indexes = NDArray[np.int64]


class Layer(NamedTuple):
    values: slice  # of its choice, among the weights
    nodes: slice
    children: Array  # (nodes, values)


class Circuit(NamedTuple):
    layers: tuple[Layer, ...]  # each after those of its children
    roots: Indexes
    size: int

    def on(self, device: Any) -> "Circuit":
        import torch

        return self._replace(
            layers=tuple(each._replace(children=torch.as_tensor(each.children, device=device)) for each in self.layers)
        )

    def upward(self, weights: Array, best: bool = False) -> Array:
        """The log of each node's probability, (nodes, batch); or with `best`, of its likeliest path's."""
        tools = _tools(weights)
        logs = tools.zeros((self.size, weights.shape[1]), dtype=weights.dtype, device=weights.device)
        logs[0] = NEVER
        for values, nodes, children in self.layers:
            terms = logs[children] + weights[values]
            most = tools.amax(terms, 1)
            logs[nodes] = most if best else most + tools.log(tools.exp(terms - most[:, None]).sum(1))
        return logs

    def downward(self, weights: Array, logs: Array, nodes: Array, columns: Array, amounts: Array) -> Array:
        """The gradient for the weights of a sum of logs: each of a node, in a column of the batch, times an amount.

        That is how often each value is expected to be chosen, given those nodes.
        """
        tools, batch = _tools(weights), weights.shape[1]
        flows, gradient, every = (
            tools.zeros_like(logs),
            tools.zeros_like(weights),
            tools.arange(batch, device=weights.device),
        )
        add = np.add.at if tools is np else lambda total, places, more: total.index_add_(0, places, more)
        add(flows.reshape(-1), nodes * batch + columns, amounts)
        for values, own, children in reversed(self.layers):
            shares = tools.exp(logs[children] + weights[values] - logs[own][:, None]) * flows[own][:, None]
            gradient[values] = shares.sum(0)
            add(flows.reshape(-1), (children[..., None] * batch + every).reshape(-1), shares.reshape(-1))
        return gradient

    def likeliest(self, weights: Array, starts: Indexes, root: int) -> Indexes:
        """In the likeliest world where a root is true, each choice's value, among all. `starts` are the choices'."""
        owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        chosen = np.lexsort((-weights, owners))[starts[:-1]]
        relative = (weights - weights[chosen][owners])[:, None]  # so that a skipped choice is at its best
        logs, node = self.upward(relative, best=True), self.roots[root]
        for values, nodes, children in reversed(self.layers):
            if nodes.start <= node < nodes.stop:
                own = children[node - nodes.start]
                value = int(np.argmax(logs[own] + relative[values]))
                chosen[owners[values.start]], node = values.start + value, own[value]
        return chosen


def log(chances: Array) -> Array:
    chances = np.asarray(chances, dtype=np.float64)
    return np.log(chances, out=np.full(chances.shape, NEVER), where=chances > 0)


def _tools(array: Array) -> Any:
    if isinstance(array, np.ndarray):
        return np
    import torch

    return torch
