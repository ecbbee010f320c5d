"""A frozen sentence encoder behind its cache. Torch is loaded only when a text is not cached."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from topoi.models.cache import Cache
from topoi.runtime import defaults
from topoi.runtime.cluster import Cluster
from topoi.runtime.errors import TopoiError, first_line
from topoi.runtime.progress import progress

if TYPE_CHECKING:
    from topoi.models.network import Network

Vectors = NDArray[np.float32]
Arrays = Sequence[NDArray[np.floating]]
Advance = Callable[[int], None]  # takes each number of texts done
# From chunks of texts to each chunk's index and an array for each of its texts, in any order.
Compute = Callable[[Sequence[Sequence[str]], Advance], Iterable[tuple[int, Arrays]]]

_RECIPE = 1  # raise it when the same model and text would give another vector
_CHUNK_CHARACTERS = 500_000  # encoded between writes to the cache


class Encoder:
    """`name` is a model on the Hugging Face Hub or a folder."""

    def __init__(self, name: str = defaults.ENCODER, device: str = "auto", cluster: str | None = None) -> None:
        self._folder = Path(name).expanduser() if Path(name).expanduser().is_dir() else None
        self.name = self._folder.resolve().name if self._folder else name
        self.address = str(self._folder.resolve()) if self._folder else name  # finds it from any folder
        self.device = device
        self.cluster = None if cluster is None else Cluster(cluster, device)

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
                f'The encoder "{self.name}" is not a folder, and could not be fetched from the Hugging Face Hub '
                f"({first_line(error)}). Check the name and the connection, or pass a model's folder."
            ) from error
        return Path(config).parent.name

    @cached_property
    def network(self) -> "Network":
        from topoi.models.network import Network

        return Network(*self.source, self.device)

    @property
    def source(self) -> tuple[str, str | None]:
        """The name or path, and the revision, as Hugging Face's loaders take them."""
        return (str(self._folder), None) if self._folder else (self.name, self.revision)

    @property
    def record(self) -> dict[str, str]:
        return {"name": self.name, "revision": self.revision}

    @property
    def recipe(self) -> str:
        """What a cached result depends on besides its input."""
        return f"{_RECIPE} {self.revision} {self.device} {'cluster' if self.cluster else 'local'}"

    def save(self, folder: Path) -> dict[str, str] | None:
        """For a saved model: a Hub encoder is pinned to its revision, and a local one is copied to `folder`."""
        if not self._folder:
            return self.record
        self.network.model.save(str(folder), create_model_card=False)
        return None

    @classmethod
    def load(cls, folder: Path, saved: dict[str, str] | None, device: str) -> "Encoder":
        if saved is None:
            encoder = cls(str(folder), device)
            _ = encoder.revision, encoder.network  # now, since the folder may be saved over later
            return encoder
        encoder = cls(saved["name"], device)
        encoder._folder, encoder.name, encoder.revision = None, saved["name"], saved["revision"]
        return encoder

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Shape (texts, width), each row of length 1."""
        values = self.cached("sentence", texts, self._sentences)
        return np.frombuffer(b"".join(values), dtype=np.float32).reshape(len(texts), -1)

    def cached(self, kind: str, texts: Sequence[str], compute: Compute, task: str = "Encoding") -> list[bytes]:
        """The bytes of the array that `compute` gives for each text, computed once for this `kind` and model."""
        cache = Cache(f"{kind} {self.recipe}")
        values = cache.get(texts)
        # By length, so that a chunk's texts fill batches of equal length.
        if missing := sorted(set(texts) - values.keys(), key=lambda text: (len(text), text)):
            chunks = list(_chunks(missing))
            with progress(f"{task} {len(missing):,} texts", len(missing)) as advance:
                for index, arrays in compute(chunks, advance):
                    fresh = {text: array.tobytes() for text, array in zip(chunks[index], arrays, strict=True)}
                    cache.put(fresh)
                    values |= fresh
        return [values[text] for text in texts]

    def _sentences(self, chunks: Sequence[Sequence[str]], advance: Advance) -> Iterator[tuple[int, Arrays]]:
        if self.cluster is None:
            yield from enumerate(self.network.sentences(chunk, advance) for chunk in chunks)
            return
        model = (*self.source, "cuda" if self.cluster.gpus else "cpu")
        for index, vectors in self.cluster.map(_encode_on_worker, model, chunks):
            advance(len(vectors))
            yield index, vectors


def _encode_on_worker(model: tuple[str, str | None, str], texts: Sequence[str]) -> Arrays:
    return _workers_network(*model).sentences(texts, lambda _: None)


@lru_cache(maxsize=1)
def _workers_network(name: str, revision: str | None, device: str) -> "Network":
    from topoi.models.network import Network

    return Network(name, revision, device)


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
