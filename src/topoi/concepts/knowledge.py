"""Knowledge graphs of everyday events: the built-in one, ATOMIC, or a user's own table."""

import hashlib
import os
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import polars as pl

from topoi.concepts import atomic
from topoi.runtime.errors import TopoiError, listed
from topoi.tables.columns import cells, find_column
from topoi.tables.content import read_bytes
from topoi.tables.read import Table, parse_table

STRUCTURES = ("religion", "economy", "family", "government", "education", "technology")
BUILT_IN = "builtin"
MAX_EVENTS = 200_000


@dataclass(frozen=True)
class Knowledge:
    name: str
    sha256: str
    triples: pl.DataFrame  # event, relation, tail
    events: pl.DataFrame  # event, and structure where the graph marks it: one of STRUCTURES or "none"

    @property
    def record(self) -> dict[str, object]:
        return {"name": self.name, "sha256": self.sha256, "events": self.events.height}

    @property
    def phrases(self) -> list[str]:
        """The events as a text would put them. Placeholders mean nothing to an encoder."""
        bare = pl.col("event").str.replace_all(r"(?i)\bperson ?[xyz]\b(?: ?'s\b)?|_{2,}", " ")
        bare = bare.str.replace_all(r"\s+", " ").str.strip_chars()
        return self.events.select(pl.when(bare != "").then(bare).otherwise("event")).to_series().to_list()

    def tails(self, relation: str = "xAttr") -> list[list[str]]:
        """For each event, what the graph says under `relation`. "xAttr" is how its subject is seen."""
        said = (
            self.triples.filter(pl.col("relation") == relation)
            .filter(pl.struct("event", pl.col("tail").str.to_lowercase()).is_first_distinct())
            .group_by("event")
            .agg("tail")
        )
        joined = self.events.join(said, on="event", how="left", maintain_order="left")
        return [tails or [] for tails in joined["tail"].to_list()]


def load_knowledge(source: str | os.PathLike[str] = BUILT_IN) -> Knowledge:
    """`source` is "builtin", "atomic" (downloaded once), or a file, archive or folder."""
    if source == BUILT_IN:
        content = (files("topoi.concepts") / "data" / "everyday.tsv").read_bytes()
        return _assemble("built-in everyday events", {"everyday.tsv": content})
    if source == "atomic":
        return _assemble("ATOMIC", atomic.members(atomic.download()))
    path = Path(source).expanduser()
    if not path.exists():
        raise TopoiError(f'--knowledge "{source}" is not "builtin", "atomic", or a path that exists.')
    parts = atomic.members(path) if atomic.is_collection(path) else {path.name: read_bytes(path)}
    return _assemble(path.resolve().name, parts)


def _assemble(name: str, parts: dict[str, bytes]) -> Knowledge:
    rows = pl.concat((_parse(content, part) for part, content in parts.items()), how="diagonal")
    rows = rows.with_columns(pl.all().str.strip_chars()).filter(pl.col("event") != "")
    # ATOMIC-2020 also has heads that are things, such as "bread". They stay in the triples alone.
    social = pl.col("relation").str.contains("^[xo][A-Z]") | pl.col("event").str.contains("PersonX")
    people = rows.filter(social)
    events = (people if people.height else rows).unique("event", keep="first", maintain_order=True)
    if not 0 < events.height <= MAX_EVENTS:
        raise TopoiError(f"{name} has {events.height:,} events, but 1 to {MAX_EVENTS:,} are needed.")
    triples = rows.filter(~pl.col("tail").str.to_lowercase().is_in(["", "none"]))
    digest = hashlib.sha256(b"".join(parts.values())).hexdigest()
    return Knowledge(name, digest, triples.select("event", "relation", "tail"), events.select("event", "structure"))


def _parse(content: bytes, name: str) -> pl.DataFrame:
    """Rows of event, relation, tail and structure."""
    triples = atomic.parse(content, name)
    if triples is not None:
        return triples.with_columns(structure=pl.lit(None, pl.String))

    table = Table(parse_table(content, name, ["event"]), name, "")
    present = {column.casefold() for column in table.frame.columns}

    def optional(column: str) -> pl.Series | pl.Expr:
        found = column in present
        return cells(table, find_column(table, column, "--knowledge")) if found else pl.lit(None, pl.String)

    rows = pl.DataFrame({"event": cells(table, find_column(table, "event", "--knowledge"))}).with_columns(
        relation=pl.lit("xAttr"), tail=optional("attributes"), structure=optional("structure")
    )
    rows = rows.with_columns(pl.col("structure").str.to_lowercase(), pl.col("tail").str.split(";"))
    if unknown := sorted(set(rows["structure"].drop_nulls()) - {*STRUCTURES, "none"}):
        raise TopoiError(f'{name}: structure {listed(unknown)} is not "none" or one of {listed(STRUCTURES)}.')
    return rows.explode("tail")
