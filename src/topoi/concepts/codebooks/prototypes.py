"""The method "nearest": a concept is one direction from the corpus's centre, so a change costs one pass."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from topoi.concepts.codebooks.codebook import Entry
from topoi.models.encoder import Vectors

Embed = Callable[[Sequence[str]], Vectors]

_DEFINITION_WORTH, _COUNTER_WORTH = 5.0, 0.5  # in examples


def centre(background: Sequence[str], embed: Embed) -> Vectors:
    return embed(background).mean(axis=0) if background else np.zeros(1, np.float32)


def centred(vectors: Vectors, origin: Vectors) -> Vectors:
    """Each of length 1."""
    moved = vectors - origin
    moved /= np.sqrt(np.einsum("ij,ij->i", moved, moved)).clip(min=1e-6)[:, None]
    return moved


def fit(entry: Entry, vectors: Vectors, origin: Vectors, embed: Embed) -> Vectors:
    """Of each of the `centred` vectors: to the concept's direction, or to a part's if that is nearer."""
    parts = (entry, *(replace(each, counter_examples=entry.counter_examples) for each in entry.parts))
    return np.maximum.reduce([vectors @ _direction(each, origin, embed) for each in parts])


def _direction(entry: Entry, origin: Vectors, embed: Embed) -> Vectors:
    """Counter-examples together weigh at most half of the rest."""
    gloss = [entry.gloss or entry.name] * bool(entry.definition or not entry.examples)
    weights = [_DEFINITION_WORTH] * len(gloss) + [1.0] * len(entry.examples)
    against = _COUNTER_WORTH * min(1.0, sum(weights) / max(len(entry.counter_examples), 1))
    vectors = centred(embed([*gloss, *entry.examples, *entry.counter_examples]), origin)
    total = np.array([*weights, *[-against] * len(entry.counter_examples)], np.float32) @ vectors
    return total / max(float(np.linalg.norm(total)), 1e-6)
