"""What a reader needs to rerun a job. It has no clock time or full path, so equal runs give equal files."""

import platform
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from topoi.concepts.knowledge import Knowledge
from topoi.models.encoder import Encoder
from topoi.tables.read import Table

_PACKAGES = ("topoi", "numpy", "scipy", "polars", "torch", "transformers", "sentence-transformers")


def provenance(
    tables: Mapping[str, Table], encoder: Encoder, knowledge: Knowledge | None, options: dict[str, Any], seed: int
) -> dict[str, Any]:
    return {
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES},
        "options": options,
        "seed": seed,
        "encoder": {"name": encoder.name, "revision": encoder.revision},
        "inputs": {role: {"name": table.name, "sha256": table.sha256} for role, table in tables.items()},
        "knowledge": knowledge
        and {"name": knowledge.name, "sha256": knowledge.sha256, "events": knowledge.events.height},
    }
