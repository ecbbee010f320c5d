"""The one loop that trains a program's networks, with early stopping and checkpoints."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from topoi.models.potentials.module import Potentials, State
from topoi.models.potentials.scorers import Custom
from topoi.models.potentials.texts import Tuned
from topoi.runtime.errors import TopoiError, first_line
from topoi.runtime.files import replacing

Epoch = Callable[[np.random.Generator], Iterator[Tensor]]  # yields the loss of each batch

SAVING_SECONDS = 20.0
_RATES = {"linear": 0.01, "other": 0.003, "scalars": 0.01, "custom": 0.003, "encoder": 5e-5}


@dataclass
class _Progress:
    epoch: int = 0
    best: int = 0  # the epoch
    least: float = float("inf")
    done: bool = False


class Descent:
    """Each run is a stage. With a `folder`, stages are saved there as they go, and are taken up from what is there."""

    def __init__(
        self,
        model: Potentials,
        seed: int,
        epochs: int | None,
        batch: int | None,
        rate: float | None,
        folder: Path | None,
    ) -> None:
        self.model, self._seed, self._rate, self._folder, self._stage = model, seed, rate, folder, 0
        self.slow = any(isinstance(each, Tuned) for each in model.sources)
        self.epochs = epochs or (4 if self.slow else 40)
        # Each step updates every entity, so with many the steps must be fewer.
        self.batch = batch or (16 if self.slow else max(128, len(model.entities) // 50))

    def run(self, epoch: Epoch, epochs: int, judge: Callable[[], float] | None = None, pace: float = 1.0) -> int:
        """Ends with the model of the epoch that `judge` gives the least, or of the last, and returns that epoch."""
        self._stage += 1
        model, optimiser, patience = self.model, self._optimiser(pace), 1 if self.slow else 4
        progress, best = self._resumed(optimiser) or (
            _Progress(least=judge() if judge else 0.0),
            model.state() if judge else {},
        )
        saved = begun = time.monotonic()
        while not progress.done and progress.epoch < epochs:
            rng = np.random.default_rng([self._seed, self._stage, progress.epoch])
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(int(rng.integers(2**62)))
                model.train()
                for loss in epoch(rng):
                    if loss.requires_grad:
                        optimiser.zero_grad()
                        loss.backward()  # type: ignore[no-untyped-call]
                        optimiser.step()
            progress.epoch += 1
            if judge is None:
                progress.best = progress.epoch
            elif (figure := judge()) < progress.least - 1e-4:
                progress.best, progress.least, best = progress.epoch, figure, model.state()
            progress.done = progress.epoch >= min(epochs, progress.best + patience)
            now = time.monotonic()
            if now - saved >= SAVING_SECONDS or (progress.done and now - begun >= SAVING_SECONDS / 4):
                self._save(progress, best, optimiser)
                saved = now
        if judge:
            model.load_state_dict(best)
        return progress.best

    def _optimiser(self, pace: float) -> torch.optim.Adam:
        model, kinds = self.model, {}
        for name, parameter in model.named_parameters():
            kinds[parameter] = own if (own := name.rpartition(".")[2]) in ("linear", "scalars") else "other"
        for module in model.modules():
            if isinstance(module, Tuned | Custom):
                kinds |= dict.fromkeys(module.parameters(), "encoder" if isinstance(module, Tuned) else "custom")
        rates = _RATES | (dict.fromkeys(("encoder", "custom"), self._rate) if self._rate else {})
        groups = [
            {
                "params": [each for each in kinds if kinds[each] == kind],
                "lr": pace * rate,
            }
            for kind, rate in rates.items()
        ]
        return torch.optim.Adam([each for each in groups if each["params"]], fused=True)

    def _save(self, progress: _Progress, best: State, optimiser: torch.optim.Adam) -> None:
        if self._folder is None:
            return
        moments = {} if progress.done else optimiser.state_dict()["state"]
        parts = {"best": best, "now": {} if progress.done and best else self.model.state()}
        parts |= {str(place): each for place, each in moments.items()}
        tensors = {f"{part}/{name}": each for part, some in parts.items() for name, each in some.items()}
        with replacing(self._folder / f"{self._stage}.safetensors") as (draft,):
            save_file(tensors, draft, {"progress": json.dumps(asdict(progress))})

    def _resumed(self, optimiser: torch.optim.Adam) -> tuple[_Progress, State] | None:
        if self._folder is None or not (path := self._folder / f"{self._stage}.safetensors").exists():
            return None
        parts: dict[str, State] = {}
        try:
            with safe_open(path, "pt") as file:
                progress = _Progress(**json.loads(file.metadata()["progress"]))
            for key, tensor in load_file(path).items():
                parts.setdefault(key.partition("/")[0], {})[key.partition("/")[2]] = tensor
            best = parts.pop("best", {})
            self.model.load_state_dict(parts.pop("now", best))
            optimiser.load_state_dict(
                optimiser.state_dict() | {"state": {int(place): each for place, each in parts.items()}}
            )
        except (SafetensorError, OSError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise TopoiError(f"The checkpoint cannot be used ({first_line(error)}). Run without --resume.") from error
        return progress, best
