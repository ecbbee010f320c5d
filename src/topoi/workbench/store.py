"""The project's one file: SQLite, with the table, the settings and the edits."""

import io
import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from topoi.runtime.errors import TopoiError, first_line
from topoi.runtime.files import replacing
from topoi.workbench.edits import EDIT, Edit

FORMAT_VERSION, _APPLICATION = 1, 0x546F706F  # "Topo"


class ConflictError(TopoiError):
    """Another tab, or another workbench, edited the project first."""


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._transaction() as database:
            application, version = (
                database.execute(f"PRAGMA {each}").fetchone()[0] for each in ("application_id", "user_version")
            )
            if application != _APPLICATION:
                raise TopoiError(f"{path} is not a workbench project. Choose another --project.")
            if version > FORMAT_VERSION:
                raise TopoiError(f"{path} was saved by a newer Topoi (format {version}). Upgrade to open it.")
            self.settings: dict[str, Any] = json.loads(self.get("settings") or b"")

    @classmethod
    def create(cls, path: Path, frame: pl.DataFrame, settings: Mapping[str, Any], log: Sequence[Edit]) -> "Store":
        frame.write_parquet(table := io.BytesIO())
        with replacing(path) as (draft,), closing(sqlite3.connect(draft)) as database, database:
            database.execute(f"PRAGMA application_id = {_APPLICATION}")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            database.execute("CREATE TABLE parts (name TEXT PRIMARY KEY, content BLOB NOT NULL)")
            database.execute("CREATE TABLE edits (number INTEGER PRIMARY KEY, edit TEXT NOT NULL)")
            database.executemany(
                "INSERT INTO parts VALUES (?, ?)",
                [("settings", json.dumps(settings).encode()), ("table", table.getvalue())],
            )
            database.executemany(
                "INSERT INTO edits VALUES (?, ?)", enumerate((each.model_dump_json() for each in log), 1)
            )
        return cls(path)

    def frame(self) -> pl.DataFrame:
        with self._transaction():
            return pl.read_parquet(io.BytesIO(self.get("table") or b""))

    def get(self, name: str) -> bytes | None:
        with self._transaction() as database:
            return next(
                (each for (each,) in database.execute("SELECT content FROM parts WHERE name = ?", [name])), None
            )

    def put(self, name: str, content: bytes) -> None:
        with self._transaction() as database:
            database.execute("INSERT OR REPLACE INTO parts VALUES (?, ?)", [name, content])

    def edits(self, after: int) -> list[Edit]:
        with self._transaction() as database:
            rows = database.execute("SELECT edit FROM edits WHERE number > ? ORDER BY number", [after])
            return [EDIT.validate_json(each) for (each,) in rows]

    def append(self, number: int, edit: Edit) -> None:
        """Returns once it is on disk."""
        with self._transaction() as database:
            if not database.execute(
                "INSERT OR IGNORE INTO edits VALUES (?, ?)", [number, edit.model_dump_json()]
            ).rowcount:
                raise ConflictError("The project was changed elsewhere first, so this edit was not made. Try again.")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """A rollback journal, unlike a write-ahead log, leaves all that was committed in the one file."""
        try:
            with closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=rw", uri=True)) as database, database:
                database.execute("PRAGMA synchronous = EXTRA")
                yield database
        except TopoiError:
            raise
        except (sqlite3.Error, ValueError, pl.exceptions.PolarsError) as error:
            raise TopoiError(f"The project {self.path} cannot be read or written ({first_line(error)}).") from error
