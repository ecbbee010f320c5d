"""Options that several functions take, checked and turned into the objects behind them."""

import os

from topoi.concepts.knowledge import load_knowledge
from topoi.concepts.retrieval import Retriever
from topoi.models.encoder import Encoder
from topoi.runtime.errors import TopoiError, require_range

PathLike = str | os.PathLike[str]


def make_retriever(knowledge: PathLike, encoder: PathLike, device: str, min_fit: float | None) -> Retriever:
    if min_fit is not None and not -1 <= min_fit <= 1:
        raise TopoiError(f"--min-fit is {min_fit}, but a cosine is between -1 and 1.")
    return Retriever(
        load_knowledge(knowledge), Encoder(os.fspath(encoder), device), None if min_fit is None else float(min_fit)
    )


def check_seed(seed: int) -> int:
    return require_range("--seed", seed, 0, 2**32 - 1)
