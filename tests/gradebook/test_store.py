"""The gradebook's file and its API, as the marking of several people at once needs them."""

import json
import multiprocessing
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from grading_harness import (
    BIASED,
    CORRECT,
    InputError,
    Mark,
    MarkConflictError,
    execute_sql,
    read_rows,
    read_tree,
    write_tree,
)


def test_the_file_is_private_and_has_format_2_and_a_rollback_journal(harness):
    harness.grade_class({"a.py": CORRECT})
    assert (harness.output_directory / "fairmark.db").stat().st_mode & 0o777 == 0o600
    assert execute_sql(harness.output_directory, "PRAGMA user_version") == [(2,)]
    assert execute_sql(harness.output_directory, "PRAGMA journal_mode") == [("delete",)]


def test_submissions_are_stored_whole_and_each_file_once(harness):
    files = {"spread.py": CORRECT.encode(), "data/x.bin": b"\x00\xff"}
    download = {f"{student}/{name}": files[name] for student in "ab" for name in files}
    harness.grade_class(download | {"a/partners.txt": "p", "b/empty.txt": "", "u.pdf": ""})
    with harness.open_gradebook() as gradebook:
        submission = gradebook.get_submission("a")
        assert (submission.main, submission.files) == ("spread.py", files)
        assert gradebook.get_submission("p") == submission
        assert gradebook.get_submission("b").files == files | {"empty.txt": b""}
        assert gradebook.get_submission("u") is gradebook.get_submission("nobody") is None
    assert execute_sql(harness.output_directory, "SELECT count(*) FROM blobs") == [(3,)]


def test_a_save_against_a_stale_version_is_a_conflict(harness):
    harness.grade_class({"a.py": CORRECT})
    start_time = datetime.now(UTC)
    with harness.open_gradebook() as first, harness.open_gradebook() as second:
        first.save_mark("a", "q2", Mark(1), marker="TA 1", expected_version=0)
        with pytest.raises(MarkConflictError, match=r"is 0, but the version is 1 \(TA 1 saved"):
            second.save_mark("a", "q2", Mark(2), marker="TA 2", expected_version=0)
        second.save_mark("a", "Q2", Mark(2), marker="TA 2", expected_version=1)
    history = harness.get_mark_history("a", "q2")
    assert [(v.version, v.mark.points, v.marker) for v in history] == [
        (1, 1, "TA 1"),
        (2, 2, "TA 2"),
    ]
    assert start_time <= history[0].time <= history[1].time <= datetime.now(UTC)


def test_an_invalid_mark_is_not_saved(harness):
    harness.grade_class({"a.py": CORRECT})
    for student, question_id, values, message in [
        ("z", "q2", {"points": 1}, "no such student"),
        ("a", "q2", {"points": 3}, "points is 3, of at most 2"),
        ("a", "total", {"override": float("nan")}, "not a finite number"),
    ]:
        with pytest.raises(InputError, match=message):
            harness.save_mark(student, question_id, **values)
    assert execute_sql(harness.output_directory, "SELECT * FROM marks") == []


@pytest.mark.parametrize("statement", ["UPDATE marks SET points = 0", "DELETE FROM marks"])
def test_marks_are_append_only(harness, statement):
    harness.grade_class({"a.py": CORRECT})
    harness.save_mark("a", "q2", points=1)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        execute_sql(harness.output_directory, statement)


def test_a_transaction_that_raises_saves_nothing(harness):
    harness.grade_class({"a.py": CORRECT})
    with harness.open_gradebook() as gradebook:
        with pytest.raises(InputError), gradebook.open_transaction():
            gradebook.save_mark("a", "q2", Mark(1), marker="TA", expected_version=0)
            gradebook.save_mark("a", "q9", Mark(1), marker="TA", expected_version=0)
        assert gradebook.get_marks() == {}


def test_markers_save_while_grade_runs_and_no_acknowledged_mark_is_lost(harness):
    harness.grade_class({"a.py": CORRECT, "b.py": BIASED})
    write_tree(harness.download_directory, {f"s{index}.py": CORRECT for index in range(20)})
    command = [sys.executable, "-m", "fairmark", "grade", "spread", harness.download_directory]
    command += ["--out", harness.output_directory]

    def save_marks(marker):
        acknowledged = []
        while process.poll() is None:
            with suppress(MarkConflictError):
                comment = f"{marker} {len(acknowledged)}"
                acknowledged.append(harness.save_mark("a", "q2", marker, points=1, comment=comment))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.02)
        return acknowledged

    with (
        subprocess.Popen(command, cwd=harness.course_directory) as process,
        ThreadPoolExecutor(3) as pool,
    ):
        versions = [each for saved in pool.map(save_marks, "XYZ") for each in saved]
    assert process.returncode == 0
    harness.grade_class()
    history = harness.get_mark_history("a", "q2")
    assert history == sorted(versions, key=lambda each: each.version)
    assert read_rows(harness.marks_path)[0]["comment"] == history[-1].mark.comment
    assert len(harness.read_grades("score")) == 22


def test_a_forked_process_cannot_use_the_connection(harness):
    harness.grade_class({"a.py": CORRECT})

    def use_connection():
        with pytest.raises(RuntimeError, match="must not cross a fork"):
            gradebook.get_marks()

    with harness.open_gradebook() as gradebook:
        child = multiprocessing.get_context("fork").Process(target=use_connection)
        child.start()
        child.join()
        assert child.exitcode == 0
        assert list(gradebook.get_students()) == ["a"]


def test_a_newer_gradebook_is_refused_unchanged(harness):
    harness.grade_class({"a.py": CORRECT})
    execute_sql(harness.output_directory, "PRAGMA user_version = 99")
    before = read_tree(harness.output_directory)
    with pytest.raises(InputError, match=r"fairmark\.db has format 99, .* up to format 2"):
        harness.grade_class()
    assert read_tree(harness.output_directory) == before


def test_a_newer_result_file_is_not_overwritten(harness):
    harness.grade_class({"a.py": CORRECT})
    path = harness.write_file("out/results/a.json", '{"format": 99}')
    with pytest.raises(InputError, match=r"a\.json has format 99, .* up to format 1"):
        harness.grade_later_download({"b.py": CORRECT})
    assert json.loads(path.read_bytes()) == {"format": 99}


@pytest.mark.parametrize("names", [["fairmark.db"], ["fairmark.db", "run.json"]])
def test_exports_without_their_gradebook_are_not_mistaken_for_format_1(harness, names):
    harness.grade_class({"a.py": CORRECT})
    for name in names:
        (harness.output_directory / name).unlink()
    before = read_tree(harness.output_directory)
    with pytest.raises(InputError, match=r"has format 2, but its fairmark\.db is missing"):
        harness.grade_later_download({"b.py": CORRECT})
    assert read_tree(harness.output_directory) == before


def test_a_damaged_gradebook_is_named(harness):
    harness.write_file("out/fairmark.db", "not a database" * 100)
    with pytest.raises(InputError, match=r"Cannot use gradebook '.*fairmark\.db': file is not a"):
        harness.grade_class({"a.py": CORRECT})
