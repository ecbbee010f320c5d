"""What a caller gives a program besides its text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topoi.tables.read import Source

if TYPE_CHECKING:
    from topoi.models.encoder import Encoder


@dataclass(frozen=True)
class Supplies:
    # Tables in place of files, by the name that the program gives them, or for a predicate, by its name.
    facts: Mapping[str, Source] = field(default_factory=dict)
    functions: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    evidence: Sequence[Path] = ()
    query: Sequence[str] = ()
    seed: int = 0
    purpose: str = "infer"  # or "learn", or "apply" where a saved model gives the weights
    encoder: "Encoder | None" = None  # for codebooks, if not the default one
    coders: dict[str, Any] = field(default_factory=dict)  # by a codebook's hash; those fitted so far
    offered: bool = False  # whether the facts are a job's: then some may go unused, and a predicate may have no targets
