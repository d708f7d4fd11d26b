"""Output directories that fairmark 0.1.0 wrote, through the real commands."""

import json
import re

import pytest
from courses import run_command
from golden import commands, inputs, outputs
from golden.format_1_fixtures import copy_format_1_directory
from grading_harness import (
    Mark,
    execute_sql,
    open_gradebook,
    read_rows,
    read_tree,
    run_until_statement,
)

EXPORT = ("export", "graded", "canvas.csv")


@pytest.fixture
def output_directory(tmp_path):
    inputs.write_gradebooks(tmp_path, commands.ROSTERS["native"], commands.TITLES["native"])
    return copy_format_1_directory("native", tmp_path / "graded")


def run_export(output_directory):
    return run_command(*EXPORT, cwd=output_directory.parent)


def read_marks_file(output_directory):
    """Return the non-empty marks of marks.csv, in the form of `Gradebook.get_marks`."""
    marks = {}
    for row in read_rows(output_directory / "marks.csv"):
        numbers = (float(row[name]) if row[name] else None for name in ("points", "override"))
        if (mark := Mark(*numbers, row["comment"])) != Mark():
            marks.setdefault(row["student"], {})[row["question"]] = mark
    return marks


def assert_class_is_complete(output_directory, expected_marks):
    """Compare the exports with the released ones, and the stored marks with `expected_marks`."""
    expected = outputs.read_expected("native")
    for name, text in outputs.read_output_directory(output_directory).items():
        assert text == expected[name], name
    with open_gradebook(output_directory) as gradebook:
        assert gradebook.get_marks() == expected_marks
        assert len(gradebook.get_students()) == 17
    assert execute_sql(output_directory, "SELECT max(version) FROM marks") == [(1,)]


def test_a_format_1_directory_is_regraded_with_every_mark_comment_and_override(output_directory):
    workspace, marks = output_directory.parent, read_marks_file(output_directory)
    assert marks["103"]["q5"] == Mark(0, 0.5, "The choice was ambiguous.")
    commands.write_workspace("native", workspace)
    (workspace / f"course/graders/{inputs.SLUG}/unused_helper.py").write_text("")
    expected_grades = read_rows(output_directory / "grades.csv")
    stdout = commands.grade_download("native", workspace)

    assert "Graded 12 " in stdout
    # 106 submits the generated stub, whose text differs from that of fairmark 0.1.0.
    changes = {line.strip() for line in stdout.splitlines() if "->" in line}
    assert changes <= {"106: 0 -> 0 (a new submission)"}
    note = (
        "Kept from an earlier download, and graded by other checks or versions. "
        "Grade that file again."
    )
    assert read_rows(output_directory / "grades.csv") == [
        row | {"notes": note} if row["student"] == "112" else row for row in expected_grades
    ]
    expected = outputs.read_expected("native")
    for name, text in outputs.read_output_directory(output_directory).items():
        if name.startswith(("feedback/", "results/", "marks.csv")):
            assert text == expected[name], name
    with open_gradebook(output_directory) as gradebook:
        assert gradebook.get_marks() == marks == read_marks_file(output_directory)
        assert gradebook.get_submission("105") == gradebook.get_submission("104") is not None
        assert gradebook.get_submission("112") is None


def test_migrated_students_take_a_new_roster_without_their_download(output_directory):
    workspace = output_directory.parent
    commands.write_workspace("native", workspace)
    before = {row["student"]: row for row in read_rows(output_directory / "grades.csv")}
    roster = inputs.NATIVE_ROSTER.replace("d@example.edu,,7,", "d@example.edu,graduate,7,")
    roster = roster.replace("b@example.edu,graduate,,", "b@example.edu,graduate,,3")
    (workspace / "native_roster.csv").write_text(roster, encoding="utf-8")
    commands.grade_download("native", workspace, download="earlier_download")

    after = {row["student"]: row for row in read_rows(output_directory / "grades.csv")}
    assert (before["104"]["q6"], after["104"]["q6"]) == ("", "1")  # from the other track
    assert (before["102"]["days_late"], after["102"]["days_late"]) == ("2", "0")
    assert after.keys() == before.keys()
    for student in before.keys() - {"101", "102", "104"}:
        assert after[student] | {"notes": ""} == before[student] | {"notes": ""}
    assert after["199"]["notes"].count("Not on the roster.") == 1


@pytest.mark.parametrize(
    ("prefix", "count"),
    [
        ("CREATE TABLE", 3),
        ("REPLACE INTO results", 9),
        ("INSERT INTO marks", 20),
        ("COMMIT", 1),
        ("BEGIN", 2),  # after the commit, before any export is written
    ],
)
def test_a_killed_migration_loses_nothing(output_directory, prefix, count):
    marks, before = read_marks_file(output_directory), read_tree(output_directory)
    run_until_statement(prefix, count, *EXPORT, cwd=output_directory.parent)
    after = read_tree(output_directory)
    assert {name: after[name] for name in before} == before
    assert ("fairmark.db-journal" in after) == (prefix != "BEGIN")

    exports = commands.export_gradebooks("native", output_directory)
    assert exports.items() <= outputs.read_expected("native").items()
    assert_class_is_complete(output_directory, marks)
    assert "seat" not in json.loads((output_directory / "results/101.json").read_bytes())


def test_an_unfinished_journal_blocks_the_export_and_its_changes_are_listed(output_directory):
    change = {"student": "101", "before": 3, "after": 16, "questions": ["q1"], "new_work": False}
    (output_directory / ".unfinished").write_text(f'\n{json.dumps(change)}\n{{"student": "1')
    (output_directory / ".partial").write_text("<html")
    assert "did not finish" in run_export(output_directory).stderr
    assert [path.name for path in output_directory.glob(".*")] == [".lock"]
    commands.write_workspace("native", output_directory.parent)
    assert "101: 3 -> 16 (q1)" in commands.grade_download("native", output_directory.parent)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("results/112.json", b"\n}\n", b"", r"112\.json is damaged"),
        ("results/112.json", b'"format": 1', b'"format": 99', "has format 99, .* up to format 1"),
        ("run.json", b'"seed"', b'"format": 99, "seed"', "has format 99, .* up to format 2"),
        ("run.json", b'"seed"', b"seed", r"run\.json is damaged"),
        ("marks.csv", b",0.25,", b",x,", r"marks\.csv, line 8"),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_nothing_changes(
    output_directory, name, old, new, message
):
    path = output_directory / name
    content = path.read_bytes()
    path.write_bytes(content.replace(old, new))
    before = read_tree(output_directory)
    process = run_export(output_directory)
    assert process.returncode == 2
    assert re.search(message, process.stderr)
    assert read_tree(output_directory) == before
    path.write_bytes(content)
    assert run_export(output_directory).returncode == 0
    assert_class_is_complete(output_directory, read_marks_file(output_directory))
