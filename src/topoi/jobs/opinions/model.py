"""A model of opinions: its design, its program and what that learned. Training it, saving it and loading it."""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from topoi.jobs import folders
from topoi.jobs.opinions.design import Design
from topoi.jobs.opinions.mentions import anchors, lessons
from topoi.jobs.opinions.posts import Posts
from topoi.jobs.opinions.program import NAME, program_tables, write_program
from topoi.jobs.provenance import file_records
from topoi.jobs.results import plain
from topoi.jobs.rules.learn import LearnedRule, Plan, run_learning
from topoi.jobs.rules.model import Model
from topoi.logic.learn.training import Training
from topoi.logic.program import Program
from topoi.logic.syntax.files import ITSELF, load_program
from topoi.logic.syntax.supplies import Supplies
from topoi.models.encoder import Encoder
from topoi.tables.read import Table

KIND, VERSION = "opinions", 1


@dataclass(frozen=True, eq=False)
class OpinionModel:
    design: Design
    program: Path  # its file; or where `rules` has its own, only its name
    supplies: Supplies  # all but the tables
    rules: Model | None = None
    examples: NDArray[np.uint64] = field(default_factory=lambda: np.zeros(0, np.uint64))  # see `fingerprints`
    weights: tuple[LearnedRule, ...] = ()
    scratch: "TemporaryDirectory[str] | None" = None  # holds its files until it is saved

    @classmethod
    def start(
        cls, design: Design, edited: Path | None, codebooks: Mapping[str, str | Path], supplies: Supplies
    ) -> "OpinionModel":
        """Untrained, with the user's `edited` program or else the one for the design."""
        if edited:
            return cls(design, edited, supplies)
        folder = Path((scratch := TemporaryDirectory()).name)
        for name, aspect in design.aspects.items():
            if aspect.codebook and isinstance(source := codebooks.get(name), Path):
                shutil.copyfile(source, folder / aspect.codebook)
        (folder / NAME).write_text(write_program(design), encoding="utf-8")
        return cls(design, folder / NAME, supplies, scratch=scratch)

    @property
    def records(self) -> dict[str, dict[str, str]]:
        """For a result's provenance."""
        path = self.program if self.rules is None else self.rules.parts[ITSELF]
        found = file_records(
            {path: hashlib.sha256(path.read_bytes()).hexdigest()}, self.rules.folder if self.rules else None
        )
        return found | {"program": found["program"] | {"name": self.program.name}}

    def load_program(self, tables: Mapping[str, Table], purpose: str) -> Program:
        supplies = replace(self.supplies, facts=tables, purpose=purpose, offered=True)
        return load_program(self.program, supplies, self.rules.parts if self.rules else None)

    def is_example(self, posts: Posts) -> pl.Series:
        return pl.Series("is_example", np.isin(fingerprints(posts), self.examples))

    def teaching(self, posts: Posts) -> tuple[Posts, dict[str, Table]]:
        """The posts with a label to learn from, and their tables."""
        design = self.design
        aspects = [name for name in design.aspects if design.learned(name)]
        own = (
            posts.where(posts.labelled(aspects, design.learns_roles or design.learns_polarity))
            if design.learns
            else posts
        )
        own, mentions = lessons(own, design)
        return own, program_tables(own, mentions.with_columns(anchors(mentions)), design, True)

    def trained(self, posts: Posts, device: str) -> "OpinionModel":
        if not self.design.learns:
            return self
        own, tables = self.teaching(posts)
        plan = Plan("joint", "marginal", "post", 0, self.supplies.seed, Training(self.program.parent, device=device))
        result, scratch = run_learning(self.load_program(tables, "learn"), plan, {}), TemporaryDirectory()
        with result.draft.saving(folder := Path(scratch.name) / "rules"):
            pass
        rules, examples = Model.load(folder, {}, device), np.unique(fingerprints(own))
        return replace(self, rules=rules, examples=examples, weights=result.rules, scratch=scratch)

    def save(self, folder: Path, more: Mapping[str, Any]) -> None:
        assert self.rules is not None
        assert self.supplies.encoder is not None
        with folders.saving(folder, KIND, VERSION) as (draft, saved):
            saved |= {"design": plain(self.design), "encoder": self.supplies.encoder.save(draft / "encoder"), **more}
            shutil.copytree(self.rules.folder, draft / "rules")
            save_file({"examples": self.examples}, draft / "examples.safetensors")

    @classmethod
    def load(cls, folder: Path, seed: int, device: str) -> tuple["OpinionModel", dict[str, Any]]:
        """And all that its model.json has."""
        with folders.loading(folder, KIND, VERSION) as saved:
            rules, examples = Model.load(folder / "rules", {}, device), load_file(folder / "examples.safetensors")
            supplies = Supplies(seed=seed, encoder=Encoder.load(folder / "encoder", saved["encoder"], device))
            return cls(Design.load(saved["design"]), Path(NAME), supplies, rules, examples["examples"]), saved


def fingerprints(posts: Posts) -> NDArray[np.uint64]:
    """By which a model knows the texts that it learned from, without holding them."""
    return np.frombuffer(
        b"".join(hashlib.blake2b(key.encode(), digest_size=8).digest() for key in posts.frame["key"]), "<u8"
    )
