import pytest
from courses import build_course

from fairmark.formats import resolve_assignment
from fairmark.grading.grader import Grader


@pytest.fixture
def course(tmp_path):
    """A fresh copy of the small course `spread`."""
    return build_course(tmp_path / "course")


@pytest.fixture(scope="session")
def grader(tmp_path_factory):
    """A warm, confined grader of `spread`, shared because starting one is the slow part."""
    assignment = resolve_assignment("spread", build_course(tmp_path_factory.mktemp("course")).root)
    with Grader(assignment, seed=1) as grader:
        yield grader
