"""Loading otter's autograders."""

import json

import pytest
from courses import make_notebook
from otter_bundles import BUNDLE_FILES, make_doctest_file, write_bundle

from fairmark.errors import GraderError, InputError
from fairmark.formats import load_assignment
from fairmark.formats.otter.bundle import find_autograder
from fairmark.formats.otter.loader import OtterFormat
from fairmark.formats.otter.test_files import share_points
from fairmark.intake.selection import ExpectedSubmission, select_main_file


@pytest.mark.parametrize(
    ("total", "stated", "shares"),
    [
        (None, [None, None], [0.5, 0.5]),
        (None, [0, None], [0, 1]),
        (None, [2, None], [2, 0]),
        (5, [1, None, None], [1, 2, 2]),
        ([3, 4], [1, None], [3, 4]),
    ],
)
def test_points_are_shared_by_otters_rules(total, stated, shares):
    assert share_points(total, stated) == shares


def test_tests_may_be_in_the_instructors_notebook(tmp_path):
    test = {"name": "q1", "points": 3, "suites": [{"cases": [{"code": ">>> x\n1"}]}]}
    notebook = {"cells": [], "metadata": {"otter": {"tests": {"q1": test}}}}
    (path := tmp_path / "hw.ipynb").write_text(json.dumps(notebook))
    (case,) = load_assignment(path).questions[0].inline_cases
    assert (case.points, case.hidden) == (3, True)


@pytest.mark.parametrize(
    ("files", "error_type", "message"),
    [
        (
            {"tests/q1.py": make_doctest_file("q1", ("", True), points=[1, 2])},
            GraderError,
            r"q1 .* lists 2 points for 1 cases",
        ),
        (
            {"tests/q1.py": make_doctest_file("q1", (">>>x", True))},
            GraderError,
            "q1 .* lacks blank",
        ),
        ({}, InputError, "no otter tests"),
        ({"otter_config.json": '{"plugins": ["x"]}'}, InputError, "plugins"),
    ],
)
def test_a_bundle_that_cannot_be_graded_gives_the_cause(tmp_path, files, error_type, message):
    with pytest.raises(error_type, match=message):
        load_assignment(write_bundle(tmp_path, files))


def test_a_notebook_is_preferred_to_the_scripts_beside_it(tmp_path):
    assignment = load_assignment(write_bundle(tmp_path, BUNDLE_FILES))
    expected = ExpectedSubmission(assignment.slug, assignment.stubs, assignment.prefers_notebook)
    files = {"hw.py": b"x = 1", "final.ipynb": make_notebook("x = 2").encode()}
    assert select_main_file(files, expected).main == "final.ipynb"


def test_every_path_in_a_dist_resolves_to_its_zip(tmp_path):
    for name in ("autograder", "student"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "hw.ipynb").touch()
    with pytest.raises(InputError, match="no autograder zip"):
        find_autograder(tmp_path)
    (archive := tmp_path / "autograder/hw-autograder_2027.zip").touch()
    for path in (".", "autograder", "student", "autograder/hw.ipynb", "student/hw.ipynb", archive):
        assert OtterFormat().matches_path(tmp_path / path)
        assert find_autograder(tmp_path / path) == archive


def test_a_damaged_autograder_zip_gives_the_cause(tmp_path):
    path = write_bundle(tmp_path, BUNDLE_FILES)
    head, name, rest = path.read_bytes().partition(b"tests/q1.py")
    path.write_bytes(head + name + b"\xff" + rest[1:])
    with pytest.raises(InputError, match="Cannot read the otter autograder"):
        load_assignment(path)
