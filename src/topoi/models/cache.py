"""Arrays on disk, keyed by the hash of their text. SQLite's transactions make it safe against a kill or
a second run. The texts themselves are not stored."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

from topoi.runtime.errors import TopoiError
from topoi.runtime.files import cache_folder

_KEYS_A_QUERY = 900  # under the limit on parameters in every SQLite
_WAIT_SECONDS = 120


class Cache:
    """`recipe` names all that the values depend on besides the text; each recipe has its own file."""

    def __init__(self, recipe: str) -> None:
        self.path = cache_folder("vectors") / f"{_digest(recipe).hex()}.sqlite"

    def get(self, texts: Sequence[str]) -> dict[str, bytes]:
        by_key = {_digest(text): text for text in texts}
        keys = sorted(by_key)
        found: dict[str, bytes] = {}
        with self._transaction() as database:
            for start in range(0, len(keys), _KEYS_A_QUERY):
                part = keys[start : start + _KEYS_A_QUERY]
                query = f"SELECT key, value FROM arrays WHERE key IN ({','.join('?' * len(part))})"
                found |= {by_key[key]: value for key, value in database.execute(query, part)}
        return found

    def put(self, values: Mapping[str, bytes]) -> None:
        with self._transaction() as database:
            rows = ((_digest(text), value) for text, value in values.items())
            database.executemany("INSERT OR IGNORE INTO arrays VALUES (?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as database, database:
                database.execute("PRAGMA page_size = 16384")
                database.execute("CREATE TABLE IF NOT EXISTS arrays (key BLOB PRIMARY KEY, value BLOB)")
                yield database
        except sqlite3.OperationalError as error:
            raise TopoiError(
                f"{self.path}: the cache cannot be used ({error}). Free some space, or set TOPOI_CACHE."
            ) from error
        except sqlite3.DatabaseError as error:
            self.path.unlink(missing_ok=True)
            raise TopoiError(f"{self.path}: the cache was damaged and has been cleared. Run again.") from error


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
