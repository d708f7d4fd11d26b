"""The directory that `--out` names: its gradebook, its lock and its exported files."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fairmark.errors import InputError
from fairmark.files import write_atomically
from fairmark.gradebook.database import Database
from fairmark.gradebook.marks_file import MARKS_FILE
from fairmark.gradebook.records import RunSettings
from fairmark.gradebook.schema import FORMAT, read_format, upgrade_schema
from fairmark.gradebook.store import Gradebook

DATABASE_FILE = "fairmark.db"
RUN_FILE = "run.json"
LOCK_TIMEOUT_SECONDS = 3  # the workers of a killed run hold the lock until they exit


class OutputDirectory:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.marks_path = path / MARKS_FILE

    def has_run(self) -> bool:
        """Return whether `grade` has used this directory, in any format."""
        return (self.path / DATABASE_FILE).is_file() or (self.path / RUN_FILE).is_file()

    def is_source_file(self, path: Path) -> bool:
        """Return whether `path` is the gradebook or `marks.csv`, which no export may replace."""
        return path.resolve() in ((self.path / DATABASE_FILE).resolve(), self.marks_path.resolve())

    @contextmanager
    def acquire_lock(self) -> Iterator[None]:
        """Create the directory, and exclude other commands that write its exports.

        Reading the gradebook and saving marks need no lock.
        """
        from filelock import FileLock, Timeout

        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / ".lock").acquire(timeout=LOCK_TIMEOUT_SECONDS)
        except Timeout as error:
            raise InputError(
                f"Cannot lock output directory '{self.path}': another fairmark process holds it "
                f"(timeout {LOCK_TIMEOUT_SECONDS} s)."
            ) from error
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from error
        with lock:
            yield

    @contextmanager
    def open_gradebook(self) -> Iterator[Gradebook]:
        """Yield the gradebook, after creating it or migrating it to the present format."""
        path = self.path / DATABASE_FILE
        try:
            with closing(Database(path)) as database:
                if read_format(database) < FORMAT:
                    self._migrate_database(database)
                yield Gradebook(database)
        except InputError:
            if path.is_file() and not path.stat().st_size:  # the migration was refused
                path.unlink()
            raise

    @contextmanager
    def open_finished_run(self) -> Iterator[tuple[Gradebook, RunSettings]]:
        """Acquire the lock, and yield the gradebook and its settings if its last run finished."""
        no_results = f"{self.path} holds no results. Give the --out directory of fairmark grade."
        if not self.has_run():
            raise InputError(no_results)
        with self.acquire_lock(), self.open_gradebook() as gradebook:
            settings = gradebook.get_run_settings()
            if settings is None:
                raise InputError(no_results)
            if not gradebook.is_run_finished():
                raise InputError(
                    f"The grading in {self.path} did not finish. Run fairmark grade again."
                )
            yield gradebook, settings

    def _migrate_database(self, database: Database) -> None:
        from fairmark.gradebook.format_1 import import_format_1, remove_format_1_files

        with database.open_transaction():
            is_empty = read_format(database) == 0  # unless another process has just migrated it
            upgrade_schema(database)
            if is_empty:
                import_format_1(self.path, Gradebook(database))
        remove_format_1_files(self.path)

    def read_export(self, name: str) -> bytes | None:
        """Return the content of the file with the relative path `name`, or None if it is absent."""
        try:
            return (self.path / name).read_bytes()
        except FileNotFoundError:
            return None

    def update_export(self, name: str, content: bytes) -> None:
        """Write `content` to the relative path `name`, unless the file already holds it."""
        if self.read_export(name) != content:
            self.write_export(name, content)

    def write_export(self, name: str, content: bytes) -> None:
        """Write `content` atomically to the relative path `name`."""
        path = self.path / name
        try:
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, content)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error

    def remove_temporary_files(self) -> None:
        """Delete the temporary files of a `write_export` that was killed. Needs the lock."""
        for subdirectory in (".", "results", "feedback", "marking"):
            for path in (self.path / subdirectory).glob(".*.partial"):
                path.unlink()
