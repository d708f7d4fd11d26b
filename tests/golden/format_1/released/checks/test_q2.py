# Public checks. Grading uses the course's own copy, so editing this changes no mark.
from samples import EXAMPLE
from fairmark import as_array, assert_close, check


@check(points=0.5)
def test_type(student):
    """variance returns a number"""
    as_array(student.variance(EXAMPLE), ())


@check(points=1, needs=test_type)
def test_example(student):
    """variance matches the worked example"""
    assert_close(student.variance(EXAMPLE), 7)
