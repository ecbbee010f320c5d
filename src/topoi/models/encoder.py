"""A frozen sentence encoder behind its cache. Torch is loaded only when a text is not cached."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from topoi.models.cache import Cache
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError, first_line
from topoi.runtime.progress import progress

if TYPE_CHECKING:
    from topoi.models.network import Network

Vectors = NDArray[np.float32]
# From texts, and a function to call with each number of texts done, to an array for each text.
Compute = Callable[[Sequence[str], Callable[[int], None]], Sequence[NDArray[np.floating]]]

_RECIPE = 1  # raise it when the same model and text would give another vector
_CHUNK_CHARACTERS = 500_000  # encoded between writes to the cache


class Encoder:
    """`name` is a model on the Hugging Face Hub or a folder."""

    def __init__(self, name: str = defaults.ENCODER, device: str = "auto") -> None:
        self._folder = Path(name).expanduser() if Path(name).expanduser().is_dir() else None
        self.name = self._folder.resolve().name if self._folder else name
        self._device = device

    @cached_property
    def revision(self) -> str:
        """The Hub commit, or a hash of the folder's files. A model already downloaded needs no network."""
        if self._folder:
            digest = hashlib.sha256()
            for path in sorted(self._folder.rglob("*")):
                if path.is_file() and ".git" not in path.parts:
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
            return digest.hexdigest()
        import huggingface_hub

        try:
            config = huggingface_hub.try_to_load_from_cache(self.name, "config.json")
            if not isinstance(config, str):
                config = huggingface_hub.hf_hub_download(self.name, "config.json")
        except Exception as error:  # the Hub's client lets its HTTP library's errors through
            raise TopoiError(
                f'--encoder "{self.name}" is not a folder, and could not be fetched from the Hugging Face Hub '
                f"({first_line(error)}). Check the name and the connection, or pass a model's folder."
            ) from error
        return Path(config).parent.name

    @cached_property
    def network(self) -> "Network":
        from topoi.models.network import Network

        return Network(str(self._folder or self.name), None if self._folder else self.revision, self._device)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Shape (texts, width), each row of length 1."""
        values = self.cached("sentence", texts, lambda part, advance: self.network.sentences(part, advance))
        return np.frombuffer(b"".join(values), dtype=np.float32).reshape(len(texts), -1)

    def cached(self, kind: str, texts: Sequence[str], compute: Compute, task: str = "Encoding") -> list[bytes]:
        """The bytes of the array that `compute` gives for each text, computed once for this `kind` and model."""
        cache = Cache(f"{_RECIPE} {kind} {self.revision} {self._device}")
        values = cache.get(texts)
        # By length, so that a chunk's texts fill batches of equal length.
        if missing := sorted(set(texts) - values.keys(), key=lambda text: (len(text), text)):
            with progress(f"{task} {len(missing):,} texts", len(missing)) as advance:
                for part in _chunks(missing):
                    arrays = compute(part, advance)
                    fresh = {text: array.tobytes() for text, array in zip(part, arrays, strict=True)}
                    cache.put(fresh)
                    values |= fresh
        return [values[text] for text in texts]


def _chunks(texts: Sequence[str]) -> Iterator[list[str]]:
    chunk, size = [], 0
    for text in texts:
        chunk.append(text)
        size += len(text)
        if size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
