"""Each network alone: it picks the value of its rule's last atom, given what is known of the others."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from topoi.logic.ground.grounding import Grounding
from topoi.logic.learn.weighing import Unknowns
from topoi.logic.network import Floats, Indexes, Mask, take
from topoi.logic.solve.nodes import Nodes
from topoi.models.potentials.module import Potentials
from topoi.models.potentials.space import link_loss, link_sizes

_LEAST_STEPS = 20  # in an epoch
_LINKS = 0.3  # the weight of their loss


class Examples(NamedTuple):
    """One network's. A row is an instance with the node that it bears on."""

    instances: Indexes
    states: Tensor  # (rows, outputs): the node's state that each output speaks for
    gains: Tensor  # (rows, outputs): what a unit of score takes off that state's cost
    targets: Tensor  # (rows, states)
    closed: Tensor  # (rows, states): those that the node does not have


class Local:
    def __init__(self, grounding: Grounding, unknowns: Unknowns, nodes: Nodes) -> None:
        self._network, self._nodes, self._weighing = grounding.network, nodes, unknowns.weighing
        self._heads = grounding.last_atoms

    def examples(self, values: Floats, balanced: bool = False) -> list[Examples]:
        """`values` are labels or probabilities, and NaN where there is nothing to learn from.

        If `balanced`, each value counts the same in all, however often it occurs.
        """
        chances = self._nodes.chances(values)
        known = ~np.isnan(np.add.reduceat(chances, self._nodes.starts[:-1]))
        found = [self._examples(number, values, chances, known) for number in range(len(self._weighing.widths))]
        return [each._replace(targets=_balanced(each.targets)) for each in found] if balanced else found

    def _factors(self, number: int) -> Indexes:
        cells, (first, last) = self._weighing.cells, self._weighing.starts[number : number + 2]
        return np.flatnonzero((first <= cells) & (cells < last) & (self._heads >= 0))

    def _examples(self, number: int, values: Floats, chances: Floats, known: Mask) -> Examples:
        nodes, factors, width = self._nodes, self._factors(number), self._weighing.widths[number]
        own, heads = take(self._network, factors), self._heads[factors]
        is_head = own.variables == heads[own.owners]
        # Each other literal counts by the chance that it fails, as if they were independent.
        failing = np.where(is_head, 1, np.where(own.coefficients > 0, values[own.variables], 1 - values[own.variables]))
        signs = np.bincount(own.owners, is_head * np.sign(own.coefficients), len(factors))
        strengths = own.constants + np.bincount(own.owners, own.coefficients.clip(min=0), len(factors))
        gains = -signs * strengths * np.multiply.reduceat(failing, own.starts[:-1])
        usable = (np.abs(gains) > 0) & known[nodes.of_variable[heads]]
        instances, outputs = np.divmod(self._weighing.cells[factors[usable]] - self._weighing.starts[number], width)
        heads, count = heads[usable], len(nodes.starts)
        pairs, rows = np.unique(instances * count + nodes.of_variable[heads], return_inverse=True)
        firsts, sizes = nodes.starts[pairs % count], np.diff(nodes.starts)[pairs % count]
        states, totals = np.zeros((len(pairs), width), np.int64), np.zeros((len(pairs), width), np.float32)
        states[rows, outputs] = nodes.state_of[heads] - firsts[rows]
        np.add.at(totals, (rows, outputs), gains[usable])
        places = np.arange(sizes.max(initial=1))
        closed = places >= sizes[:, None]
        targets = np.where(closed, 0, chances[np.where(closed, 0, firsts[:, None] + places)]).astype(np.float32)
        return Examples(pairs // count, *map(torch.from_numpy, (states, totals, targets, closed)))


def _balanced(targets: Tensor) -> Tensor:
    return targets / (targets.mean(dim=0) * targets.shape[1]).clamp(min=1e-3)


def local_loss(examples: Examples, rows: Indexes, scores: Tensor) -> Tensor:
    """The summed cross-entropy of these rows, given their instances' scores."""
    logits = (
        (-1e4 * examples.closed[rows])
        .to(scores.dtype)
        .scatter_add(1, examples.states[rows], examples.gains[rows] * scores)
    )
    return -(examples.targets[rows] * logits.log_softmax(dim=1)).sum()


def local_epoch(model: Potentials, every: list[Examples], batch: int, rng: np.random.Generator) -> Iterator[Tensor]:
    """A batch has two rows or more of a network, or none, since some layers cannot train on one."""
    sizes = [len(each.instances) for each in every]
    steps = max(_LEAST_STEPS, -(-max(sizes) // batch))
    batches = [np.array_split(rng.permutation(size), np.clip(size // 2, 1, steps)) for size in sizes]
    for chosen in zip_longest(*batches, fillvalue=np.zeros(0, np.int64)):
        scores = model([each.instances[rows] for each, rows in zip(every, chosen, strict=True)])
        losses = [local_loss(*each) / len(each[1]) for each in zip(every, chosen, scores, strict=True) if len(each[1])]
        yield sum(losses, _LINKS * link_loss(model, rng) if link_sizes(model) else torch.zeros(()))


def mean_loss(model: Potentials, every: list[Examples]) -> float:
    scores = torch.split(
        torch.from_numpy(model.scores([each.instances for each in every])), [each.gains.numel() for each in every]
    )
    return sum(
        float(local_loss(each, np.arange(count), own.view(count, -1))) / count
        for each, own in zip(every, scores, strict=True)
        if (count := len(each.instances))
    )
