"""Reads the atoms that a declaration's clause names, from a file, a frame or a codebook's codes."""

import os
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from topoi.logic.syntax.declarations import Column, Declaration, TableSource
from topoi.logic.syntax.facts import no_atoms, truth_values
from topoi.logic.syntax.kinds import misfit, tidy_cells, without_gaps
from topoi.logic.syntax.parsing import Files
from topoi.logic.syntax.supplies import Supplies
from topoi.runtime.errors import TopoiError, counted, listed
from topoi.tables import columns
from topoi.tables.read import Table, read_table


class Sources:
    def __init__(self, files: Files, supplies: Supplies) -> None:
        self._files, self._facts, self._supplies = files, supplies.facts, supplies
        self._tables: dict[str, Table] = {}
        self._assumed: dict[tuple[str, str], str] = {}  # by file and column, who took it for truth values unasked
        self.notes: list[str] = []

    def read(self, source: TableSource, declared: Declaration) -> pl.DataFrame:
        """A column for each parameter, and `value`. Read all `from` clauses before any `labels`."""
        names = [each.name for each in declared.parameters]
        wanted = source.columns or tuple(Column(each.name, each.at) for each in declared.parameters)
        if len(wanted) != len(names) or not names:
            source.at.fail(f"{counted(len(wanted), 'column')} named, but {len(names)} needed: {listed(names)}.")
        table = self._table(source, [each.name for each in wanted])
        own = [_find(table, each) for each in wanted]
        value, where = self._value_column(source, declared, table, own), f"{table.name}, row "
        rows = pl.int_range(1, table.frame.height + 1, eager=True)
        values = pl.lit(1.0) if value is None else truth_values(without_gaps(columns.cells(table, value)), rows, where)
        cells = [
            self._cells(table, found, each).alias(name) for name, found, each in zip(names, own, wanted, strict=True)
        ]
        frame = pl.DataFrame(cells).with_columns(value=values, **{"#": rows})
        for name in names:
            frame = frame.explode(name) if frame.schema[name] == pl.List else frame
            if frame.schema[name] == pl.Struct:
                scores = frame[name].struct
                frame = frame.with_columns(scores["concept"].alias(name), value=pl.col("value") * scores["score"])

        for each in declared.parameters:
            tidy, unfit = tidy_cells(frame[each.name], each)
            if len(strays := frame.filter(unfit)):
                if source.role != "labels" or not tidy.count():
                    raise TopoiError(f"{where}{strays['#'][0]}: {misfit(strays[each.name][0], each)}")
                others = listed(strays[each.name].unique(maintain_order=True), most=5)
                self.notes.append(f"{table.name}: {counted(len(strays), 'row')} labelled {others} not scored.")
            frame = frame.with_columns(tidy.alias(each.name))
        whole = frame.drop_nulls()
        if source.role == "from" and not declared.is_open and (lost := frame.height - whole.height):
            empty = [
                column for column, name in zip([*own, value], frame.columns, strict=False) if frame[name].null_count()
            ]
            self.notes.append(
                f"{table.name}: {counted(lost, 'row')} with nothing in {listed(empty)} left out of {declared.name}."
            )
        return whole.drop("#") if whole.height else no_atoms(names)

    def can_read(self, source: TableSource, declared: Declaration) -> bool:
        """Whether the table exists and has the columns."""
        wanted = source.columns or tuple(Column(each.name, each.at) for each in declared.parameters)
        try:
            table = self._table(source, [each.name for each in wanted])
            return all(_find(table, each) for each in (*wanted, source.value) if each)
        except TopoiError:
            return False

    def lists_true_atoms(self, source: TableSource, declared: Declaration) -> bool:
        """Whether a table that was read has nothing but the arguments."""
        return self._tables[source.file].frame.width == len(declared.parameters) and not declared.domains

    def _value_column(self, source: TableSource, declared: Declaration, table: Table, own: list[str]) -> str | None:
        value = _find(table, source.value) if source.value else columns.usual_column(table, ["value"])
        value = None if value in own and not source.value else value
        if source.role == "from" and value and not source.value:
            self._assumed[source.file, value] = declared.name
            if table.frame.width > len(own) + 1:
                self.notes.append(f'{table.name}: column "{value}" is taken as the truth values of {declared.name}.')
        if source.role == "labels" and (other := self._assumed.get((source.file, value or ""))):
            source.at.fail(
                f'{other} also reads "{value}", so the labels would leak. Rename it, and add "value NAME" here.'
            )
        if source.role == "labels" and not (value or declared.domains or self.lists_true_atoms(source, declared)):
            source.at.fail(
                f'which column says whether an atom is true? Add "value COL", from {listed(table.frame.columns)}.'
            )
        return value

    def _table(self, source: TableSource, wanted: Sequence[str]) -> Table:
        if source.file not in self._tables:
            origin = (
                self._facts[source.file] if source.file in self._facts else self._files.find(source.file, source.at)
            )
            table = self._tables[source.file] = (
                origin if isinstance(origin, Table) else read_table(origin, source.file, wanted)
            )
            self._files.hashes[Path(origin if isinstance(origin, str | os.PathLike) else source.file)] = table.sha256
        return self._tables[source.file]

    def _cells(self, table: Table, name: str, column: Column) -> pl.Series:
        """Texts, or lists of them, or lists of concepts with their scores."""
        cells = columns.cells(table, name)
        if column.codebook is None:
            return (
                cells.str.split(";").list.eval(pl.element().str.strip_chars().replace("", None))
                if column.split
                else cells
            )
        from topoi.concepts.codebooks.coder import Coder
        from topoi.concepts.codebooks.files import built_in_name, load_codebook
        from topoi.models.encoder import Encoder

        origin = built_in_name(column.codebook) or self._files.part(column.codebook, column.at)
        codebook, texts = load_codebook(origin), columns.texts(table, name).drop_nulls().unique(maintain_order=True)
        self._files.hashes[Path(origin)] = codebook.sha256
        coder = Coder(codebook, self._supplies.encoder or Encoder(), self._supplies.seed)
        found = self._supplies.coders.setdefault(codebook.sha256, coder).code(texts.to_list())
        codes = found.coding.by_row(len(texts))["concepts"]
        if column.scored:
            pairs = (
                pl.struct(concept=pl.lit(name), score=own)
                for name, own in zip(found.names, map(pl.Series, found.scores.T.clip(0, 1)), strict=True)
            )
            codes = pl.select(pl.concat_list(pairs)).to_series()
        coded = pl.DataFrame({"text": texts, "codes": codes})
        return cells.to_frame("text").join(coded, on="text", how="left", maintain_order="left")["codes"]


def _find(table: Table, column: Column) -> str:
    found = column.name if column.name in table.frame.columns else columns.usual_column(table, [column.name])
    if found is None:
        column.at.fail(
            f'{table.name} has no column "{column.name}". It has {listed(table.frame.columns, most=20)}. '
            'To use others, list them after the file: "FILE" (first, second).'
        )
    return found
