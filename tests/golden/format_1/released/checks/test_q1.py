# Public checks. Grading uses the course's own copy, so editing this changes no mark.
import numpy as np
import pytest
from fairmark import assert_close, check


@check(points=1)
@pytest.mark.parametrize(("values", "expected"), [([4, 4], 4), ([1, 2, 6], 3)])
def test_examples(student, values, expected):
    """mean matches the worked examples"""
    assert_close(student.mean(np.array(values, dtype=float)), expected)
