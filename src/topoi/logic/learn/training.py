"""How a program's networks are to be trained. Importing this loads no torch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Training:
    folder: Path  # from which an encoder's path counts
    modules: Mapping[str, Any] = field(default_factory=dict)  # the networks from Python
    device: str = "auto"
    epochs: int | None = None  # at most
    rate: float | None = None  # for encoders and networks from Python
    checkpoints: Path | None = None
