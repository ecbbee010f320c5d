"""Runs a sentence-transformers model without padding, and without dropping text past its window."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from topoi.runtime.device import choose_device
from topoi.runtime.errors import TopoiError, first_line

# Tokens in a batch, as (least, most). A matrix product's last bits depend on the kernel, and the kernel on
# the shape: on a CPU only for very small batches, on a GPU for any. Filling batches up to the least size
# makes a text's vector independent of the texts around it, and so of what was cached before.
_CPU_BATCH, _GPU_BATCH = (128, 3072), (8192, 8192)


SAFELY: dict[str, Any] = {"use_safetensors": True, "dtype": torch.float32}


def downloaded(name: str, revision: str | None, *more: str) -> bool:
    """Whether a Hub model is on disk. Unless told so, loaders ask the Hub for optional files, slowly if offline."""
    files = ("model.safetensors", "tokenizer.json", *more)
    return revision is not None and all(
        isinstance(try_to_load_from_cache(name, file, revision=revision), str) for file in files
    )


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Quiet about a checkpoint's unused heads, and with one message for whatever goes wrong."""
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity(logging.ERROR)
    try:
        yield
    except Exception as error:  # three libraries read the model's files, each with errors of its own
        raise TopoiError(
            f'The encoder "{name}" cannot be loaded ({first_line(error)}). '
            "It must be a text encoder with safetensors weights and no code of its own."
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)


class Network:
    def __init__(self, name: str, revision: str | None, device: str) -> None:
        device = choose_device(device)
        with loading(name):
            self.model = SentenceTransformer(
                name,
                revision=revision,
                device=device,
                trust_remote_code=False,
                local_files_only=downloaded(name, revision, "modules.json", "1_Pooling/config.json"),
                model_kwargs={**SAFELY},
            ).eval()
        if not isinstance(getattr(self.model, "tokenizer", None), transformers.PreTrainedTokenizerBase):
            raise TopoiError(f'--encoder "{name}" is not a transformer. Choose a transformer text encoder.')
        self._batch = _CPU_BATCH if device == "cpu" else _GPU_BATCH

    def sentences(self, texts: Sequence[str], advance: Callable[[int], None]) -> list[NDArray[np.float32]]:
        """A unit vector for each text: over a long text, the mean of its windows by their lengths."""
        vectors = []
        for windows in self._run(texts, "sentence_embedding", advance):
            total = np.sum([length * vector for length, vector in windows], axis=0)
            vectors.append(total / np.linalg.norm(total))
        return vectors

    def tokens(self, texts: Sequence[str], advance: Callable[[int], None]) -> list[NDArray[np.float32]]:
        """Each text's last-layer unit vectors, (tokens, width), between one opening and one closing mark."""
        arrays = []
        for windows in self._run(texts, "token_embeddings", advance):
            parts = [vectors for _, vectors in windows]
            joined = np.concatenate([parts[0][:1], *(part[1:-1] for part in parts), parts[-1][-1:]])
            arrays.append(joined / np.linalg.norm(joined, axis=1, keepdims=True))
        return arrays

    def _run(
        self, texts: Sequence[str], output: str, advance: Callable[[int], None]
    ) -> list[list[tuple[int, NDArray[np.float32]]]]:
        """For each text, the length and the output of each of its windows."""
        encoded = self.model.tokenizer(
            list(texts), truncation=True, max_length=self.model.max_seq_length, return_overflowing_tokens=True
        )
        windows, owners = encoded["input_ids"], encoded["overflow_to_sample_mapping"]
        firsts = np.diff(owners, prepend=-1) > 0
        outputs: dict[int, NDArray[np.float32]] = {}
        for batch, padded in self._batches(windows):
            ids = torch.tensor([windows[index] for index in padded], device=self.model.device)
            with torch.inference_mode():
                result = self.model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})[output]
            outputs.update(zip(batch, result[: len(batch)].cpu().numpy(), strict=True))
            advance(int(firsts[batch].sum()))
        results: list[list[tuple[int, NDArray[np.float32]]]] = [[] for _ in texts]
        for index, owner in enumerate(owners):
            results[owner].append((len(windows[index]), outputs[index]))
        return results

    def _batches(self, windows: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], list[int]]]:
        """Indexes of windows of one length, and the same filled up to the least size with repeats."""
        by_length = defaultdict(list)
        for index, window in enumerate(windows):
            by_length[len(window)].append(index)
        for length, indexes in by_length.items():
            least, most = (max(1, tokens // length) for tokens in self._batch)
            for start in range(0, len(indexes), most):
                batch = indexes[start : start + most]
                yield batch, batch + batch[:1] * (least - len(batch))
