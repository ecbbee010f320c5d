"""A file's bytes, within the limit on size."""

import gzip
import zlib
from pathlib import Path

from topoi.runtime.errors import TopoiError

MAX_BYTES = 2**30  # once unpacked


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if its name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise TopoiError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    check_size(len(content), path.name)
    return content


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TopoiError(f"{name} is over {MAX_BYTES / 2**30:g} GiB once unpacked. Use a part of it.")
