"""The digest and the data files of a loaded native assignment."""

import pytest
from courses import build_course, write_files

from fairmark.formats import resolve_assignment


def compute_digest(course):
    return resolve_assignment("spread", course.root).digest


@pytest.mark.parametrize(
    "name", ["graders/spread/spread.py", "graders/spread/a/t/x.csv", "graders/spread/b/t/x.csv"]
)
def test_the_digest_distinguishes_files_with_the_same_name(tmp_path, name):
    files = dict.fromkeys(["graders/spread/a/t/x.csv", "graders/spread/b/t/x.csv", name], "1")
    course = build_course(tmp_path, files)
    original_digest = compute_digest(course)
    write_files(tmp_path, {name: "2"})
    assert compute_digest(course) != original_digest


def test_the_digest_does_not_depend_on_the_course_path(tmp_path):
    first, second = (build_course(tmp_path / name) for name in "ab")
    assert compute_digest(first) == compute_digest(second)


def test_the_digest_covers_shared_files_but_not_other_assignments(course):
    original_digest = compute_digest(course)
    write_files(course.root, {"graders/other/assignment.toml": "changed"})
    assert compute_digest(course) == original_digest
    write_files(course.root, {"graders/tables/quantiles.csv": "changed"})
    assert compute_digest(course) != original_digest


def test_real_data_replaces_simulated_data_and_partial_downloads_are_ignored(course):
    files = {"more/b.csv": "simulated", "real/more/b.csv": "real", "real/tmp1234": "partial"}
    write_files(course.get_assignment("spread").data_directory, files)
    expected = {"data/x.csv": b"x\n1\n2\n", "data/more/b.csv": b"real"}
    assert resolve_assignment("spread", course.root).files == expected
