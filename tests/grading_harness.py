"""The one facade through which the workflow and gradebook tests reach fairmark's internals."""

import csv
import io
import os
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing, contextmanager

from courses import make_solution, run_command
from msgspec import structs

from fairmark.errors import InputError, WorkerLostError
from fairmark.formats import resolve_assignment
from fairmark.gradebook.marks import Mark, MarkConflictError
from fairmark.gradebook.output_directory import OutputDirectory
from fairmark.gradebook.roster import read_roster
from fairmark.model.assignment import Scoring
from fairmark.workflows.drop import drop_students
from fairmark.workflows.executors.local import LocalExecutor, _WorkerPool
from fairmark.workflows.export import fill_sheet
from fairmark.workflows.grade_class import grade_class

__all__ = ["GradingHarness", "InputError", "Mark", "MarkConflictError", "Scoring"]

CORRECT = make_solution()
BIASED = make_solution("def variance(values):\n    return np.var(values)\n")  # 6 of 9
STUB = "".join(
    f"def {name}(values):\n    raise NotImplementedError\n\n\n"
    for name in ("mean", "variance", "double")
)
LATE_POLICY = "due = 2027-01-15T17:00:00-05:00\nlate_penalty = { percent_per_day = 10, %s }"


def create_zip(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def write_tree(path, files):
    """Write `files` to `path`: a zip if it ends in .zip, and otherwise a directory."""
    if path.suffix == ".zip":
        path.write_bytes(create_zip(files))
        return path
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def enter_points(path, points):
    """Enter `points` in every row of the marks.csv at `path`, as a person would."""
    rows = read_rows(path)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"points": points} for row in rows)


def read_tree(directory):
    """Return the content of every file under `directory`, by relative path."""
    paths = sorted(path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def read_exports(directory):
    """Return `read_tree` without the database, whose bytes depend on the order of its commits."""
    return {name: data for name, data in read_tree(directory).items() if name != "fairmark.db"}


def wait_until(condition, timeout=120):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"the condition is still false after {timeout} s"
        time.sleep(0.002)


def kill_worker():
    os.kill(os.getpid(), signal.SIGKILL)


def lose_fork_server():
    raise WorkerLostError("lost")


def open_gradebook(output_directory):
    return OutputDirectory(output_directory).open_gradebook()


# Runs the command line, and sends itself SIGKILL as a given SQL statement begins. The small page
# cache makes SQLite write uncommitted pages to the file, as it does for a large class.
_KILL_AT_STATEMENT = """
import os, signal, sqlite3, sys
from fairmark.cli import main

prefix, remaining = sys.argv.pop(1), int(sys.argv.pop(1))
original_connect = sqlite3.connect

def trace_statement(statement):
    global remaining
    remaining -= statement.startswith(prefix)
    if not remaining:
        os.kill(os.getpid(), signal.SIGKILL)

def connect(*arguments, **options):
    connection = original_connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")
    connection.set_trace_callback(trace_statement)
    return connection

sqlite3.connect = connect
main()
"""


def run_until_statement(prefix, count, *arguments, cwd):
    """Run fairmark with `arguments`, and kill it at SQL statement number `count` with `prefix`."""
    command = [sys.executable, "-c", _KILL_AT_STATEMENT, prefix, str(count), *map(str, arguments)]
    process = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert process.returncode == -signal.SIGKILL, process.stderr


def execute_sql(output_directory, statement):
    """Execute `statement` on the gradebook's file, as another SQLite client would."""
    with closing(sqlite3.connect(output_directory / "fairmark.db", isolation_level=None)) as client:
        return client.execute(statement).fetchall()


class _FaultyGrader:
    """Calls `fault` the first `count` times that `student` is graded, in any worker."""

    def __init__(self, grader, student, fault, count, counter_path):
        self._grader, self._student, self._fault = grader, student, fault
        self._count, self._counter_path = count, counter_path

    def __getattr__(self, name):
        return getattr(self._grader, name)

    def grade_submission(self, submission, student):
        if student == self._student and len(calls := self._counter_path.read_bytes()) < self._count:
            self._counter_path.write_bytes(calls + b".")
            self._fault()
        return self._grader.grade_submission(submission, student)


class _WarmExecutor:
    """Grades with a grader that is already running, because starting one is the slow part."""

    def __init__(self, grader):
        self._grader = grader

    @contextmanager
    def run_jobs(self, assignment, seed, jobs, job_count):
        with closing(_WorkerPool(self._grader)) as pool:
            yield (_rescale_result(each, assignment.scoring) for each in pool.run_jobs(jobs, 2))


def _rescale_result(result, scoring):
    """Apply `scoring`, which the warm grader's own assignment lacks, to `result`."""
    score, max_score = scoring.scale_points(result.score, result.max_score)
    return structs.replace(result, score=score, max_score=max_score)


class GradingHarness:
    """An instructor's directories for the course `spread`.

    `grader` is the session's warm grader, which knows only the unchanged course. With None, each
    run starts its own from `course`.
    """

    def __init__(self, directory, course, grader=None):
        self.directory = directory
        self.course_directory = course.root
        self.output_directory = directory / "out"
        self.download_directory = directory / "download"
        self.marks_path = self.output_directory / "marks.csv"
        self._grader = grader

    def grade_class(
        self,
        files=None,
        roster=None,
        *,
        download=None,
        out=None,
        scoring=None,
        executor=None,
        **options,
    ):
        """Add `files` to the download, and grade it with the text `roster`.

        `download` and `out` replace the usual paths, and `scoring` the assignment's.
        """
        download = write_tree(download or self.download_directory, files or {})
        if roster is not None:
            options["roster_path"] = self.write_file("roster.csv", roster)
        assignment = resolve_assignment("spread", self.course_directory)
        if scoring:
            assignment = structs.replace(assignment, scoring=scoring)
        executor = executor or (_WarmExecutor(self._grader) if self._grader else LocalExecutor(2))
        out = out or self.output_directory
        return grade_class(assignment, download, out, executor, seed=1, **options)

    def grade_later_download(self, files, **options):
        """Grade a download that holds only `files`, into the same output directory."""
        download = self.directory / f"download-{len(list(self.directory.iterdir()))}"
        return self.grade_class(files, download=download, **options)

    def create_faulty_executor(self, student, fault, count):
        """Return an executor whose workers call `fault` the first `count` times for `student`."""
        counter_path = self.write_file("fault_count", "")
        return _WarmExecutor(_FaultyGrader(self._grader, student, fault, count, counter_path))

    def export_sheet(self, text, **options):
        """Fill in the Canvas or Moodle sheet `text`, and return the outcome and the new text."""
        outcome = fill_sheet(self.output_directory, self.write_file("sheet.csv", text), **options)
        return outcome, outcome.sheet.table.to_bytes().decode()

    def drop_students(self, *identifiers):
        return drop_students(self.output_directory, identifiers)

    def run_command(self, *arguments, **options):
        return run_command(*arguments, cwd=self.course_directory, **options)

    def read_roster(self, content):
        return read_roster(self.write_file("roster.csv", content), "spread", {"graduate"})

    def open_gradebook(self):
        return open_gradebook(self.output_directory)

    def acquire_lock(self):
        return OutputDirectory(self.output_directory).acquire_lock()

    def save_mark(self, student, question_id, marker="TA", **values):
        """Save a mark through the gradebook, on top of the latest version."""
        with self.open_gradebook() as gradebook:
            version = len(gradebook.get_mark_history(student, question_id))
            return gradebook.save_mark(
                student, question_id, Mark(**values), marker=marker, expected_version=version
            )

    def get_mark_history(self, student, question_id):
        with self.open_gradebook() as gradebook:
            return gradebook.get_mark_history(student, question_id)

    def write_file(self, name, content):
        return write_tree(self.directory, {name: content}) / name

    def add_settings(self, toml):
        """Put `toml` at the top of the assignment's assignment.toml."""
        path = self.course_directory / "graders/spread/assignment.toml"
        path.write_text(toml + "\n" + path.read_text(encoding="utf-8"), encoding="utf-8")

    def change_cache_key(self):
        """Edit the graders in a way that changes no score."""
        with (self.course_directory / "graders/spread/samples.py").open("a") as file:
            file.write("# edited\n")

    def read_grades(self, column):
        """Return `column` of grades.csv, by student."""
        rows = read_rows(self.output_directory / "grades.csv")
        return {row["student"]: row[column] for row in rows}
