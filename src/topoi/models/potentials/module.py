"""All of a program's networks as one module, so that they share encoders and one space."""

import copy
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from topoi.models.encoder import Encoder
from topoi.models.potentials.heads import TEXTUAL
from topoi.models.potentials.reading import Part, Reading, Source
from topoi.models.potentials.scorers import WIDTH, Custom, Scorer
from topoi.models.potentials.texts import read_texts
from topoi.models.ridge import Rows
from topoi.runtime.errors import TopoiError

State = dict[str, Tensor]

_FORGETTING = 0.25  # how often an entity counts as unknown in training, so that unknown ones are scored well
_AT_ONCE = 4096


class Potentials(nn.Module):
    """The heads with outputs come first in `reading`, and then the links. `scalars` is the number of rules' own."""

    def __init__(
        self,
        reading: Reading,
        encoders: Mapping[Source, Encoder],
        modules: Mapping[str, nn.Module],
        scalars: int,
        seed: int,
        tensors: Tensor | None = None,
    ) -> None:
        super().__init__()
        self.reading, self._places = reading, {source: place for place, source in enumerate(reading.texts)}
        self._tensors = tensors
        self.spatial = any(
            not head.outputs or any(each.reader == "entity" for each in head.inputs) for head in reading.heads
        )
        self.sources = [
            read_texts(encoders[source], source[1], texts.to_list()) for source, texts in reading.texts.items()
        ]
        self.readers, self.custom = nn.ModuleList(self.sources), copy.deepcopy(dict(modules))
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.scalars = nn.Parameter(torch.zeros(scalars, dtype=torch.float64))
            self.entities = nn.Parameter(0.01 * torch.randn(reading.entities.height * self.spatial, WIDTH))
            self.projections = nn.ModuleList(
                nn.Linear(each.width, WIDTH, bias=False) for each in self.sources * self.spatial
            )
            self.scorers = nn.ModuleList(
                self._scorer(number) for number, head in enumerate(reading.heads) if head.outputs
            )

    def forward(self, instances: Sequence[Rows]) -> list[Tensor]:
        """For the first heads, these instances' scores: (rows, outputs). For a link, its two ends: (2, rows, WIDTH)."""
        return [each.cpu() for each in self.in_place(instances)]

    def in_place(self, instances: Sequence[Rows]) -> list[Tensor]:
        """The same, with the scores of a network from Python left on its device."""
        asked = list(zip(self.reading.parts, instances, strict=False))
        encoded: dict[Source, tuple[Rows, Tensor]] = {}
        for source, place in self._places.items():
            needed = [
                own[rows] for parts, rows in asked for part in parts if _source(part) == source for own in part.rows
            ]
            distinct = np.unique(np.concatenate([np.zeros(0, np.intp), *needed]))
            encoded[source] = distinct, self.readers[place](distinct)
        results = []
        for number, (parts, rows) in enumerate(asked):
            scoring = number < len(self.scorers)
            if scoring and not len(rows):
                results.append(torch.zeros(0, len(self.reading.heads[number].outputs)))
                continue
            vectors, points = [], []
            for part in parts:
                if read := _source(part):
                    distinct, found = encoded[read]
                    vectors.append([found[np.searchsorted(distinct, each[rows])] for each in part.rows])
                    points += [self.projections[self._places[read]](each) for each in vectors[-1] * self.spatial]
                else:
                    vectors.append([self._entity(each[rows], scoring) for each in part.rows])
                    points += vectors[-1]
            results.append(
                self.scorers[number](rows, vectors, points, self.entities) if scoring else torch.stack(points)
            )
        return results

    @torch.no_grad()
    def scores(self, instances: Sequence[Rows]) -> NDArray[np.float64]:
        """Flat: by head, then by instance, then by output."""
        self.eval()
        steps = range(0, max([1, *map(len, instances)]), _AT_ONCE)
        found = zip(*(self([rows[start : start + _AT_ONCE] for rows in instances]) for start in steps), strict=True)
        flat = torch.cat([torch.zeros(0), *(each.flatten() for parts in found for each in parts)]).double().numpy()
        if not np.isfinite(flat).all():
            raise TopoiError("A network gave a score that is not a number. Lower --learning-rate, or check its inputs.")
        return flat

    def state(self) -> State:
        return {name: each.detach().to("cpu", copy=True) for name, each in self.state_dict().items()}

    def _entity(self, rows: Rows, scoring: bool) -> Tensor:
        vectors = nn.functional.embedding(torch.from_numpy(rows), self.entities)
        return vectors * (torch.rand(len(rows), 1) >= _FORGETTING) if self.training and scoring else vectors

    def _scorer(self, number: int) -> nn.Module:
        head, parts = self.reading.heads[number], self.reading.parts[number]
        if head.inputs[0].reader == "python":
            if not isinstance(module := self.custom.get(head.net), nn.Module):
                raise TopoiError(f'{head.net} is a network from Python. Call with networks={{"{head.net}": module}}.')
            return Custom(head, parts[0], module, self._tensors)
        dense = sum(map(self._width, parts))
        placed = self.spatial and head.kind
        return Scorer(
            head, parts, dense, self.reading.entity_rows(head.kind, pl.Series(head.outputs)) if placed else None
        )

    def _width(self, part: Part) -> int:
        """Of the features that a scorer makes of it."""
        if source := _source(part):
            return self.sources[self._places[source]].width * (4 if part.input.reader == "pair" else len(part.rows))
        return WIDTH * len(part.rows) if part.numbers is None else part.numbers.shape[1]


def _source(part: Part) -> Source | None:
    return part.input.source if part.input.reader in TEXTUAL else None
