"""A folder for a long run's progress, beside its output. It is gone once the run has ended well."""

import glob
import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topoi.runtime.errors import TopoiError
from topoi.runtime.progress import note


@contextmanager
def checkpoints(out: Path | None, run: object, resume: bool) -> Iterator[Path | None]:
    """`run` is all that the work depends on, as JSON can hold it. The folder is made by the first write into it."""
    if out is None:
        if resume:
            raise TopoiError("--resume needs the --out of the run that stopped.")
        yield None
        return
    digest = hashlib.sha256(json.dumps(run, sort_keys=True).encode()).hexdigest()[:12]
    folder = (out := out.resolve()).with_name(f"{out.name}.checkpoint-{digest}")
    if not resume:
        shutil.rmtree(folder, ignore_errors=True)
    elif not folder.is_dir():
        note("There is no checkpoint for this program, data and options, so learning starts afresh.")
    yield folder
    for each in out.parent.glob(f"{glob.escape(out.name)}.checkpoint-{'[0-9a-f]' * 12}"):  # also those of runs given up
        shutil.rmtree(each, ignore_errors=True)
