"""Binds neural predicates to networks, and trains those through the circuits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from topoi.logic.problog.chances import Layout, refuse_impossible
from topoi.logic.problog.circuit import Circuit, Indexes, log
from topoi.logic.problog.declarations import Neural
from topoi.logic.problog.weights import Batch, Floats, Weights
from topoi.models.potentials.heads import READERS, Head, Input
from topoi.models.potentials.module import Potentials
from topoi.runtime.errors import TopoiError, counted

_AT_ONCE = 1024
_KINDS = {"pair": ("text", "text"), "span": ("text", "text"), "entity": ("entity",)}


def heads_and_inputs(weights: Weights, networks: Mapping[str, Any]) -> tuple[list[Head], list[pl.DataFrame]]:
    """`networks` are modules, a head's inputs, or what follows the "=" of a `net`. A name such as "text" is itself."""
    cells, tensors, heads, frames = pl.Series(weights.cells, dtype=pl.String), weights.examples.tensors, [], []
    for name, net in weights.nets.items():
        codes, given = weights.instances[name].T, networks.get(name, name if name in READERS else None)
        if given is None:
            raise TopoiError(
                f"{net.at}: say what {name} is, as in --networks {name}=text, or pass a module in `networks`."
            )
        held = [tensors is not None and bool((each < len(tensors)).all()) for each in codes]
        if isinstance(given, str | tuple) and any(held):
            raise TopoiError(f"{net.at}: {name} is given tensors, which only a module from Python can read.")
        inputs = (
            given
            if isinstance(given, tuple)
            else _described(net, given)
            if isinstance(given, str)
            else (Input("python", tuple("tensor" if each else "text" for each in held)),)
        )
        heads.append(Head(name, inputs, name if net.outputs else "", net.outputs or ("true",)))
        frames.append(pl.DataFrame([cells.gather(each).alias(str(at)) for at, each in enumerate(codes)]))
    return heads, frames


def _described(net: Neural, text: str) -> tuple[Input, ...]:
    from topoi.logic.syntax.native import parse_net

    inputs = [
        replace(each, kinds=_KINDS.get(each.reader, () if each.reader == "numbers" else ("text",)))
        for each in parse_net(net.net, text)
    ]
    left = net.arity - sum(len(each.kinds) for each in inputs)
    inputs = [each if each.kinds else replace(each, kinds=("number",) * left) for each in inputs]
    if sum(len(each.kinds) for each in inputs) != net.arity or not all(each.kinds for each in inputs):
        raise TopoiError(f'{net.at}: {net.net} has {counted(net.arity, "input")}, which "{text}" does not fit.')
    return tuple(inputs)


def output_logs(head: Head, scores: Tensor) -> Tensor:
    """A module may give probabilities, as in DeepProbLog, and for a neural fact it must. Other scores are logits."""
    scores, lone = scores.double(), len(head.outputs) == 1
    if head.inputs[0].reader == "python" and len(scores):
        plain = scores.detach()
        if lone and not (plain.min() >= 0 and plain.max() <= 1):
            raise TopoiError(f"{head.net} is a neural fact, so it must return probabilities. End it with a sigmoid.")
        if lone or ((plain.sum(dim=1) - 1).abs().max() < 1e-4 and plain.min() >= 0):
            return ((torch.hstack([scores, 1 - scores]) if lone else scores) + 1e-30).log()
    return (torch.hstack([scores, 0 * scores]) if lone else scores).log_softmax(dim=1)


def all_outputs(model: Potentials, weights: Weights) -> list[Floats]:
    """For each network, the logs for each instance."""
    sizes = [len(each) for each in weights.instances.values()]
    scores = np.split(
        model.scores([np.arange(each) for each in sizes]),
        np.cumsum([size * len(head.outputs) for size, head in zip(sizes, model.reading.heads, strict=True)]),
    )
    return [
        output_logs(head, torch.from_numpy(each).view(-1, len(head.outputs))).numpy()
        for head, each in zip(model.reading.heads, scores, strict=False)
    ]


class CircuitLoss(torch.autograd.Function):
    """Minus the summed log-probability of a shape's examples, on the device of the weights."""

    @staticmethod
    def forward(context: Any, weights: Tensor, circuit: Circuit, targets: Indexes, shares: Floats) -> Tensor:
        arrays = [targets.ravel(), np.repeat(np.arange(len(targets)), 2), shares.ravel()]
        quick = isinstance(circuit.layers[0].children, np.ndarray) if circuit.layers else weights.is_cpu
        own = weights.detach().numpy() if quick else weights.detach()
        nodes, columns, amounts = arrays if quick else (torch.as_tensor(each, device=weights.device) for each in arrays)
        logs = circuit.upward(own)
        context.gradient = torch.as_tensor(circuit.downward(own, logs, nodes, columns, amounts))
        return torch.as_tensor(-(logs[nodes, columns] * amounts).sum())

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None, None, None]:
        return -outer * context.gradient, None, None, None


class Teacher:
    """The model's scalars are the logits of the t(_) probabilities."""

    def __init__(self, model: Potentials, weights: Weights, layout: Layout, start: Floats) -> None:
        self._model, self._weights, self._layout = model, weights, layout
        self._written, self._circuits = torch.from_numpy(weights.written), dict[tuple[int, torch.device], Circuit]()
        self._shape_of, self._row_of = np.zeros((2, weights.examples.count), np.int64)
        for number, shape in enumerate(weights.examples.shapes):
            self._shape_of[shape.rows], self._row_of[shape.rows] = number, np.arange(len(shape.rows))
            even = weights.logs(
                number,
                np.zeros(1, np.int64),
                start,
                [
                    np.zeros((len(each), net.size))
                    for each, net in zip(weights.instances.values(), weights.nets.values(), strict=True)
                ],
            )
            refuse_impossible(weights, shape.rows, shape.circuit.upward(even)[shape.targets, 0], shape.shares)
        model.scalars.data[:] = torch.from_numpy(np.log(start.clip(min=1e-9)))

    def epoch(self, examples: Indexes, size: int, rng: np.random.Generator) -> Iterator[Tensor]:
        order = rng.permutation(examples)
        for start in range(0, len(order), size):
            yield self.loss(order[start : start + size]) / size

    def loss(self, examples: Indexes) -> Tensor:
        """Each network is called once, on the batch's distinct inputs."""
        shapes, model = self._shape_of[examples], self._model
        batch: Batch = [(each, self._row_of[examples[shapes == each]]) for each in sorted(set(shapes.tolist()))]
        instances, places = self._weights.places(batch)
        outputs = [
            output_logs(*each).flatten() for each in zip(model.reading.heads, model.in_place(instances), strict=True)
        ]
        device = next((each.device for each in outputs if not each.is_cpu), outputs[0].device)
        pool = torch.cat([each.to(device) for each in (self._written, *self._learned_logs(), *outputs)])
        losses = [
            CircuitLoss.apply(
                pool[torch.from_numpy(own)], self._circuit(number, device), shape.targets[rows], shape.shares[rows]
            )  # type: ignore[no-untyped-call]
            for (number, rows), own in zip(batch, places, strict=True)
            for shape in [self._weights.examples.shapes[number]]
        ]
        return sum(losses[1:], losses[0])

    @torch.no_grad()
    def mean_loss(self, examples: Indexes) -> float:
        self._model.eval()
        return sum(float(self.loss(examples[at : at + _AT_ONCE])) for at in range(0, len(examples), _AT_ONCE)) / len(
            examples
        )

    def chances(self) -> Floats:
        return np.concatenate([np.zeros(0), *(each.detach().exp().numpy() for each in self._learned_logs())])

    def _learned_logs(self) -> Sequence[Tensor]:
        layout, logits = self._layout, self._model.scalars
        if not len(logits):
            return ()
        groups, free = torch.from_numpy(layout.groups), torch.from_numpy(layout.free)
        totals = torch.zeros_like(logits).index_add(0, groups, logits.exp() * free)[groups]
        return [
            torch.from_numpy(log(np.where(layout.free, layout.mass, layout.written))) + free * (logits - totals.log())
        ]

    def _circuit(self, number: int, device: torch.device) -> Circuit:
        """On a CPU numpy is quicker, since the arrays are small."""
        circuit = self._weights.examples.shapes[number].circuit
        if device.type != "cpu" and (number, device) not in self._circuits:
            self._circuits[number, device] = circuit.on(device)
        return self._circuits.get((number, device), circuit)
