"""The connection to the gradebook's SQLite file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from fairmark.errors import InputError

BUSY_TIMEOUT_SECONDS = 30
_FILE_MODE = 0o600  # it holds every submission and the model answers


class Database:
    """One connection, for the process and the thread that opened it.

    It keeps SQLite's default rollback journal, because WAL mode is unsafe in network and
    synchronised directories. In that mode a reader blocks writers, so no cursor stays open:
    every query fetches all of its rows at once.
    """

    def __init__(self, path: Path) -> None:
        """Connect to the file at `path`, which is created if it does not exist."""
        self.path = path
        self._process_id = os.getpid()
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, _FILE_MODE))
        try:
            self._connection = sqlite3.connect(path, BUSY_TIMEOUT_SECONDS, isolation_level=None)
        except sqlite3.OperationalError as error:
            raise self._create_error(error) from error
        self.execute_sql("PRAGMA foreign_keys = ON")

    def close(self) -> None:
        self._connection.close()

    def execute_sql(self, statement: str, *parameters: object) -> list[Any]:
        """Execute `statement` with `parameters` bound to its placeholders, and return its rows."""
        if os.getpid() != self._process_id:
            raise RuntimeError(
                f"Process {os.getpid()} cannot use the connection of process {self._process_id}: "
                "an SQLite connection must not cross a fork."
            )
        try:
            return self._connection.execute(statement, parameters).fetchall()
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # a defect in the caller
        except sqlite3.DatabaseError as error:
            raise self._create_error(error) from error

    @contextmanager
    def open_transaction(self) -> Iterator[None]:
        """Hold the write lock, and commit unless the block raises. A nested call joins in."""
        if self._connection.in_transaction:
            yield
            return
        try:
            self.execute_sql("BEGIN IMMEDIATE")
            yield
            self.execute_sql("COMMIT")
        except BaseException:
            self._connection.rollback()
            raise

    def _create_error(self, error: sqlite3.Error) -> InputError:
        is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        timeout = f" (timeout {BUSY_TIMEOUT_SECONDS} s)" if is_busy else ""
        return InputError(f"Cannot use gradebook '{self.path}': {error}{timeout}.")
