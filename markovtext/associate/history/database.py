"""The SQLite file of a history: its tables, its transactions and its errors (docs/format.md)."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from markovtext.errors import InputError, ModelError
from markovtext.runtime.files import FilePath

FORMAT = 1
_APPLICATION = int.from_bytes(b"MkvH")
_HEADER = 100  # bytes
_PATIENCE = 300  # seconds to wait for another process
_TABLES = (
    "texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL, weight REAL NOT NULL, lesson INTEGER)",
    "tiers (level INTEGER PRIMARY KEY, stamp INTEGER, last INTEGER, characters INTEGER)",
    "arrays (level INTEGER, name TEXT, dtype TEXT, data BLOB, PRIMARY KEY (level, name))",
)
_SETTINGS = (
    "secure_delete = ON",  # What is deleted is overwritten with zeros.
    "synchronous = EXTRA",  # A commit outlasts a power cut.
    "cache_spill = OFF",  # Readers wait for a commit, and not for the work before it.
    "temp_store = MEMORY",
    "trusted_schema = OFF",
)
_PACKING: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: True,  # Compiled loops trust every index.
}


def is_database(path: FilePath) -> bool:
    """Whether a file begins as those of SQLite do."""
    with suppress(OSError), open(path, "rb") as file:
        return file.read(16) == b"SQLite format 3\0"
    return False


class Database:
    """One connection, which threads take turns at. With no path, it is in memory."""

    def __init__(self, path: FilePath | None, create: bool) -> None:
        self.name = "the history" if path is None else os.fspath(path)
        self._lock, self._commits = threading.RLock(), 0
        with self._blamed():
            address = ":memory:" if path is None else f"{self._found(path, create)}?mode=rw"
            self._connection = sqlite3.connect(
                address, timeout=_PATIENCE, uri=True, check_same_thread=False, autocommit=True
            )
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Let go of the file."""
        with self._lock:
            self._connection.close()

    def version(self) -> tuple[int, int]:
        """It changes with each commit, by this process or another."""
        with self._blamed():
            return self._commits, self.value("PRAGMA data_version")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A transaction, in which nothing changes."""
        with self._transaction("BEGIN"):
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction, which is made whole or not at all, even if the process is killed."""
        with self._transaction("BEGIN IMMEDIATE"):
            self._commits += 1
            yield self._connection

    def value(self, query: str) -> Any:
        """The answer to a query that has just one."""
        return self._connection.execute(query).fetchone()[0]

    def array(self, level: int, name: str) -> NDArray[Any]:
        """An array of a tier. Ask within a transaction."""
        query = "SELECT dtype, data FROM arrays WHERE level = ? AND name = ?"
        try:
            dtype, data = self._connection.execute(query, (level, name)).fetchone()
            return np.frombuffer(zstd.decompress(data), dtype)
        except zstd.ZstdError, TypeError, ValueError:
            raise self._damaged() from None

    def put_arrays(self, level: int, arrays: dict[str, NDArray[Any]]) -> None:
        """Write the arrays of a tier, within a transaction."""
        for name, array in arrays.items():
            row = level, name, array.dtype.str, zstd.compress(array.data, options=_PACKING)
            self._connection.execute("INSERT INTO arrays VALUES (?, ?, ?, ?)", row)

    def _found(self, path: FilePath, create: bool) -> str:
        """The file's URI. SQLite would let others read a file that it makes."""
        target = Path(path).expanduser().resolve()
        if not target.exists():
            if not create:
                raise ModelError(f"there is no history {self.name}: markovtext learn makes one")
            target.touch(0o600)
        if not target.is_file():
            raise ModelError(f"{self.name} is a folder or a device, and no history")
        if 0 < (size := target.stat().st_size) < _HEADER:  # SQLite would take one byte for none.
            raise self._foreign()
        if create and not size:
            target.chmod(0o600)
        return target.as_uri()

    def _prepare(self, create: bool) -> None:
        with self._blamed():
            for setting in _SETTINGS:
                self._connection.execute(f"PRAGMA {setting}")
        if create and self._is_blank():
            with self._blamed():
                self._connection.execute("PRAGMA auto_vacuum = FULL")
            with self.writing() as connection:
                for table in _TABLES:  # Another process may have come first.
                    connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
                connection.execute(f"PRAGMA application_id = {_APPLICATION}")
                connection.execute(f"PRAGMA user_version = {FORMAT}")
        with self.reading():
            if self.value("PRAGMA application_id") != _APPLICATION:
                raise self._foreign()
            if (version := self.value("PRAGMA user_version")) > FORMAT:
                raise ModelError(
                    f"{self.name} has format {version}, and this markovtext reads histories of "
                    f"format {FORMAT}: upgrade markovtext"
                )

    def _is_blank(self) -> bool:
        with self.reading():
            return not self.value("SELECT count(*) FROM sqlite_schema")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._blamed():
            self._connection.execute(begin)
            try:
                yield
                self._connection.execute("COMMIT")
            finally:
                if self._connection.in_transaction:
                    self._connection.execute("ROLLBACK")

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        """Take the lock, and turn the errors of SQLite and of the system into ours."""
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from None
            if code == sqlite3.SQLITE_CORRUPT:
                raise self._damaged() from None
            raise InputError(f"cannot use {self.name}: {error}") from None
        except OSError as error:
            raise InputError(f"cannot use {self.name}: {error.strerror}") from None

    def _foreign(self) -> ModelError:
        return ModelError(f"{self.name} is not a markovtext history, so it is left as it is")

    def _damaged(self) -> ModelError:
        return ModelError(f"{self.name} is damaged or cut short: restore it, or learn it again")
