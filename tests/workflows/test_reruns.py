"""Stored results and submissions, and what happens when one of fairmark's processes is lost."""

import json
import os
import subprocess
import sys

import pytest
from courses import ASCII_LOCALE, make_solution
from grading_harness import (
    BIASED,
    CORRECT,
    GradingHarness,
    InputError,
    execute_sql,
    kill_worker,
    lose_fork_server,
    read_exports,
    read_rows,
    read_tree,
    wait_until,
    write_tree,
)

SHEET = "Student,ID,Spread (1)\nA,a,\nB,b,\n"


def test_a_rerun_with_nothing_changed_writes_nothing_and_needs_no_grader(harness):
    harness.grade_class({"a.py": CORRECT, "b.pdf": ""}, "id\na\nb\nc\n")
    paths = [path for path in harness.output_directory.rglob("[!.]*") if path.is_file()]
    modification_times = [path.stat().st_mtime_ns for path in paths]
    outcome = harness.grade_class(executor=object())
    assert (outcome.graded_count, outcome.unchanged_count, outcome.score_changes) == (0, 2, [])
    assert [path.stat().st_mtime_ns for path in paths] == modification_times


def test_a_rerun_with_nothing_changed_imports_no_numpy_and_no_templates(harness):
    harness.grade_class({"a.py": CORRECT})
    arguments = ("grade", "spread", harness.download_directory, "--out", harness.output_directory)
    process = harness.run_command(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    modules = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "sqlite3" in modules
    assert modules.isdisjoint({"numpy", "jinja2"})


def test_a_rerun_grades_what_changed_and_lists_the_score_change(harness):
    harness.grade_class({"a.py": CORRECT, "b.py": BIASED, "c.py": CORRECT})
    outcome = harness.grade_class({"b.py": CORRECT})
    assert outcome.graded_count == 1
    [change] = outcome.score_changes
    assert (change.student, change.before, change.after, change.questions) == ("b", 6, 9, ["q2"])


@pytest.mark.parametrize("command", ["grade", "export"])
def test_a_deleted_or_damaged_export_is_written_again_without_grading(harness, command):
    harness.grade_class({"a.py": CORRECT, "b.py": BIASED})
    expected = read_exports(harness.output_directory)
    for name in expected.keys() - {".lock", "marks.csv"}:
        for content in (None, expected[name][:9], b"\xff" + expected[name][1:]):
            (harness.output_directory / name).unlink()
            if content:
                (harness.output_directory / name).write_bytes(content)
            if command == "grade":
                harness.grade_class(executor=object())
            else:
                harness.export_sheet(SHEET)
            assert read_exports(harness.output_directory) == expected, name


def test_run_json_gives_the_seed_the_roster_and_the_model_answers(harness):
    harness.grade_class({"a.py": CORRECT}, "id\na\n")
    run = json.loads((harness.output_directory / "run.json").read_bytes())
    assert (run["seed"], run["roster"]) == (1, str(harness.directory / "roster.csv"))
    assert run["model_answers"] == {"q2": "The mean uses up one degree of freedom."}


def test_an_appeal_on_one_file_keeps_the_rest_of_the_class(harness):
    harness.grade_class({"a.py": CORRECT, "b.py": BIASED}, "id,partner\nA,\nb,A\n")
    before = read_tree(harness.output_directory / "results")
    outcome = harness.grade_class(download=harness.download_directory / "b.py")
    assert (outcome.kept_students, outcome.graded_count) == (["a"], 0)
    assert read_tree(harness.output_directory / "results") == before


def test_students_from_an_earlier_download_are_regraded_when_the_checks_change(tmp_path, course):
    harness = GradingHarness(tmp_path, course)
    files = {"a/spread.py": "from helper import *", "a/helper.py": BIASED, "a/partners.txt": "p"}
    harness.grade_class(files | {"u.pdf": ""})
    check = course.root / "graders/spread/test_q1.py"
    check.write_bytes(check.read_bytes().replace(b"points=1", b"points=5"))
    outcome = harness.grade_later_download({"b.py": CORRECT})
    assert (outcome.submission_count, outcome.graded_count) == (1, 3)
    assert harness.read_grades("score") == {"a": "10", "b": "13", "p": "10", "u": "0"}
    assert harness.read_grades("status")["u"] == "unreadable"
    assert set(harness.read_grades("max_score").values()) == {"13"}
    assert list(outcome.summary.flags) == ["u"]


def test_a_file_graded_again_on_its_own_keeps_its_lateness_and_partners(harness):
    files = {"a_1_5_a.py": CORRECT, "b_LATE_2_6_a.py": BIASED, "b_LATE_2_7_partners.txt": "3"}
    harness.grade_class(files)
    harness.grade_class(download=harness.write_file("2.py", CORRECT))
    assert harness.read_grades("score") == {"1": "9", "2": "9", "3": "9"}
    assert harness.read_grades("days_late") == {"1": "0", "2": "1", "3": "1"}


@pytest.mark.parametrize("fault", [kill_worker, lose_fork_server])
def test_a_submission_is_graded_again_after_a_lost_process(harness, fault):
    executor = harness.create_faulty_executor("b", fault, count=2)
    harness.grade_class({"a.py": BIASED, "b.py": CORRECT, "c.py": CORRECT}, executor=executor)
    assert (harness.directory / "fault_count").read_bytes() == b".."
    assert harness.read_grades("score") == {"a": "6", "b": "9", "c": "9"}


@pytest.mark.parametrize("fault", [kill_worker, lose_fork_server, lambda: 1 / 0])
def test_an_internal_error_gives_no_score_and_is_retried_by_the_next_run(harness, fault):
    executor = harness.create_faulty_executor("b", fault, count=99)
    harness.grade_class({"a.py": BIASED, "b.py": CORRECT}, executor=executor)
    assert harness.read_grades("score") == {"a": "6", "b": ""}
    assert harness.read_grades("q1")["b"] == harness.read_grades("total")["b"] == ""
    sheet = "Student,ID,Spread (1)\nB,b,\n"
    outcome, _ = harness.export_sheet(sheet, automatic_only=True, zero_missing=True)
    assert (outcome.filled_count, outcome.has_error) == (0, True)
    assert harness.grade_class().graded_count == 1
    assert harness.read_grades("score")["b"] == "9"


def test_an_unfinished_run_cannot_be_exported_and_its_score_changes_are_not_lost(harness):
    harness.grade_class({"a.py": BIASED})

    def interrupt_run(finished_count, job_count):
        if finished_count:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        harness.grade_class({"a.py": CORRECT}, report_progress=interrupt_run)
    with pytest.raises(InputError, match="did not finish"):
        harness.export_sheet(SHEET)
    outcome = harness.grade_class(executor=object())
    assert [(change.before, change.after) for change in outcome.score_changes] == [(6, 9)]


def test_a_slow_result_is_committed_while_the_next_job_is_still_running(harness):
    slow = make_solution("import time\ntime.sleep(0.6)\n")
    endless = make_solution("import time\ndef double(x):\n    time.sleep(600)\n")
    write_tree(harness.download_directory, {"a.py": slow, "b.py": endless})
    command = [sys.executable, "-m", "fairmark", "grade", "spread", harness.download_directory]
    command += ["--out", harness.output_directory, "--jobs", "1"]
    with subprocess.Popen(command, cwd=harness.course_directory) as process:
        try:
            wait_until((harness.output_directory / "results/a.json").exists)
        finally:
            process.kill()
    assert execute_sql(harness.output_directory, "SELECT student FROM results") == [("a",)]


def test_two_runs_cannot_share_an_output_directory(harness):
    message = r"Cannot lock output directory '.*out': another fairmark process .* \(timeout 3 s\)"
    with harness.acquire_lock(), pytest.raises(InputError, match=message):
        harness.grade_class({"a.py": CORRECT})


def test_an_output_directory_inside_the_download_is_not_a_student(harness):
    out = harness.download_directory / "graded"
    harness.grade_class({"a.py": CORRECT}, out=out)
    harness.grade_class(out=out)
    assert [row["student"] for row in read_rows(out / "grades.csv")] == ["a"]


def test_a_machine_that_cannot_confine_refuses_and_names_the_alternatives(
    tmp_path, course, monkeypatch
):
    monkeypatch.setattr("sys.platform", "darwin")
    with pytest.raises(InputError, match=r"needs Linux.*container.*WSL.*--trust"):
        GradingHarness(tmp_path, course).grade_class({"a.py": CORRECT})


def test_names_survive_an_ascii_locale(harness):
    download = write_tree(harness.directory / "class.zip", {"Zoë.py": CORRECT, "b/μ.py": CORRECT})
    arguments = ("grade", "spread", download, "--out", harness.output_directory)
    assert harness.run_command(*arguments, env=os.environ | ASCII_LOCALE).returncode == 0
    assert harness.read_grades("score") == {"Zoë": "9", "b": "9"}
    assert "nothing was graded again" in harness.run_command(*arguments).stdout
