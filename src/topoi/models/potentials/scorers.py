"""From what a head reads to its scores."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import polars as pl
import torch
from scipy import sparse
from torch import Tensor, nn

from topoi.models.potentials.heads import Head
from topoi.models.potentials.reading import Part
from topoi.models.ridge import Rows
from topoi.runtime.errors import TopoiError

WIDTH = 64  # of the shared space


class Scorer(nn.Module):
    """The sum of a linear layer on vectors and character n-grams, of a hidden layer where several inputs can interact,
    and of how near the inputs lie to each output in the shared space."""

    def __init__(self, head: Head, parts: Sequence[Part], dense: int, outputs: Rows | None) -> None:
        """`dense` is the number of features but n-grams. `outputs` are their rows among the entities, in a space."""
        super().__init__()
        self._parts, self._outputs, count = parts, outputs, len(head.outputs)
        points = sum(len(part.rows) for part in parts)
        self.linear, self.bias = nn.Parameter(torch.zeros(dense, count)), nn.Parameter(torch.zeros(count))
        self.ngrams = nn.Parameter(
            torch.zeros(sum(part.ngrams.shape[1] for part in parts if part.ngrams is not None), count)
        )
        readers = [part.input.reader for part in parts if part.input.reader != "words"]
        # Several texts only add up: a hidden layer on them overfits, and `pair` is there for how two relate.
        mixed = (len(readers) > 1 and bool(set(readers) - {"text", "meaning"})) or readers in (["pair"], ["numbers"])
        self.hidden = (
            nn.Sequential(nn.Linear(dense, WIDTH), nn.GELU(), _zeroed(nn.Linear(WIDTH, count))) if mixed else None
        )
        self.products = (
            _zeroed(nn.Linear(WIDTH * points * (points - 1) // 2, count))
            if outputs is not None and points > 1
            else None
        )

    def forward(self, rows: Rows, vectors: list[list[Tensor]], points: list[Tensor], entities: Tensor) -> Tensor:
        features = [torch.zeros(len(rows), 0)]
        for part, own in zip(self._parts, vectors, strict=True):
            features += own if part.numbers is None else [torch.from_numpy(part.numbers[rows])]
            if part.input.reader == "pair":
                features += [own[0] * own[1] * own[0].shape[1] ** 0.5, (own[0] - own[1]).abs()]
        dense = torch.hstack(features)
        scores = dense @ self.linear + self.bias + (0 if self.hidden is None else self.hidden(dense))
        if matrices := [part.ngrams[rows] for part in self._parts if part.ngrams is not None]:
            matrix = sparse.hstack(matrices, format="csr") if matrices[1:] else matrices[0]
            scores = scores + _SparseProduct.apply(self.ngrams, matrix)  # type: ignore[no-untyped-call]
        if self._outputs is not None and points:
            scores = scores + torch.stack(points).sum(dim=0) @ entities[self._outputs].T
        if self.products is not None:
            scores = scores + self.products(torch.hstack([one * other for one, other in combinations(points, 2)]))
        return scores


class Custom(nn.Module):
    """A user's module. It gets a list of texts for each argument, or a tensor of numbers or of `tensors`."""

    def __init__(self, head: Head, part: Part, module: nn.Module, tensors: Tensor | None) -> None:
        super().__init__()
        self._head, self._tensors, self.module = head, tensors, module
        self._columns = [
            (kind, each.cast({"number": pl.Float32, "tensor": pl.Int64}.get(kind, pl.String)).to_numpy())
            for each, kind in zip(part.raw, part.input.kinds, strict=True)
        ]

    def forward(self, rows: Rows, *_: object) -> Tensor:
        device, arguments = next(self.module.parameters(), torch.zeros(())).device, list[object]()
        for kind, cells in self._columns:
            if kind in ("number", "tensor"):
                values = torch.from_numpy(cells[rows])
                arguments.append(
                    (values if kind == "number" or self._tensors is None else self._tensors[values]).to(device)
                )
            else:
                arguments.append(cells[rows].tolist())
        scores, shape = self.module(*arguments), (len(rows), len(self._head.outputs))
        if not isinstance(scores, Tensor) or (scores[:, None] if scores.ndim == 1 else scores).shape != shape:
            found = f"shape {tuple(scores.shape)}" if isinstance(scores, Tensor) else type(scores).__name__
            raise TopoiError(
                f"{self._head.net} must return a tensor of shape {shape}, a row for each input, but gave {found}."
            )
        return scores.reshape(shape).float()


class _SparseProduct(torch.autograd.Function):
    """SciPy's product is many times quicker than torch's embedding bags, above all backwards."""

    @staticmethod
    def forward(context: Any, weights: Tensor, matrix: sparse.csr_matrix) -> Tensor:
        context.matrix = matrix
        return torch.from_numpy(matrix @ weights.detach().numpy())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return torch.from_numpy(context.matrix.T @ gradient.numpy()), None


def _zeroed(layer: nn.Linear) -> nn.Linear:
    for each in layer.parameters():
        nn.init.zeros_(each)
    return layer
