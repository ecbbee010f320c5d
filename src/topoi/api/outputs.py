"""Writing results: one table, or a folder with a report. Tables' code is loaded only once one is written."""

import html
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from topoi.api.arguments import PathLike
from topoi.jobs.results import UNLISTED, Result
from topoi.runtime.errors import require_choice
from topoi.runtime.files import check_targets, replacing
from topoi.runtime.progress import note

if TYPE_CHECKING:
    import polars as pl


def input_files(*sources: Any) -> tuple[Path, ...]:
    """The files among these arguments, and in those that are folders."""
    from topoi.tables.read import paths_among

    paths = [path.resolve() for path in paths_among(*sources)]
    return tuple(file for path in paths for file in (path.rglob("*") if path.is_dir() else [path]))


def table_target(out: PathLike | None, *inputs: Any) -> tuple[Path, ...]:
    """No path, or the one that `out` names, checked before the long work."""
    from topoi.tables.write import check_format

    if out is None:
        return ()
    target = Path(out).expanduser()
    check_format(target)
    check_targets([target], input_files(*inputs))
    return (target,)


def write_rows(rows: "pl.DataFrame", targets: Sequence[Path]) -> None:
    from topoi.tables.write import write_table

    with replacing(*targets) as drafts:
        for draft in drafts:
            write_table(rows, draft)


def report_targets(out: PathLike, job: str, tables: Iterable[str], format: str, inputs: Iterable[Path]) -> list[Path]:
    from topoi.tables.write import FORMATS

    require_choice("--format", format, FORMATS)
    names = ["report.html", f"{job}.json", *(f"{table}.{format}" for table in tables)]
    targets = [Path(out).expanduser() / name for name in names]
    check_targets(targets, inputs)
    return targets


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Reported(Result):
    """A result with a report, which a notebook shows."""

    job: ClassVar[str]  # names the JSON file
    inputs: tuple[Path, ...] = field(default=(), metadata=UNLISTED)
    written: tuple[Path, ...] = field(default=(), metadata=UNLISTED)

    def to_html(self) -> str:
        raise NotImplementedError

    def _record(self) -> dict[str, Any]:
        """What the JSON file holds."""
        return self.to_dict()

    def _tables(self) -> Mapping[str, "pl.DataFrame"]:
        return {"rows": vars(self)["rows"]}

    def save(self, out: PathLike, format: str = "csv") -> tuple[Path, ...]:
        """Write the report, the JSON file and the tables into the folder `out`. Returns their paths, in that order."""
        from topoi.tables.write import write_table

        tables = self._tables()
        targets = report_targets(out, self.job, tables, format, self.inputs)
        with replacing(*targets) as (report, summary, *drafts):
            report.write_text(self.to_html(), encoding="utf-8")
            summary.write_text(json.dumps(self._record(), indent=1, allow_nan=False) + "\n", encoding="utf-8")
            for frame, draft in zip(tables.values(), drafts, strict=True):
                write_table(frame, draft)
        return tuple(targets)

    def _repr_html_(self) -> str:
        page = html.escape(self.to_html())
        return f'<iframe sandbox="allow-scripts" style="width:100%;height:48rem;border:0" srcdoc="{page}"></iframe>'


_Found = TypeVar("_Found")
_Report = TypeVar("_Report", bound=Reported)


def noted(result: _Found) -> _Found:
    """The result, after showing its notes."""
    for message in vars(result)["notes"]:
        note(message)
    return result


def saved(result: _Report, out: PathLike | None, format: str = "csv") -> _Report:
    """The result, written into the folder `out` if there is one."""
    return result if out is None else replace(result, written=result.save(out, format))
