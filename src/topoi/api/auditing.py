"""`topoi.audit` and `topoi.demo`."""

import html
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from topoi.api.options import PathLike, check_seed, make_retriever, make_tuner, several
from topoi.jobs.audit.result import AuditResult
from topoi.jobs.audit.run import run_audit
from topoi.jobs.audit.tuning import add_retraining
from topoi.jobs.demo import CREDIT, state_of_the_union
from topoi.jobs.judging import check_unanswered, cluster_sheet
from topoi.models.encoder import Encoder
from topoi.models.finetune.plan import Settings
from topoi.report.audit import render_audit
from topoi.report.summary import summarise
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError, require_choice, require_range
from topoi.runtime.files import check_targets, replacing
from topoi.runtime.progress import note
from topoi.tables.dataset import load_dataset
from topoi.tables.read import Source, paths_among
from topoi.tables.write import FORMATS, write_table

Labels = str | float | Iterable[str | float]


@dataclass(frozen=True, eq=False, repr=False)
class Audit(AuditResult):
    """An audit's result. It prints as a summary, and shows its report in a notebook."""

    sheet: pl.DataFrame | None = None  # clusters to judge, if `sample` was given
    inputs: tuple[Path, ...] = ()
    written: tuple[Path, ...] = ()

    def to_html(self) -> str:
        return render_audit(self)

    def save(self, out: PathLike, format: str = "csv") -> tuple[Path, ...]:
        """Write the report, audit.json and the tables into the folder `out`. Returns their paths, in that order."""
        targets = _targets(out, format, self.sheet is not None, self.inputs)
        with replacing(*targets) as (report, summary, *tables):
            report.write_text(self.to_html(), encoding="utf-8")
            summary.write_text(json.dumps(self.to_dict(), indent=1, allow_nan=False) + "\n", encoding="utf-8")
            frames = [self.rows, self.cleaned, *([] if self.sheet is None else [self.sheet])]
            for frame, path in zip(frames, tables, strict=True):
                write_table(frame, path)
        return tuple(targets)

    def __repr__(self) -> str:
        return str(summarise(self))

    def _repr_html_(self) -> str:
        page = html.escape(self.to_html())
        return f'<iframe sandbox="allow-scripts" style="width:100%;height:48rem;border:0" srcdoc="{page}"></iframe>'


def audit(
    data: Source,
    *,
    text: str | None = None,
    label: str | None = None,
    valid: Source | None = None,
    test: Source | None = None,
    group: str | None = None,
    duplicates: str = "majority",
    positive: Labels = (),
    negative: Labels = (),
    knowledge: PathLike = defaults.KNOWLEDGE,
    clusters: int = defaults.CLUSTERS,
    min_fit: float | None = None,
    sample: int = 0,
    encoder: PathLike = defaults.ENCODER,
    protocol: str = "fast",
    confirm: int = 0,
    finetune_encoder: PathLike | None = None,
    learning_rate: float = defaults.LEARNING_RATES[0],
    epochs: int = defaults.EPOCHS,
    batch_size: int = defaults.BATCH_SIZE,
    accumulate: int = 1,
    seeds: int = defaults.SEEDS,
    device: str = "auto",
    cluster: str | None = None,
    seed: int = defaults.SEED,
    out: PathLike | None = None,
    format: str = "csv",
) -> Audit:
    """Find the events that go with a label, those that a model leans on, and the rows that look mislabelled.

    `data`, `valid` and `test` are paths, or pandas, polars or Arrow frames. The options are those of
    `topoi audit --help`. Files are written only if `out` names a folder. A mistake raises `TopoiError`.
    """
    seed = check_seed(seed)
    clusters = require_range("--clusters", clusters, 1, 500)
    sample = require_range("--sample", sample, 0, 500)
    require_choice("--protocol", protocol, ("fast", "paper"))
    confirm, seeds = require_range("--confirm", confirm, 0, 500), require_range("--seeds", seeds, 1, 100)
    tuner = make_tuner(
        Encoder(str(finetune_encoder or encoder), device, cluster), [learning_rate], [epochs], batch_size, accumulate
    )
    retraining = protocol == "paper" or confirm > 0
    if not retraining and (finetune_encoder or tuner.grid != [asdict(Settings())] or seeds != defaults.SEEDS):
        raise TopoiError("The fine-tuning options apply only with --confirm or --protocol paper.")
    inputs = tuple(path.resolve() for path in paths_among(data, valid, test, knowledge))
    if out is not None:
        _targets(out, format, sample > 0, inputs)
    dataset = load_dataset(data, valid, test, text=text, label=label, group=group, duplicates=duplicates)
    if retraining:
        tuner.check()
    retriever = make_retriever(knowledge, encoder, device, min_fit, cluster)
    found = run_audit(
        dataset,
        retriever,
        clusters=clusters,
        duplicates=duplicates,
        positive=several(positive),
        negative=several(negative),
        seed=seed,
    )
    if retraining:
        found = add_retraining(found, dataset, retriever, tuner, protocol == "paper", confirm, seeds)
    sheet = cluster_sheet(found, sample, np.random.default_rng(seed)) if sample else None
    result = Audit(**vars(found), sheet=sheet, inputs=inputs)
    for message in result.notes:
        note(message)
    return result if out is None else replace(result, written=result.save(out, format))


def demo(
    *,
    encoder: PathLike = defaults.ENCODER,
    device: str = "auto",
    seed: int = defaults.SEED,
    out: PathLike | None = None,
) -> Audit:
    """Audit 3,000 sentences of State of the Union addresses, labelled by era and grouped by president."""
    seed = check_seed(seed)
    sentences = state_of_the_union(np.random.default_rng(seed))
    result = audit(sentences, label="era", group="president", encoder=encoder, device=device, seed=seed)
    source = result.provenance["inputs"]["train"] | {"name": "State of the Union addresses", "credit": CREDIT}
    result = replace(result, provenance=result.provenance | {"inputs": {"train": source}})
    return result if out is None else replace(result, written=result.save(out))


def _targets(out: PathLike, format: str, sheet: bool, inputs: Iterable[Path]) -> list[Path]:
    require_choice("--format", format, FORMATS)
    names = [
        "report.html",
        "audit.json",
        f"rows.{format}",
        f"cleaned.{format}",
        *[f"sample.{format}"] * sheet,
    ]
    targets = [Path(out).expanduser() / name for name in names]
    check_targets(targets, inputs)
    if sheet:
        check_unanswered(targets[-1])
    return targets
