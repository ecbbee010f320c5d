"""The entities that lie nearest to one in a model's shared space."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from topoi.jobs import folders
from topoi.jobs.results import Result
from topoi.jobs.rules.model import KIND, VERSION
from topoi.logic.syntax.parsing import suggestion
from topoi.models.potentials.stored import saved_space
from topoi.runtime.errors import TopoiError, listed, require_choice


@dataclass(frozen=True, eq=False)
class NeighboursResult(Result):
    kind: str
    name: str
    neighbours: tuple[dict[str, Any], ...]  # each one's kind, name and cosine, the nearest first


def run_neighbours(folder: Path, entity: str, kind: str | None, count: int) -> NeighboursResult:
    with folders.loading(folder, KIND, VERSION) as saved:
        entities, vectors = saved_space(folder) if saved["networks"] else (pl.DataFrame(), np.zeros((0, 0)))
    if not len(vectors):
        raise TopoiError(f'{folder} has no shared space. Add an "embed" rule, or a network that reads an entity.')
    full = entities["kind"] + " " + entities["name"]
    found = (full == entity.strip()) if entity.strip() in full else (entities["name"] == entity.strip())
    if found.sum() > 1:
        raise TopoiError(f"{listed([entity])} could be {listed(full.filter(found))}. Write one of those.")
    if not found.any():
        raise TopoiError(
            f"The model has no entity {listed([entity])}. {suggestion(entity, entities['name'].head(10_000))}".strip()
        )
    if kind is not None:
        require_choice("--kind", kind, entities["kind"].unique(maintain_order=True).to_list())
    units, own = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12), found.arg_true()[0]
    others = entities.with_columns(cosine=(units @ units[own]).astype(np.float64).round(4)).filter(~found)
    nearest = others.filter(pl.col("kind") == (kind or entities["kind"][own])).sort(
        "cosine", descending=True, maintain_order=True
    )
    return NeighboursResult(entities["kind"][own], entities["name"][own], tuple(nearest.head(count).to_dicts()))
