# Public checks. Grading uses the course's own copy, so editing this changes no mark.
from hypothesis import given, settings
from hypothesis import strategies as st
from fairmark import assert_close, check


@check(points=1)
@settings(max_examples=10)
@given(x=st.integers(0, 1000))
def test_integers(student, x):
    """double doubles an integer"""
    assert_close(student.double(x), x + x)
