"""The arrays that the audit's statistics work on: one row for each distinct, labelled text."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from topoi.models.ridge import Array, Rows
from topoi.runtime.progress import progress
from topoi.stats.permutation import Shuffler, p_values

# From labellings, (rows, labellings), and the numbers of some tests, to their statistics, (tests, labellings).
Statistics = Callable[[NDArray[np.integer], NDArray[np.intp]], Array]


@dataclass(frozen=True)
class Sample:
    features: Array  # from `ridge.design`
    labels: NDArray[np.intp]  # from 0 to classes - 1
    classes: int
    groups: NDArray[np.intp]  # without --group, every row is its own
    trusted: NDArray[np.bool_]  # the --valid rows

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def targets(self) -> Array:
        return np.eye(self.classes)[self.labels]

    @cached_property
    def grouped(self) -> bool:
        return bool(np.bincount(self.groups).max() > 1)

    @cached_property
    def shuffler(self) -> Shuffler:
        return Shuffler(self.labels, self.groups)

    def shuffle_test(
        self, statistics: Statistics, tests: int, shuffles: int, rng: np.random.Generator, task: str
    ) -> NDArray[np.float64]:
        """For each test, the p-value of its statistic against shuffled labels."""
        with progress(task, shuffles) as advance:
            return p_values(
                statistics(self.labels[:, None], np.arange(tests))[:, 0],
                lambda count, running: statistics(self.shuffler.draw(count, rng), running),
                shuffles,
                len(self) * self.classes,
                advance,
            )

    def mask(self, rows: Rows) -> NDArray[np.bool_]:
        inside = np.zeros(len(self), dtype=bool)
        inside[rows] = True
        return inside

    def group_totals(self, rows: Rows) -> tuple[NDArray[np.intp], sparse.csr_array]:
        """The groups among `rows`, and the matrix that sums values of those rows by group."""
        present, index = np.unique(self.groups[rows], return_inverse=True)
        return present, sparse.csr_array((np.ones(len(rows), np.float32), (index, np.arange(len(rows)))))
