"""The coding: which concepts each row has. All that consumes concepts takes one."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray


@dataclass(frozen=True)
class Concept:
    name: str
    attributes: tuple[str, ...] = ()
    structure: str | None = None


@dataclass(frozen=True)
class Coding:
    # Columns row, concept (an index into `concepts`) and score; by row, and a row's best concept first.
    # A row may have several concepts or none.
    table: pl.DataFrame
    concepts: tuple[Concept, ...]

    @classmethod
    def from_ranks(
        cls, ranked: NDArray[np.integer], scores: NDArray[np.floating], concepts: tuple[Concept, ...]
    ) -> "Coding":
        """From two arrays of shape (rows, ranks). A place whose score is NaN is empty."""
        rows, ranks = np.nonzero(~np.isnan(scores))
        table = pl.DataFrame(
            {"row": rows, "concept": ranked[rows, ranks], "score": scores[rows, ranks]},
            schema={"row": pl.Int64, "concept": pl.Int64, "score": pl.Float64},
        )
        return cls(table, concepts)

    def members(self) -> list[NDArray[np.intp]]:
        """Each concept's rows."""
        found = dict(self.table.group_by("concept").agg("row").rows())
        return [np.array(found.get(index, []), dtype=np.intp) for index in range(len(self.concepts))]
