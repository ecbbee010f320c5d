"""Where things are cached, and writes that never leave half a file or replace an input."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from topoi.runtime.errors import TopoiError


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("TOPOI_CACHE") or platformdirs.user_cache_dir("topoi")).expanduser() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TopoiError(
            f"{folder}: the cache cannot be made ({error.strerror}). Set TOPOI_CACHE to another folder."
        ) from error
    return folder


def check_targets(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse outputs that would replace an input or cannot be files. Call it before the long work."""
    sources = [path for path in inputs if path.exists()]
    for target in targets:
        if target.exists() and any(target.samefile(source) for source in sources):
            raise TopoiError(f"{target} is an input and would be overwritten. Choose another --out.")
        if target.is_dir():
            raise TopoiError(f"{target} is a folder, but a file is to be written there. Choose another --out.")
        if blocker := next((parent for parent in target.parents if parent.is_file()), None):
            raise TopoiError(f"{blocker} is a file, but a folder is needed there. Choose another --out.")


@contextmanager
def replacing(*targets: Path) -> Iterator[list[Path]]:
    """Yield a draft path beside each target. The drafts take their places only once all are written."""
    drafts = [target.with_name(f".{secrets.token_hex(4)}.{target.name}") for target in targets]
    try:
        for target in targets:
            target.parent.mkdir(parents=True, exist_ok=True)
        yield drafts
        for draft, target in zip(drafts, targets, strict=True):
            draft.replace(target)
    except OSError as error:
        raise TopoiError(f"Cannot write in {targets[0].parent}: {error.strerror or error}.") from error
    finally:
        for draft in filter(Path.exists, drafts):
            draft.unlink()


@contextmanager
def replacing_folder(target: Path) -> Iterator[Path]:
    """Yield an empty draft folder, which takes the place of `target` and all in it once it is written."""
    target = target.resolve()
    draft, old = (target.with_name(f".{secrets.token_hex(4)}.{target.name}") for _ in range(2))
    try:
        draft.mkdir(parents=True)
        yield draft
        if target.exists():
            target.rename(old)
        draft.rename(target)
        shutil.rmtree(old, ignore_errors=True)
    except OSError as error:
        raise TopoiError(f"Cannot write {target}: {error.strerror or error}.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
