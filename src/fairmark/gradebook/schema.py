"""The gradebook's tables, as numbered migrations.

`PRAGMA user_version` holds the format of the output directory. Format 1 had no database. To change
a table, or a key of a stored JSON record, add an entry to `_MIGRATIONS`. Never edit a released one.
"""

from pathlib import Path

from fairmark.errors import InputError
from fairmark.gradebook.database import Database

# The statements that lead to each format from the one before it.
_MIGRATIONS: dict[int, tuple[str, ...]] = {
    2: (
        """CREATE TABLE run (
            id INTEGER PRIMARY KEY CHECK (id = 1),
            finished INTEGER NOT NULL,
            settings TEXT NOT NULL,  -- RunSettings
            files_csv BLOB NOT NULL
        )""",
        """CREATE TABLE blobs (  -- submitted files and plots
            digest BLOB PRIMARY KEY,  -- SHA-256
            content BLOB NOT NULL
        )""",
        """CREATE TABLE submissions (
            digest TEXT PRIMARY KEY,
            main TEXT,  -- NULL if no file can be graded
            problem TEXT NOT NULL
        ) WITHOUT ROWID""",
        """CREATE TABLE submission_files (
            submission TEXT NOT NULL REFERENCES submissions,
            path TEXT NOT NULL,
            blob BLOB NOT NULL REFERENCES blobs,
            PRIMARY KEY (submission, path)
        ) WITHOUT ROWID""",
        """CREATE TABLE students (
            id TEXT PRIMARY KEY,
            enrollment TEXT NOT NULL,  -- Enrollment
            attempt TEXT NOT NULL,  -- StoredAttempt, or null
            dropped INTEGER NOT NULL
        ) WITHOUT ROWID""",
        """CREATE TABLE results (
            student TEXT PRIMARY KEY REFERENCES students ON DELETE CASCADE,
            submission_digest TEXT NOT NULL,  -- in submissions, unless missing or from format 1
            cache_key TEXT NOT NULL,
            status TEXT NOT NULL,
            result TEXT NOT NULL  -- Result, for all tracks, with a blob's digest for each plot
        )""",
        """CREATE TABLE score_changes (  -- since the last run that finished
            student TEXT PRIMARY KEY REFERENCES students ON DELETE CASCADE,
            change TEXT NOT NULL  -- ScoreChange
        ) WITHOUT ROWID""",
        """CREATE TABLE marks (  -- no foreign key: marks outlive their student
            student TEXT NOT NULL,
            question TEXT NOT NULL,  -- case-folded
            version INTEGER NOT NULL,
            points REAL,
            override REAL,
            comment TEXT NOT NULL,
            marker TEXT NOT NULL,
            time TEXT NOT NULL,  -- ISO 8601, in UTC
            answer_digest TEXT NOT NULL,
            submission_digest TEXT NOT NULL,
            PRIMARY KEY (student, question, version)
        ) WITHOUT ROWID""",
        """CREATE TRIGGER forbid_mark_update BEFORE UPDATE ON marks
            BEGIN SELECT RAISE(ABORT, 'marks are append-only'); END""",
        """CREATE TRIGGER forbid_mark_deletion BEFORE DELETE ON marks
            BEGIN SELECT RAISE(ABORT, 'marks are append-only'); END""",
        """CREATE TABLE merge_base (  -- the version of each mark that marks.csv last agreed with
            student TEXT NOT NULL,
            question TEXT NOT NULL,
            version INTEGER NOT NULL,
            PRIMARY KEY (student, question),
            FOREIGN KEY (student, question, version) REFERENCES marks
        ) WITHOUT ROWID""",
    ),
}

FORMAT = max(_MIGRATIONS)


def check_format(source: Path | str, found: int, supported: int) -> None:
    """Raise InputError if `source` has the format `found`, and that is newer than `supported`."""
    if found > supported:
        raise InputError(
            f"{source} has format {found}, and this fairmark reads up to format {supported}. "
            "Upgrade fairmark."
        )


def read_format(database: Database) -> int:
    """Return the format of `database`, or 0 if it has no tables yet. Refuse a newer format."""
    [(found,)] = database.execute_sql("PRAGMA user_version")
    check_format(database.path, found, FORMAT)
    return int(found)


def upgrade_schema(database: Database) -> None:
    """Apply the migrations that `database` lacks, in one transaction."""
    with database.open_transaction():
        for number in range(max(read_format(database), 1) + 1, FORMAT + 1):
            for statement in _MIGRATIONS[number]:
                database.execute_sql(statement)
            database.execute_sql(f"PRAGMA user_version = {number:d}")  # it takes no parameter
