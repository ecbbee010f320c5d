"""`topoi.themes`."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from topoi.api.arguments import PathLike, check_seed
from topoi.api.outputs import Reported, input_files, noted, report_targets, saved
from topoi.concepts.codebooks.files import load_codebook
from topoi.concepts.codebooks.yamlfile import to_yaml
from topoi.jobs.provenance import provenance
from topoi.jobs.themes.run import ThemesResult, run_themes
from topoi.jobs.themes.space import Space
from topoi.models.encoder import Encoder
from topoi.report.themes import render_themes, summarise_themes
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError, require_range
from topoi.runtime.files import check_targets, replacing
from topoi.tables import columns
from topoi.tables.read import Source, read_table


@dataclass(frozen=True, eq=False, repr=False)
class Themes(Reported, ThemesResult):
    """Themes and each row's. It prints as a summary, and shows its report in a notebook."""

    job: ClassVar[str] = "themes"

    def save(self, out: PathLike, format: str = "csv") -> tuple[Path, ...]:
        """Write the report, the rows and codebook.yaml into the folder `out`. An edited codebook is not replaced."""
        check_targets([path := Path(out).expanduser() / "codebook.yaml"], self.inputs)
        text = to_yaml(self.codebook)
        if path.exists() and path.read_bytes() != text.encode() and not _as_written(path):
            raise TopoiError(f"{path} may hold your edits. Choose another --out, or delete it.")
        with replacing(path) as (draft,):
            draft.write_bytes(text.encode())
            return (*super().save(out, format), path)

    def _record(self) -> dict[str, object]:
        return self.to_dict() | {"codebook_sha256": hashlib.sha256(to_yaml(self.codebook).encode()).hexdigest()}

    def to_html(self) -> str:
        return render_themes(self)

    def __repr__(self) -> str:
        return str(summarise_themes(self))


def _as_written(codebook: Path) -> bool:
    record = codebook.with_name("themes.json")
    return record.is_file() and hashlib.sha256(codebook.read_bytes()).hexdigest().encode() in record.read_bytes()


def themes(
    data: Source,
    *,
    text: str | None = None,
    codebook: PathLike | None = None,
    count: int | None = None,
    encoder: PathLike = defaults.ENCODER,
    device: str = "auto",
    cluster: str | None = None,
    seed: int = defaults.SEED,
    out: PathLike | None = None,
    format: str = "csv",
) -> Themes:
    """Propose themes for the posts that a codebook, if there is one, does not cover. See `topoi themes --help`."""
    seed, inputs = check_seed(seed), input_files(data, codebook)
    count = None if count is None else require_range("--count", count, 1, 200)
    if out is not None:
        report_targets(out, Themes.job, ["rows"], format, inputs)
    start, table = None if codebook is None else load_codebook(codebook), read_table(data, wanted=columns.named(text))
    texts = columns.texts(table, column := columns.text_column(table, text))
    space = Space(texts, Encoder(str(encoder), device, cluster), seed, background=start.background if start else ())
    origin = provenance(
        {"data": table}, space.encoder, {"text": column, "count": count}, seed, codebook=start and start.record
    )
    return saved(
        noted(Themes(**vars(run_themes(table, texts, space, start, count, origin)), inputs=inputs)), out, format
    )
