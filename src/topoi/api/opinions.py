"""`topoi.opinions`."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import polars as pl

from topoi.api.arguments import PathLike, check_seed, several
from topoi.api.opinion_inputs import Inputs, read_inputs
from topoi.api.outputs import Reported, input_files, noted, report_targets, saved
from topoi.concepts.codebooks.files import built_in_name, load_codebook
from topoi.concepts.codebooks.yamlfile import to_yaml
from topoi.jobs import folders
from topoi.jobs.opinions.design import Design
from topoi.jobs.opinions.model import KIND, VERSION, OpinionModel
from topoi.jobs.opinions.planning import plan
from topoi.jobs.opinions.program import NAME, write_program
from topoi.jobs.opinions.run import OpinionsResult, check_groups, comparisons, held_out_scores, run_opinions
from topoi.jobs.opinions.scoring import Score, score_model
from topoi.jobs.provenance import provenance
from topoi.jobs.results import plain
from topoi.logic.syntax.supplies import Supplies
from topoi.models.encoder import Encoder
from topoi.report.opinions import render_opinions, summarise_opinions
from topoi.runtime import defaults
from topoi.runtime.errors import TopoiError
from topoi.runtime.files import replacing_folder
from topoi.tables.read import Source
from topoi.tables.write import write_table


@dataclass(frozen=True, eq=False, repr=False)
class Opinions(Reported, OpinionsResult):
    """Each post's and entity's codes, with the report. Pass it as `model` to code other posts."""

    job: ClassVar[str] = "opinions"

    def _tables(self) -> Mapping[str, pl.DataFrame]:
        return {"rows": self.rows} | ({"entities": self.entities} if self.model.design.roles else {})

    def save(self, out: PathLike, format: str = "csv") -> tuple[Path, ...]:
        """Write the report and the tables into the folder `out`, and a model that was trained into `out`/model."""
        if self.model.rules is None or self.provenance["options"]["model"]:
            return super().save(out, format)
        folders.check_folder(folder := Path(out).expanduser() / "model", self.inputs)
        written = super().save(out, format)
        self.model.save(folder, {"scores": plain(self.scores)})
        return (*written, folder)

    def to_html(self) -> str:
        return render_opinions(self)

    def __repr__(self) -> str:
        return str(summarise_opinions(self))


@dataclass(frozen=True, repr=False)
class ProgramCopy:
    program: str
    written: tuple[Path, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"program": self.program}

    def __repr__(self) -> str:
        return f"Edit {self.written[0]}, and pass it with --program and the same options."


def opinions(
    data: Source,
    *,
    text: str | None = None,
    stance: PathLike | None = None,
    reason: PathLike | None = None,
    foundation: PathLike | None = None,
    frames: PathLike | None = None,
    entities: Source | None = None,
    aliases: Source | None = None,
    context: str | Sequence[str] | None = None,
    by: str | None = None,
    time: str | None = None,
    group: str | None = None,
    model: PathLike | Opinions | None = None,
    program: PathLike | None = None,
    write_program: PathLike | None = None,
    score: bool = True,
    encoder: PathLike = defaults.ENCODER,
    device: str = "auto",
    seed: int = defaults.SEED,
    out: PathLike | None = None,
    format: str = "csv",
) -> Any:
    """Find each post's stance, reason, frames, foundation and entities' roles. See `topoi opinions --help`."""
    asked = {"stance": stance, "reason": reason, "foundation": foundation, "frames": frames}
    files, seed = input_files(data, entities, aliases, program, model, *asked.values()), check_seed(seed)
    if out is not None:
        report_targets(out, Opinions.job, ["rows", "entities"], format, files)
        if model is None:
            folders.check_folder(Path(out).expanduser() / "model", files)
    if model is not None and (program or write_program or several(context) or encoder != defaults.ENCODER):
        raise TopoiError("A --model brings its own program, context and encoder. Drop those options, or --model.")
    ready, scores = (None, ()) if model is None else _loaded(model, seed, device)
    columns = {"text": text, "by": by, "time": time, "group": group}
    found = read_inputs(data, columns, asked, several(context), entities, aliases, ready.design if ready else None)
    compared, notes = comparisons(found.table, found.posts, found.names), found.notes

    if ready is not None:
        check_groups(ready.design, found.names["by_aspect"])
        ready = replace(ready, design=replace(ready.design, aliases={**ready.design.aliases, **found.aliases}))
        own = score_model(ready, found.posts.where(~ready.is_example(found.posts))) if score else []
        scores, basis = (tuple(own), "these labels") if own else (scores, "the model's held-out labels")
    else:
        name = Encoder(os.fspath(encoder)).address
        blank = Design({}, name, found.contexts, program is not None, spellings=found.spellings, aliases=found.aliases)
        design, more = plan(found.posts, found.wanted, found.codebooks, blank)
        check_groups(design, found.names["by_aspect"])
        notes, supplies = [*notes, *more], Supplies(seed=seed, encoder=Encoder(name, device))
        if write_program is not None:
            return _copy(OpinionModel(design, Path(NAME), supplies), found, Path(write_program).expanduser())
        ready = OpinionModel.start(design, Path(program).expanduser() if program else None, found.codebooks, supplies)
        if design.learns:
            scores, basis = (
                tuple(held_out_scores(ready, found.posts, compared["cluster"], device) if score else ()),
                "held-out labels",
            )
        else:
            scores, basis = tuple(score_model(ready, found.posts) if score else ()), "these labels"
        ready = ready.trained(found.posts, device)

    options = found.names | {"model": model is not None, "program": program and Path(program).name}
    origin = provenance(found.tables, ready.supplies.encoder, options, seed)
    origin["inputs"] |= ready.records
    result = run_opinions(ready, found.table, found.posts, compared, origin)
    result = replace(result, scores=scores, scored_on=basis, notes=(*notes, *result.notes))
    return saved(noted(Opinions(**vars(result), inputs=files)), out, format)


def _loaded(model: PathLike | Opinions, seed: int, device: str) -> tuple[OpinionModel, tuple[Score, ...]]:
    if isinstance(model, Opinions):
        return model.model, model.scores
    folder = Path(model).expanduser()
    folder = folder / "model" if (folder / "model" / "model.json").exists() else folder
    ready, stored = OpinionModel.load(folder, seed, device)
    with folders.loading(folder, KIND, VERSION):
        return ready, tuple(Score(**each) for each in stored["scores"])


def _copy(model: OpinionModel, found: Inputs, folder: Path) -> ProgramCopy:
    """With copies of its codebooks and its tables, so that `topoi check`, `learn` and `explain` run on it too."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TopoiError(f"{folder} exists, and may hold your edits. Choose another --write-program, or delete it.")
    aspects = dict(model.design.aspects)
    with replacing_folder(folder) as draft:
        for name, aspect in aspects.items():
            if aspect.codebook and built_in_name(aspect.codebook):
                aspects[name] = replace(aspect, codebook=f"{aspect.codebook}.yaml")
                (draft / f"{aspect.codebook}.yaml").write_text(
                    to_yaml(load_codebook(aspect.codebook)), encoding="utf-8"
                )
            elif aspect.codebook:
                shutil.copyfile(found.codebooks[name], draft / aspect.codebook)
        (draft / NAME).write_text(text := write_program(replace(model.design, aspects=aspects)), encoding="utf-8")
        for name, table in model.teaching(found.posts)[1].items():
            if f'"{name}"' in text:
                write_table(table.frame, draft / name)
    return ProgramCopy(text, (folder / NAME, *sorted(set(folder.iterdir()) - {folder / NAME})))
