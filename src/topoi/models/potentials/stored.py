"""A program's networks in a model's folder: JSON and safetensors, and never code."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from topoi.models.encoder import Encoder
from topoi.models.potentials.heads import ENTITIES, Head, Input
from topoi.models.ridge import Array
from topoi.runtime.errors import TopoiError, first_line

if TYPE_CHECKING:
    from topoi.models.potentials.module import Potentials


def save_potentials(model: "Potentials", folder: Path) -> dict[str, Any]:
    import safetensors.torch

    reading, state = model.reading, {name: each.contiguous() for name, each in model.state().items() if _is_own(name)}
    safetensors.torch.save_file(state, folder / "networks.safetensors")
    save_file(
        {name: np.ascontiguousarray(each) for name, each in reading.vocabulary.arrays.items()},
        folder / "vocabulary.safetensors",
    )
    (folder / "entities.json").write_text(json.dumps(reading.entities.rows()), encoding="utf-8")
    sources = [each.save(folder / f"encoder-{place}") for place, each in enumerate(model.sources)]
    return {"heads": [asdict(each) for each in reading.heads], "sources": sources}


def saved_heads(saved: Mapping[str, Any]) -> list[Head]:
    return [
        Head(
            head["net"],
            tuple(Input(**each | {"kinds": tuple(each["kinds"])}) for each in head["inputs"]),
            head["kind"],
            tuple(head["outputs"]),
        )
        for head in saved["heads"]
    ]


def load_potentials(
    folder: Path,
    saved: Mapping[str, Any],
    inputs: Sequence[pl.DataFrame | None],
    modules: Mapping[str, Any],
    device: str,
    tensors: Any = None,
) -> "Potentials":
    """For new `inputs`, one for each head that is in use."""
    import safetensors.torch
    import torch

    from topoi.models.potentials.module import Potentials
    from topoi.models.potentials.reading import Reading, Vocabulary
    from topoi.models.potentials.space import place_unknown

    heads, known = saved_heads(saved), _entities(folder)
    empty = [
        pl.DataFrame(schema={str(at): pl.String for at in range(sum(len(each.kinds) for each in head.inputs))})
        for head in heads
    ]
    frames = [blank if frame is None else frame for frame, blank in zip(inputs, empty, strict=True)]
    reading = Reading(heads, frames, Vocabulary(known, load_file(folder / "vocabulary.safetensors")))
    encoders = {
        source: Encoder(str(own / "encoder"), device) if source[1] else Encoder.load(own, record["encoder"], device)
        for place, (source, record) in enumerate(zip(reading.texts, saved["sources"], strict=True))
        for own in [folder / f"encoder-{place}"]
    }
    model, state = (
        Potentials(reading, encoders, modules, 0, 0, tensors),
        safetensors.torch.load_file(folder / "networks.safetensors"),
    )
    state["entities"] = torch.cat([state["entities"], 0 * model.entities.detach()[len(state["entities"]) :]])
    try:
        model.load_state_dict({name: each for name, each in model.state_dict().items() if not _is_own(name)} | state)
    except RuntimeError as error:
        raise TopoiError(
            f"The saved weights do not fit the networks ({first_line(ValueError(str(error).partition(chr(10))[2]))}). "
            "A network from Python must be built as it was for learning."
        ) from error
    place_unknown(model, known.height)
    return model


def saved_space(folder: Path) -> tuple[pl.DataFrame, Array]:
    """The entities' kinds and names, and their vectors: none if the model has no space."""
    with safe_open(folder / "networks.safetensors", "np") as file:
        return _entities(folder), file.get_tensor("entities")


def _entities(folder: Path) -> pl.DataFrame:
    return pl.DataFrame(json.loads((folder / "entities.json").read_bytes()), ENTITIES, orient="row")


def _is_own(name: str) -> bool:
    """The rules' weights are saved in words, and a fine-tuned encoder in a folder of its own."""
    return name != "scalars" and not (name.startswith("readers.") and ".model." in name)
