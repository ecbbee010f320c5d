"""What a reader needs to rerun a job. It has no clock time or full path, so equal runs give equal files."""

import hashlib
import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from topoi.models.encoder import Encoder
    from topoi.tables.read import Table

_PACKAGES = ("topoi", "numpy", "scipy", "polars", "torch", "transformers", "sentence-transformers")


def versions(*packages: str) -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in packages}


def file_records(files: Mapping[Path, str], model: Path | None) -> dict[str, dict[str, str]]:
    """For a rule program's files with their hashes, itself first, and for the folder of its model."""
    records = {
        f"file {number}" if number else "program": {"name": path.name, "sha256": sha256}
        for number, (path, sha256) in enumerate(files.items())
    }
    if model is None:
        return records
    digest = hashlib.sha256()
    for path in (*sorted(model.glob("*.safetensors")), *model.glob("model.json")):
        digest.update(path.read_bytes())
    return records | {"model": {"name": model.resolve().name, "sha256": digest.hexdigest()}}


def provenance(
    tables: Mapping[str, "Table"], encoder: "Encoder | None", options: dict[str, Any], seed: int, **sources: object
) -> dict[str, Any]:
    """`sources` are the records of any knowledge graph or codebook."""
    return {
        "versions": versions(*_PACKAGES),
        "options": options,
        "seed": seed,
        "encoder": encoder and encoder.record,
        "inputs": {role: {"name": table.name, "sha256": table.sha256} for role, table in tables.items()},
        **sources,
    }
