"""A transformer with a linear head on the mean of its last layer."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import PreTrainedModel

_TOKENS_A_BATCH = {"cpu": 2048, "cuda": 16384}


class Classifier(nn.Module):
    def __init__(self, encoder: PreTrainedModel, labels: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = nn.Linear(encoder.config.hidden_size, labels)
        self.padding: int = encoder.config.pad_token_id or 0

    def forward(self, tokens: Tensor, mask: Tensor, states: bool = False) -> Tensor:
        mean = self.mean(tokens, mask)
        return (torch.hstack([self.head(mean), mean]) if states else self.head(mean)).float()

    def mean(self, tokens: Tensor, mask: Tensor) -> Tensor:
        last = self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state
        return (last * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def pad(self, rows: Sequence[Sequence[int]], width: int) -> tuple[Tensor, Tensor]:
        """Tokens and mask, both (rows, width), on the model's device."""
        mask = np.arange(width) < np.array([len(row) for row in rows])[:, None]
        tokens = np.full(mask.shape, self.padding)
        tokens[mask] = np.concatenate(rows)
        return torch.from_numpy(tokens).to(self.encoder.device), torch.from_numpy(mask).to(self.encoder.device)

    @torch.no_grad()
    def logits(self, rows: Sequence[Sequence[int]], states: bool = False) -> NDArray[np.float32]:
        """Shape (rows, labels), without dropout. With `states`, each row's vector follows its logits."""
        self.eval()
        result = np.empty((len(rows), self.head.out_features + states * self.head.in_features), dtype=np.float32)
        for batch, tokens, mask in self.batches(rows):
            result[batch] = self(tokens, mask, states).cpu().numpy()
        return result

    def batches(self, rows: Sequence[Sequence[int]]) -> Iterator[tuple[NDArray[np.intp], Tensor, Tensor]]:
        """The places of rows of like length, with their tokens and mask."""
        budget = _TOKENS_A_BATCH.get(self.encoder.device.type, 2048)
        order, start = np.argsort([-len(row) for row in rows], kind="stable"), 0
        while start < len(rows):
            width = len(rows[order[start]])
            batch = order[start : start + max(1, budget // width)]
            yield batch, *self.pad([rows[row] for row in batch], width)
            start += len(batch)


def row_losses(logits: Tensor, targets: Tensor, multilabel: bool) -> Tensor:
    if multilabel:
        return nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").mean(dim=1)
    return nn.functional.cross_entropy(logits, targets, reduction="none")
