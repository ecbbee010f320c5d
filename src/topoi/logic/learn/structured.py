"""Global training: the networks and the rules' weights together, through inference."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from topoi.logic.learn.losses import Loss
from topoi.logic.learn.problem import Piece
from topoi.logic.learn.weighing import Weighing
from topoi.logic.network import Indexes, components
from topoi.models.potentials.module import Potentials

PACE = 0.2  # of the local learning rates, since it starts warm
_LEAST_STEPS = 8  # in an epoch


class Batch:
    """Whole components, with their plan for inference kept."""

    def __init__(self, piece: Piece, loss: Loss) -> None:
        self.loss, self._weighing = loss, piece.weighing.narrowed()
        self._labels = max(int((piece.gold == 1).sum()), 1)

    def __call__(self, model: Potentials) -> Tensor:
        scores = torch.cat([each.flatten() for each in model(self._weighing.instances)]).double()
        return Through.apply(model.scalars, scores, self._weighing, self.loss) / self._labels  # type: ignore[no-untyped-call]


class Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, scalars: Tensor, scores: Tensor, weighing: Weighing, loss: Loss) -> Tensor:
        numbers = scalars.detach().numpy(), scores.detach().numpy()
        value, gradient = loss(weighing.weights(*numbers))
        context.save_for_backward(*map(torch.from_numpy, weighing.pulls(gradient, *numbers)))
        return torch.tensor(value, dtype=torch.float64)

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor | None, ...]:
        return *(outer * each for each in context.saved_tensors), None, None


def make_batches(piece: Piece, size: int, loss: Callable[[Piece], Loss], rng: np.random.Generator) -> list[Batch]:
    """With about `size` of the networks' instances in each."""
    linked = components(piece.network)
    counts, instances = np.bincount(linked), max(map(len, piece.weighing.narrowed().instances))
    order, batch_of = rng.permutation(len(counts)), np.zeros(len(counts), np.int64)
    batch_of[order] = (np.cumsum(counts[order]) - 1) * max(_LEAST_STEPS, instances // size) // len(linked)
    return [Batch(each, loss(each)) for each in _parted(piece, batch_of[linked])]


def global_epoch(model: Potentials, batches: list[Batch], repeats: bool, rng: np.random.Generator) -> Iterator[Tensor]:
    """With `repeats`, a few large batches are gone through several times."""
    for _ in range(max(1, _LEAST_STEPS // len(batches) * repeats)):
        for place in rng.permutation(len(batches)):
            yield batches[place](model)


def _parted(piece: Piece, numbers: Indexes) -> Iterator[Piece]:
    """By halves, so that the work grows little faster than the piece."""
    if numbers.min() == numbers.max():
        yield piece
        return
    low = numbers <= (numbers.min() + numbers.max()) // 2
    for inside in (low, ~low):
        yield from _parted(piece.of(inside), numbers[inside])
