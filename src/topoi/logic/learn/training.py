"""How a program's networks are to be trained. Importing this loads no torch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topoi.models.encoder import Encoder
    from topoi.models.potentials.descent import Descent
    from topoi.models.potentials.module import Potentials


@dataclass(frozen=True)
class Training:
    folder: Path  # from which an encoder's path counts
    modules: Mapping[str, Any] = field(default_factory=dict)  # the networks from Python
    device: str = "auto"
    epochs: int | None = None  # at most
    rate: float | None = None  # for encoders and networks from Python
    checkpoints: Path | None = None
    batch: int | None = None

    def encoder(self, name: str) -> "Encoder":
        from topoi.models.encoder import Encoder

        beside = self.folder / Path(name).expanduser()
        return Encoder(str(beside) if beside.is_dir() else name, self.device)

    def descent(self, model: "Potentials", seed: int) -> "Descent":
        from topoi.models.potentials.descent import Descent

        return Descent(model, seed, self.epochs, self.batch, self.rate, self.checkpoints)
