"""The shared space: training it from links, and placing entities that learning never saw."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from topoi.models.potentials.descent import Descent
from topoi.models.potentials.module import Potentials
from topoi.models.potentials.scorers import WIDTH
from topoi.models.ridge import Rows

_BATCH, _LEAST_STEPS, _LEAST_HELD, _SHARPNESS = 256, 5, 10, 8.0
_MOST_STEPS = 200  # in an epoch, since each updates every entity
_HOPS = 3  # from a known entity, over which an unknown one is placed


def link_sizes(model: Potentials) -> list[int]:
    return [len(parts[0].rows[0]) for parts in model.reading.parts[len(model.scorers) :]]


def link_loss(model: Potentials, rng: np.random.Generator, pools: Sequence[Rows | int] = ()) -> Tensor:
    """On a random batch of each link, or of its pool: each end must pick its partner from the batch, by cosine."""
    chosen = [
        rng.choice(each, min(each if isinstance(each, int) else len(each), _BATCH), replace=False)
        for each in pools or link_sizes(model)
    ]
    total = torch.zeros(())
    for parts, rows, ends in zip(model.reading.parts[len(model.scorers) :], chosen, _ends(model, chosen), strict=True):
        ends = normalize(ends, dim=2)
        for side in range(2 * bool(len(rows))):
            _, firsts, partners = np.unique(parts[side].rows[0][rows], return_index=True, return_inverse=True)
            cosines = ends[1 - side] @ ends[side][firsts].T
            if parts[0].input == parts[1].input:  # nothing is its own rival
                own, other = parts[1 - side].rows[0][rows], parts[side].rows[0][rows]
                cosines = cosines.masked_fill(
                    torch.from_numpy((own[:, None] == other[firsts]) & (own != other)[:, None]), -1
                )
            total = total + cross_entropy(_SHARPNESS * cosines, torch.from_numpy(partners)) / 2
    return total


def train_space(descent: Descent, epochs: int, rng: np.random.Generator) -> None:
    """A tenth of the links say when to stop. Then that many epochs go over them all."""
    model, start = descent.model, descent.model.state()
    orders = [rng.permutation(size) for size in link_sizes(model)]
    held, rest = ([each[: len(each) // 10] for each in orders], [each[len(each) // 10 :] for each in orders])

    def epoch(pools: Sequence[Rows], rng: np.random.Generator) -> Iterator[Tensor]:
        for _ in range(np.clip(max(map(len, pools)) // _BATCH, _LEAST_STEPS, _MOST_STEPS)):
            yield link_loss(model, rng, pools)

    @torch.no_grad()
    def judge() -> float:
        model.eval()
        return sum(float(link_loss(model, np.random.default_rng(each), held)) for each in range(4))

    if max(map(len, held)) >= _LEAST_HELD:
        epochs = max(1, descent.run(partial(epoch, rest), epochs, judge))
        model.load_state_dict(start)
    descent.run(partial(epoch, orders), epochs)


@torch.no_grad()
def place_unknown(model: Potentials, known: int) -> None:
    """An entity after the first `known` lies in the mean direction of what it is linked with, or else at zero."""
    model.eval()
    placed, links = np.arange(len(model.entities)) < known, model.reading.parts[len(model.scorers) :]
    length = model.entities[:known].norm(dim=1).median() if known else 0.0
    for _ in range(_HOPS * bool(links)):
        totals = torch.zeros_like(model.entities)
        for parts, ends in zip(links, _ends(model, [np.arange(size) for size in link_sizes(model)]), strict=True):
            for side, part in enumerate(parts):
                if part.input.reader == "entity":
                    totals.index_add_(0, torch.from_numpy(part.rows[0]), normalize(ends[1 - side]))
        reached = (totals.norm(dim=1) > 0).numpy() & ~placed
        model.entities[reached], placed = length * normalize(totals[reached]), placed | reached


def entity_table(model: Potentials) -> pl.DataFrame:
    """`kind`, `name`, and a column for each dimension."""
    vectors = pl.DataFrame(model.entities.detach().numpy(), [f"x{place + 1}" for place in range(WIDTH)], orient="row")
    return model.reading.entities.hstack(vectors)


def _ends(model: Potentials, chosen: list[Rows]) -> list[Tensor]:
    return model([np.zeros(0, np.intp)] * len(model.scorers) + chosen)[len(model.scorers) :]
