"""Finds a codebook by name or path."""

import hashlib
import os
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from topoi.concepts.codebooks.codebook import Codebook
from topoi.concepts.codebooks.dictionaries import parse_dic, parse_sheet
from topoi.concepts.codebooks.yamlfile import parse_yaml
from topoi.concepts.knowledge import load_knowledge
from topoi.runtime.defaults import CODEBOOKS
from topoi.runtime.errors import TopoiError, listed
from topoi.tables.content import read_bytes
from topoi.tables.read import Table, decode, parse_table, table_format

MAX_BYTES = 20 * 2**20
YAML = (".yaml", ".yml")


def built_in_name(source: str | os.PathLike[str]) -> str | None:
    """
    >>> built_in_name("Moral_Foundations"), built_in_name("mine.yaml")
    ('moral-foundations', None)
    """
    name = "-".join(source.lower().replace("_", " ").split()) if isinstance(source, str) else None
    return name if name in CODEBOOKS else None


def load_codebook(source: str | os.PathLike[str]) -> Codebook:
    if not isinstance(source, str | os.PathLike):
        raise TopoiError(f"A codebook must be a name or a path, not a {type(source).__name__}. Save it as a file.")
    if name := built_in_name(source):
        codebook = _parse(
            (files("topoi.concepts") / "data" / "codebooks" / f"{name}.yaml").read_bytes(), f"{name}.yaml"
        )
        return _with_events(codebook) if name == "structures" else codebook
    path = Path(source).expanduser()
    if not path.is_file():
        raise TopoiError(f'"{source}" is not a file, nor one of the built-in codebooks: {listed(CODEBOOKS)}.')
    return _parse(read_bytes(path), path.name)


def _parse(content: bytes, name: str) -> Codebook:
    if len(content) > MAX_BYTES:
        raise TopoiError(f"{name} is over {MAX_BYTES // 2**20} MiB. Pass many examples as a table, with --examples.")
    kind, sha256 = table_format(name), hashlib.sha256(content).hexdigest()
    if kind in YAML:
        codebook = parse_yaml(decode(content, name), name)
    elif kind == ".dic":
        codebook = parse_dic(decode(content, name), name)
    elif kind in (".csv", ".tsv", ".txt", ".xlsx"):
        codebook = parse_sheet(Table(parse_table(content, name), name, sha256))
    else:
        raise TopoiError(f"{name}: a codebook's name should end in .yaml, .dic, .csv, .tsv or .xlsx.")
    return replace(codebook, sha256=sha256).checked(name)


def _with_events(codebook: Codebook) -> Codebook:
    """Each built-in event is marked with its structure, and so is an example of it."""
    knowledge = load_knowledge()
    marks = dict(zip(knowledge.phrases, knowledge.events["structure"], strict=True))

    def marked(structure: str) -> tuple[str, ...]:
        return tuple(phrase for phrase, mark in marks.items() if mark == structure)

    entries = tuple(replace(entry, examples=entry.examples + marked(entry.name)) for entry in codebook.entries)
    return replace(codebook, entries=entries, uncoded=codebook.uncoded + marked("none"))
