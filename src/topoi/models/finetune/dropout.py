"""Dropout for the CPU. Torch's draws its mask one number at a time, which is a large part of a small model's step."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

_LEVELS = 2**16


class QuickDropout(TorchFunctionMode):
    """Within it, any model's dropout, that inside attention too, takes its masks from `rng`."""

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__()
        self._rng = rng

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        options = kwargs or {}
        if func is functional.dropout and options["training"]:
            return self._drop(args[0], options["p"])
        plain = not (options.get("is_causal") or options.get("enable_gqa")) and len(args) == 3
        if func is functional.scaled_dot_product_attention and plain and options.get("dropout_p"):
            return self._attend(args[0], args[1], args[2], options)
        return func(*args, **options)

    def _drop(self, values: Tensor, rate: float) -> Tensor:
        if not rate:
            return values
        draws = self._rng.bit_generator.random_raw(values.numel() // 4 + 1).view(np.uint16)[: values.numel()]
        mask = np.multiply(draws >= round(rate * _LEVELS), 1 / (1 - rate), dtype=np.float32)
        return values * torch.from_numpy(mask).view(values.shape)

    def _attend(self, query: Tensor, key: Tensor, value: Tensor, options: dict[str, Any]) -> Tensor:
        scores = (query * (options.get("scale") or query.shape[-1] ** -0.5)) @ key.mT
        if (mask := options.get("attn_mask")) is not None:
            scores = scores + (torch.where(mask, 0.0, -torch.inf) if mask.dtype == torch.bool else mask)
        return self._drop(scores.softmax(dim=-1), options["dropout_p"]) @ value
