"""Proposes themes for some posts, by k-means on their directions."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from topoi.jobs.themes.space import Space
from topoi.models.encoder import Vectors
from topoi.models.ridge import Rows
from topoi.runtime.progress import progress

LEAST_SIZE = 5  # distinct posts in a theme
_SEEDS, _MOST_POSTS, _STARTS, _ROUNDS = 16, 20_000, 4, 30


@dataclass(frozen=True)
class Proposal:
    name: str
    seeds: list[int]  # posts whose mean stands for it
    posts: Rows


def usual_count(posts: int) -> int:
    """
    >>> usual_count(30), usual_count(500), usual_count(10_000), usual_count(85_000)
    (3, 8, 22, 30)
    """
    return min(max(round(posts ** (1 / 3)), 2), 30)


def propose(space: Space, posts: Rows, count: int, taken: Collection[str]) -> list[Proposal]:
    """The largest first, with names that are not `taken`. Fewer than `count` where a cluster is too small."""
    rng, count = np.random.default_rng(space.seed), min(count, len(posts) // LEAST_SIZE)
    if not count:
        return []
    some = space.vectors[np.sort(rng.permutation(posts)[:_MOST_POSTS])]
    with progress("Finding themes", _STARTS) as advance:
        tried = []
        for _ in range(_STARTS):
            tried.append(_means(some, count, rng))
            advance(1)
    fits = space.vectors[posts] @ max(tried, key=lambda each: float((some @ each.T).max(axis=1).sum())).T
    best, names, found = fits.argmax(axis=1), {each.casefold() for each in taken}, []
    for number in np.argsort(-np.bincount(best, minlength=count), kind="stable"):
        own = posts[best == number][np.argsort(-fits[best == number, number], kind="stable")]
        if len(own) >= LEAST_SIZE:
            clearer = own[: -(-len(own) // 2)]
            phrases = space.key_phrases(np.isin(np.arange(len(space.texts)), own))
            names.add((name := free_name(", ".join(phrases[:3]).capitalize() or "Theme", names)).casefold())
            found.append(Proposal(name, space.standing_for(own, space.vectors, _SEEDS, clearer), own))
    return found


def free_name(name: str, taken: Collection[str]) -> str:
    """`taken` is in lower case.

    >>> free_name("Cost", {"cost", "cost 2"})
    'Cost 3'
    """
    tried = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 3))
    return next(each for each in tried if each.casefold() not in (*taken, "none"))


def _means(vectors: Vectors, count: int, rng: np.random.Generator) -> Vectors:
    """Unit centres. Unlike scikit-learn's, they do not depend on which thread finishes first."""
    from scipy import sparse
    from sklearn.cluster import kmeans_plusplus

    centres, last = kmeans_plusplus(vectors, count, random_state=int(rng.integers(2**31)))[0], np.full(len(vectors), -1)
    for _ in range(_ROUNDS):
        best = (vectors @ centres.T).argmax(axis=1)
        if (best != last).mean() < 0.003:
            break
        owners = sparse.csr_array((np.ones(len(best), np.float32), (best, np.arange(len(best)))), (count, len(best)))
        totals, last = owners @ vectors, best
        centres = totals / np.linalg.norm(totals, axis=1, keepdims=True).clip(min=1e-6)
    return centres
