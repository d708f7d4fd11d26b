"""Compares the command line's outputs with expected/, first written by fairmark 0.1.0.

A failure of a `test_*scores*` or `test_*exports*` test means that a grade changed. If only other
tests fail, wording or layout changed. `update.py` regenerates expected/.
"""

import csv
import io
import json
from fnmatch import fnmatch

import pytest
from golden import inputs, outputs
from golden.commands import export_gradebooks
from golden.format_1_fixtures import copy_format_1_directory


@pytest.fixture(scope="module", params=["native", "otter"])
def class_name(request):
    return request.param


@pytest.fixture(scope="module")
def class_outputs(class_name, tmp_path_factory):
    """The actual and the expected files of one class."""
    actual = outputs.collect_class_outputs(class_name, tmp_path_factory.mktemp(class_name))
    return actual, outputs.read_expected(class_name)


@pytest.fixture(scope="module")
def check_outputs(tmp_path_factory):
    actual = outputs.collect_check_outputs(tmp_path_factory.mktemp("check"))
    return actual, outputs.read_expected("check")


def assert_files_equal(actual_and_expected, pattern, parse=str):
    """Compare the names of the files that match `pattern`, then each file after `parse`."""
    actual, expected = (
        {name: text for name, text in files.items() if fnmatch(name, pattern)}
        for files in actual_and_expected
    )
    assert expected, f"no expected file matches {pattern!r}"
    assert sorted(actual) == sorted(expected)
    for name in expected:
        assert parse(actual[name]) == parse(expected[name]), name


def parse_scores(text):
    return outputs.summarize_scores(json.loads(text))


def parse_cell(text):
    try:
        return float(text)
    except ValueError:
        return text


def parse_table(text):
    return [[parse_cell(cell) for cell in row] for row in csv.reader(io.StringIO(text))]


def parse_grades_without_notes(text):
    header, *rows = parse_table(text)
    return [dict(zip(header, row, strict=True)) | {"notes": None} for row in rows]


def test_result_scores(class_outputs):
    assert_files_equal(class_outputs, "results/*", parse_scores)


def test_result_records(class_outputs):
    assert_files_equal(class_outputs, "results/*", json.loads)


def test_grades_table_scores(class_outputs):
    assert_files_equal(class_outputs, "*grades.csv", parse_grades_without_notes)


@pytest.mark.parametrize("file_name", ["grades.csv", "files.csv", "marks.csv"])
def test_tables(class_outputs, file_name):
    assert_files_equal(class_outputs, f"*{file_name}", parse_table)


def test_exports(class_outputs):
    assert_files_equal(class_outputs, "exports/*")


def test_feedback_pages(class_outputs):
    assert_files_equal(class_outputs, "feedback/*")


def test_marking_pages(class_name, class_outputs):
    if class_name == "otter":
        assert [name for name in class_outputs[0] if name.startswith("marking/")] == []
    else:
        assert_files_equal(class_outputs, "marking/*")


def test_class_report(class_outputs):
    assert_files_equal(class_outputs, "*report.txt")


def test_check_scores(check_outputs):
    assert_files_equal(check_outputs, "*.json", parse_scores)


def test_check_records(check_outputs):
    assert_files_equal(check_outputs, "*.json", json.loads)


def test_check_terminal_output(check_outputs):
    assert_files_equal(check_outputs, "*.txt")


@pytest.mark.parametrize("name", ["native", "otter"])
def test_format_1_exports(name, tmp_path):
    output_directory = copy_format_1_directory(name, tmp_path / "graded")
    actual = export_gradebooks(name, output_directory)
    assert_files_equal((actual, outputs.read_expected(f"format_1_{name}")), "exports/*")


def test_format_1_release_gives_the_same_result_and_hint(tmp_path):
    actual = outputs.collect_released_outputs(tmp_path)
    variance_check = json.loads(actual["wrong.py.json"])["questions"][1]["checks"][1]
    assert variance_check["hint"] == "How many degrees of freedom are left?"
    assert_files_equal((actual, outputs.read_expected("released")), "*.json", json.loads)


@pytest.mark.slow
@pytest.mark.parametrize("slug", inputs.REPOSITORY_MISTAKES)
def test_repository_scores(slug, tmp_path):
    expected = json.loads(outputs.read_expected("repository")[f"{slug}.json"])
    assert outputs.collect_repository_scores(slug, tmp_path) == expected
