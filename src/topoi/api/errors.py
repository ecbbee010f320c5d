"""`topoi.errors`."""

from dataclasses import dataclass
from typing import ClassVar

from topoi.api.arguments import PathLike, check_seed
from topoi.api.options import make_retriever
from topoi.api.outputs import Reported, input_files, noted, report_targets, saved
from topoi.jobs.by import By, ByColumn, ByEvents, resolve_by
from topoi.jobs.errors import ErrorsResult, analyse_errors
from topoi.jobs.provenance import provenance
from topoi.models.encoder import Encoder
from topoi.report.errors import render_errors, summarise_errors
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError, listed
from topoi.tables import columns
from topoi.tables.read import Source, Table, read_table


@dataclass(frozen=True, eq=False, repr=False)
class Errors(Reported, ErrorsResult):
    """An error analysis. It prints as a summary, and shows its report in a notebook."""

    job: ClassVar[str] = "errors"

    def to_html(self) -> str:
        return render_errors(self)

    def __repr__(self) -> str:
        return str(summarise_errors(self))


def errors(
    data: Source,
    *,
    by: PathLike | None = None,
    text: str | None = None,
    label: str | None = None,
    prediction: str | None = None,
    multilabel: bool = False,
    group: str | None = None,
    encoder: PathLike = defaults.ENCODER,
    device: str = "auto",
    seed: int = defaults.SEED,
    out: PathLike | None = None,
    format: str = "csv",
) -> Errors:
    """Break a column of predictions' errors down by a column, a codebook, or everyday events."""
    seed, inputs = check_seed(seed), input_files(data, by)
    if out is not None:
        report_targets(out, Errors.job, ["rows"], format, inputs)
    table = read_table(data, wanted=columns.named(text, label, prediction, group))
    retriever = make_retriever(defaults.KNOWLEDGE, encoder, device, None)
    source = ByEvents(retriever, defaults.CLUSTERS) if by is None else resolve_by(by, [table], retriever.encoder, seed)
    names = _columns(table, source, text, label, prediction, group)
    used: Encoder | None = None if isinstance(source, ByColumn) else retriever.encoder
    origin = provenance({"data": table}, used, {**names, "multilabel": multilabel}, seed, by=source.record)
    result = Errors(**vars(analyse_errors(table, names, multilabel, source, origin)), inputs=inputs)
    return saved(noted(result), out, format)


def _columns(
    table: Table, by: By, text: str | None, label: str | None, prediction: str | None, group: str | None
) -> dict[str, str]:
    names = {"prediction": columns.prediction_column(table, prediction)}
    if group is not None:
        names["group"] = columns.find_column(table, group, "--group")
    if text is not None or not isinstance(by, ByColumn):
        names["text"] = columns.text_column(table, text)
    elif found := columns.usual_column(table, sorted(columns.TEXT_NAMES - {by.name.casefold()})):
        names["text"] = found  # a breakdown by a column needs no texts, but shows them
    aside = by.name if isinstance(by, ByColumn) and by.name.casefold() not in columns.LABEL_NAMES else None
    names["label"] = columns.label_column(table, label, {*names.values(), aside})
    if len(set(names.values())) < len(names):
        raise TopoiError(f"--text, --label, --prediction and --group must differ, not be {listed(names.values())}.")
    return names
