"""What every result of `topoi.learn` can do, and how a call's networks are trained."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from topoi.api.arguments import PathLike
from topoi.api.calls import Call
from topoi.api.outputs import Reported
from topoi.jobs.folders import check_folder
from topoi.jobs.results import UNLISTED
from topoi.logic.learn.training import Training
from topoi.runtime.checkpoints import checkpoints
from topoi.runtime.errors import require_choice
from topoi.tables.write import FORMATS, write_table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Taught(Reported):
    """A learned model with its report. `infer`, `explain` and `neighbours` take it as they take its folder."""

    job: ClassVar[str] = "learning"
    callables: Mapping[str, Any] = field(default_factory=dict, metadata=UNLISTED)

    @property
    def networks(self) -> Mapping[str, Any]:
        """Trained copies of those from Python."""
        potentials = vars(self)["draft"].potentials
        return {} if potentials is None else potentials.custom

    def _texts(self) -> dict[str, str]:
        return {
            "report.html": self.to_html(),
            "learning.json": json.dumps(self.to_dict(), indent=1, allow_nan=False) + "\n",
        }

    def _tables(self) -> Mapping[str, Any]:
        return {}

    def save(self, out: PathLike, format: str = "csv") -> tuple[Path, ...]:
        """Write the model into the folder `out`, with its report. Returns the paths of the main files."""
        require_choice("--format", format, FORMATS)
        check_folder(folder := Path(out).expanduser(), self.inputs)
        texts, tables = self._texts(), {f"{name}.{format}": each for name, each in self._tables().items()}
        with vars(self)["draft"].saving(folder) as draft:
            for name, text in texts.items():
                (draft / name).write_text(text, encoding="utf-8")
            for name, table in tables.items():
                write_table(table, draft / name)
        return tuple(folder / name for name in (*texts, *tables, "model.json"))


@contextmanager
def training(call: Call, inputs: Sequence[Path], origin: object) -> Iterator[Training]:
    """Checks the output before the long work, and keeps checkpoints until that has ended well."""
    require_choice("--format", call.format, FORMATS)
    if call.out is not None:
        check_folder(call.out, inputs)
    with checkpoints(
        call.out, [origin, {name: _fingerprint(each) for name, each in call.networks.items()}], call.resume
    ) as folder:
        yield Training(
            call.program.parent, call.networks, call.device, call.epochs, call.learning_rate, folder, call.batch_size
        )


def _fingerprint(network: Any) -> str:
    """Of a module's layers and starting weights."""
    digest = hashlib.sha256(repr(network).encode())
    for each in network.state_dict().values() if hasattr(network, "state_dict") else ():
        digest.update(each.detach().cpu().double().numpy().tobytes())
    return digest.hexdigest()
