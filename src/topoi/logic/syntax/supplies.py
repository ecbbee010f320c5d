"""What a caller gives a program besides its text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from topoi.tables.read import Source


@dataclass(frozen=True)
class Supplies:
    # Tables in place of files, by the name that the program gives them, or for a predicate, by its name.
    facts: Mapping[str, Source] = field(default_factory=dict)
    functions: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    evidence: Sequence[Path] = ()
    query: Sequence[str] = ()
    seed: int = 0
    purpose: str = "infer"  # or "learn", or "apply" where a saved model gives the weights
