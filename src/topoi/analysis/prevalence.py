"""Each concept's share, overall and by group, and the differences between groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from topoi.analysis.labelling import LEVEL, MIN_ROWS
from topoi.models.ridge import Array, Rows
from topoi.stats.intervals import Estimate
from topoi.stats.multiplicity import holm
from topoi.stats.powered import Share, corrected, difference
from topoi.tables.dataset import MIN_GROUPS

BLANK = "(blank)"  # the group of rows without one, which is compared with none
_Test = TypeVar("_Test", bound=Any)  # a dataclass with `p` and `q`
_UNEVEN = 0.001  # the p-value below which a sample is not taken to be random


@dataclass(frozen=True)
class Prevalence:
    concept: str
    group: str | None  # None for all rows
    rows: int
    labelled: int
    uncorrected: float  # the share of the predictions
    corrected: Estimate | None  # None with too few labels
    labels_alone: Estimate | None


@dataclass(frozen=True)
class Difference:
    concept: str
    group: str  # the one with the higher share
    other: str
    gap: Estimate
    p: float
    q: float = 1.0

    @property
    def passed(self) -> bool:
        return self.q <= LEVEL


@dataclass(frozen=True, eq=False)
class Corpus:
    """Rows, as far as they matter to a share."""

    groups: dict[str, Rows]  # those that are compared
    clusters: NDArray[np.intp]  # authors or the like; without any, each row is its own
    sampled: NDArray[np.bool_]

    def enough(self, rows: Rows) -> bool:
        own = rows[self.sampled[rows]]
        return len(own) >= MIN_ROWS and len(np.unique(self.clusters[own])) >= MIN_GROUPS

    @cached_property
    def weights(self) -> Array | None:
        """These undo it if some groups were sampled more than others. None if a group has too few labels for that."""
        weights = np.ones(len(self.sampled))
        for rows in self.groups.values():
            if self.sampled[rows].sum() < min(MIN_ROWS, len(rows)):
                return None
            weights[rows] = 1 / self.sampled[rows].mean()
        return weights


def estimate(
    corpus: Corpus, concept: str, counted: Array, predicted: Array, gold: Array
) -> tuple[list[Prevalence], list[Difference], dict[str | None, Share]]:
    """`counted` is 0 or 1 for each row, `predicted` that or a probability, and `gold` NaN outside the sample."""
    found, shares = [], dict[str | None, Share]()
    for group, rows in ((None, np.arange(len(gold))), *corpus.groups.items()):
        each = Prevalence(concept, group, len(rows), int(corpus.sampled[rows].sum()), counted[rows].mean(), None, None)
        if corpus.enough(rows):
            weights, own = corpus.weights if group is None else None, rows[corpus.sampled[rows]]
            shares[group] = corrected(predicted[rows], gold[rows], corpus.clusters[rows], weights)
            alone = corrected(0 * gold[own], gold[own], corpus.clusters[own], None if weights is None else weights[own])
            each = replace(each, corrected=shares[group].interval, labels_alone=alone.interval)
        found.append(each)
    ranked = sorted((each for each in shares if each is not None), key=lambda each: -shares[each].value)
    gaps = [Difference(concept, *pair, *difference(*map(shares.__getitem__, pair))) for pair in combinations(ranked, 2)]
    return found, [each for each in gaps if BLANK not in (each.group, each.other)], shares


def contrasts(differences: Sequence[Difference], gold: Array) -> list[Difference]:
    """Of two concepts that every row of `gold` has one of, either's difference is the other's: one test, not two."""
    mirrored = gold.shape[1] == 2 and (gold.sum(axis=1) == 1).all()
    return [each for each in differences if not mirrored or each.concept == differences[0].concept]


def adjusted(tests: Sequence[_Test]) -> list[_Test]:
    """Each with its `q`, from one error budget for all; the surest first."""
    found = [replace(each, q=float(q)) for each, q in zip(tests, holm(np.array([e.p for e in tests])), strict=True)]
    return sorted(found, key=lambda each: (each.q, each.p))


def uneven(corpus: Corpus, traits: Mapping[str, Array], parts: Sequence[Rows]) -> str | None:
    """The name of a trait, 0 or 1 for each row, that the sample has too often or too seldom to be random in `parts`."""
    from scipy.stats import hypergeom

    tests = []
    for rows in parts:
        sampled, clusters = corpus.sampled[rows], np.unique(corpus.clusters[rows], return_inverse=True)[1]
        for name, values in traits.items():
            has = values[rows] > 0
            law, seen = (len(rows), has.sum(), sampled.sum()), has[sampled].sum()
            p = 2 * min(hypergeom.cdf(seen, *law), hypergeom.sf(seen - 1, *law))
            # Whole clusters may have been drawn, which is random too, but varies more.
            pulls = np.bincount(clusters, (sampled - sampled.mean()) * (has - has.mean()))
            tests.append((p if pulls.sum() ** 2 > 6 * (pulls @ pulls) else 1.0, name))
    p, name = min(tests, default=(1.0, ""))
    return name if p * len(tests) < _UNEVEN else None
