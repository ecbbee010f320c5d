"""A source's texts as vectors: from a frozen encoder's cache, or through one that is being fine-tuned."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from topoi.models.encoder import Encoder
from topoi.models.inputs import Inputs
from topoi.models.ridge import Rows
from topoi.runtime.device import choose_device

if TYPE_CHECKING:
    from topoi.models.finetune.tuned import TunedClassifier

_BATCHES_HELD = 4  # of activations; more are computed again in the backward pass


class Frozen(nn.Module):
    def __init__(self, encoder: Encoder, texts: Sequence[str]) -> None:
        super().__init__()
        self._encoder, self._vectors = encoder, torch.tensor(encoder.embed(texts or [""]))
        self.width = self._vectors.shape[1]
        self.centre = nn.Buffer(self._vectors.mean(dim=0))

    def forward(self, rows: Rows) -> Tensor:
        return self._vectors[rows] - self.centre

    def save(self, folder: Path) -> dict[str, Any]:
        return {"encoder": self._encoder.save(folder)}


class Tuned(nn.Module):
    def __init__(self, tuned: "TunedClassifier", texts: Sequence[str]) -> None:
        super().__init__()
        self._tuned, self._windows = tuned, tuned.windows(Inputs(texts or [""]))
        self.model = tuned.model.to(choose_device(tuned.device))
        self.width = self.model.head.in_features

    def forward(self, rows: Rows) -> Tensor:
        """`rows` ascend. A long text is the mean of its windows, by their lengths."""
        windows = self._windows.of_texts(rows)
        tokens = [self._windows.tokens[each] for each in windows]
        owners, batches = np.searchsorted(rows, self._windows.owners[windows]), list(self.model.batches(tokens))
        total = torch.zeros(len(rows), self.width)
        for batch, ids, mask in batches:
            recomputing = torch.is_grad_enabled() and len(batches) > _BATCHES_HELD
            means = (
                checkpoint(self.model.mean, ids, mask, use_reentrant=False)
                if recomputing
                else self.model.mean(ids, mask)
            )
            total = total.index_add(
                0, torch.from_numpy(owners[batch]), (means * mask.sum(1, keepdim=True)).float().cpu()
            )
        return nn.functional.normalize(total)

    def save(self, folder: Path) -> dict[str, Any]:
        folder.mkdir()
        return self._tuned.save(folder)


def read_texts(encoder: Encoder, finetuned: bool, texts: Sequence[str]) -> Frozen | Tuned:
    if not finetuned:
        return Frozen(encoder, texts)
    from topoi.models.finetune.tuned import TunedClassifier

    return Tuned(TunedClassifier.start(*encoder.source, 1, encoder.device), texts)
