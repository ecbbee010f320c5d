"""Maps events and texts to the six social structures, or to none."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from topoi.concepts.knowledge import STRUCTURES, Knowledge, load_knowledge
from topoi.models.encoder import Encoder, Vectors

_NAMES = np.array([*STRUCTURES, "none"])
_SHARPNESS, _PENALTY = 2.0, 0.1  # chosen on the benchmark's development events
_ROWS_AT_ONCE = 4096


class Structures:
    """A kernel ridge classifier whose examples are the built-in events."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def of_texts(self, vectors: Vectors) -> NDArray[np.str_]:
        """One of STRUCTURES, or "none", for each vector."""
        examples, weights, shares = self._fit
        parts = np.array_split(vectors, len(vectors) // _ROWS_AT_ONCE + 1)
        scores = np.concatenate([_kernel(part, examples) @ weights + shares for part in parts])
        return _NAMES[scores.argmax(axis=1)]

    def of_events(self, knowledge: Knowledge, events: list[int]) -> list[str | None]:
        """The graph's own mark where it has one, and otherwise the classifier's. None stands for none."""
        marks = knowledge.events["structure"].gather(events).to_list()
        if None in marks:
            phrases = knowledge.phrases
            guesses = self.of_texts(self.encoder.embed([phrases[event] for event in events]))
            marks = [mark or str(guess) for mark, guess in zip(marks, guesses, strict=True)]
        return [None if mark == "none" else mark for mark in marks]

    @cached_property
    def _fit(self) -> tuple[Vectors, Vectors, Vectors]:
        built_in = load_knowledge()
        examples = self.encoder.embed(built_in.phrases)
        targets = (built_in.events["structure"].to_numpy()[:, None] == _NAMES).astype(np.float32)
        shares = targets.mean(axis=0)
        gram = _kernel(examples, examples) + _PENALTY * np.eye(len(examples), dtype=np.float32)
        return examples, np.linalg.solve(gram, targets - shares), shares


def _kernel(first: Vectors, second: Vectors) -> Vectors:
    return np.exp(_SHARPNESS * (first @ second.T - 1))
