import json

import pytest
from courses import make_solution, run_command, write_files


@pytest.fixture
def handout_directory(course):
    return course.get_assignment("spread").handout_directory


def check_source(handout_directory, source, *arguments):
    (handout_directory / "spread.py").write_text(source, encoding="utf-8")
    return run_command("check", *arguments, cwd=handout_directory)


def test_a_full_score_ends_with_the_remaining_points(handout_directory):
    process = check_source(handout_directory, make_solution())
    assert process.returncode == 0
    assert " ".join(process.stdout.split()).endswith(
        "Public checks: 3 of 3 points. 6 more points are in hidden checks, which run when your "
        "work is graded, and 2 more points are marked by a person."
    )


def test_a_failure_shows_the_call_values_output_and_hint(handout_directory):
    process = check_source(
        handout_directory,
        make_solution("def variance(v): print('[b]\\x1b[2J'); return np.var(v)"),
        "-q",
        "q2",
    )
    assert process.returncode == 1
    lines = [" ".join(line.split()) for line in process.stdout.splitlines()]
    assert "call variance(array([1.0, 2.0, 6.0]))" in lines
    assert "got 4.6666667" in lines
    assert "printed [b][2J" in lines
    assert "hint How many degrees of freedom are left?" in lines
    assert "q1" not in process.stdout


def test_one_cause_gives_one_message(handout_directory):
    process = check_source(
        handout_directory, make_solution().replace("import numpy as np", "import nunpy as np")
    )
    assert "NameError" not in process.stdout
    assert process.stdout.count("import nunpy as np") == 1


def test_json_is_the_result_record(handout_directory):
    record = json.loads(
        check_source(handout_directory, make_solution("def double(x): return x"), "--json").stdout
    )
    assert (record["format"], record["score"], record["max_score"]) == (1, 2, 3)


def test_a_helper_module_and_the_data_are_available(handout_directory):
    write_files(handout_directory, {"tools.py": "two = int(open('data/x.csv').read().split()[-1])"})
    source = make_solution("from tools import two\ndef double(x): return two * x")
    assert check_source(handout_directory, source).returncode == 0


def test_a_usage_error_exits_with_2_and_names_the_cause(handout_directory, tmp_path):
    for process, message in (
        (check_source(handout_directory, make_solution(), "-q", "q9"), "no question 'q9'"),
        (run_command("check", cwd=tmp_path), "Run this in an assignment's"),
    ):
        assert process.returncode == 2
        assert message in process.stderr


def test_pytest_checks_the_reference_or_any_file(course, tmp_path):
    assert "6 passed" in run_command("graders", cwd=course.root, module="pytest").stdout
    (tmp_path / "mine.py").write_text(make_solution("def mean(values): return 3.0"))
    options = ("graders/spread", "--submission", tmp_path / "mine.py")
    process = run_command(*options, cwd=course.root, module="pytest")
    assert "1 failed, 5 passed" in process.stdout
    assert "FAILED graders/spread/test_q1.py::test_fresh" in process.stdout


def test_the_pytest_plugin_ignores_other_projects(tmp_path):
    files = {"release.json": "{}", "assignment.toml": "", "test_it.py": "def test_it(): assert 1"}
    write_files(tmp_path, files)
    assert "1 passed" in run_command(cwd=tmp_path, module="pytest").stdout


def test_a_file_that_cannot_be_written_exits_with_2(handout_directory):
    (handout_directory / "spread.py").write_text(make_solution(), encoding="utf-8")
    (handout_directory / "spread-submission.zip").mkdir()
    process = run_command("submit", cwd=handout_directory)
    assert process.returncode == 2
    assert process.stderr.endswith("spread-submission.zip: Is a directory.\n")
