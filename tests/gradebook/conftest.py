import pytest
from grading_harness import GradingHarness


@pytest.fixture
def harness(tmp_path, course, grader):
    return GradingHarness(tmp_path, course, grader)
