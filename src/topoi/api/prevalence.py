"""`topoi.prevalence`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import polars as pl

from topoi.api.arguments import PathLike, check_seed
from topoi.api.outputs import Reported, input_files, noted, report_targets, saved
from topoi.jobs.prevalence.run import PrevalenceResult, run_prevalence
from topoi.jobs.provenance import provenance
from topoi.report.prevalence import differences_table, render_prevalence, shares_table, summarise_prevalence
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError, listed, require_range
from topoi.tables import columns
from topoi.tables.read import MAX_ROWS, Source, read_table


@dataclass(frozen=True, eq=False, repr=False)
class Prevalences(Reported, PrevalenceResult):
    """Shares and their differences. It prints as a summary, and shows its report in a notebook."""

    job: ClassVar[str] = "prevalence"

    @property
    def table(self) -> pl.DataFrame:
        return shares_table(self.shares)

    def _tables(self) -> Mapping[str, pl.DataFrame]:
        tables = {"shares": self.table, "differences": differences_table(self.differences)}
        return tables | ({} if self.sample is None else {"sample": self.sample})

    def save(self, out: PathLike, format: str = "csv") -> tuple[Path, ...]:
        if self.sample is not None and (path := Path(out).expanduser() / f"sample.{format}").exists():
            raise TopoiError(f"{path} exists, and may hold your labels. Choose another --out, or move it.")
        return super().save(out, format)

    def to_html(self) -> str:
        return render_prevalence(self)

    def __repr__(self) -> str:
        return str(summarise_prevalence(self))


def prevalence(
    data: Source,
    *,
    prediction: str | None = None,
    label: str | None = None,
    gold: Source | Sequence[Source] | None = None,
    by: str | None = None,
    group: str | None = None,
    multilabel: bool = False,
    sample: int = 0,
    precision: float = defaults.PRECISION,
    seed: int = defaults.SEED,
    out: PathLike | None = None,
    format: str = "csv",
) -> Prevalences:
    """Estimate each concept's share, by group, from any predictions and a random sample of gold labels."""
    seed, sample = check_seed(seed), require_range("--sample", sample, 0, MAX_ROWS)
    if not 0.001 <= precision < 0.5:
        raise TopoiError(f"--precision is {precision}, but must be a share, such as 0.03 for plus or minus 3 points.")
    filled = list(gold) if isinstance(gold, list | tuple) else [] if gold is None else [gold]
    inputs = input_files(data, *filled)
    if out is not None:
        report_targets(out, Prevalences.job, ["shares", "differences"], format, inputs)
    table = read_table(data, wanted=columns.named(prediction, label, by, group))
    samples = [read_table(each, "gold", ["row", "gold"]) for each in filled]
    names: dict[str, str | None] = {
        "prediction": columns.prediction_column(table, prediction),
        "label": columns.usual_column(table, ["gold"])
        if label is None
        else columns.find_column(table, label, "--label"),
        "by": None if by is None else columns.find_column(table, by, "--by"),
    }
    names["group"] = columns.group_column(table, group, names.values())
    if len(set(used := list(filter(None, names.values())))) < len(used):
        raise TopoiError(f"--prediction, --label, --by and --group must differ, not be {listed(used)}.")
    options = {**names, "multilabel": multilabel, "sample": sample, "precision": precision}
    tables = {"data": table} | {f"gold {number}": each for number, each in enumerate(samples, 1)}
    result = run_prevalence(table, samples, options, provenance(tables, None, options, seed))
    return saved(noted(Prevalences(**vars(result), inputs=inputs)), out, format)
