# Public checks. Grading uses the course's own copy, so editing this changes no mark.
from samples import EXAMPLE
from fairmark import assert_close, check


@check(points=1)
def test_example(student):
    """standard_error matches the worked example"""
    assert_close(student.standard_error(EXAMPLE), 1.527525)
