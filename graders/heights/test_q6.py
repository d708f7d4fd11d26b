"""q6. The error of the regression."""

from hypothesis import given, settings
from populations import samples_with_draws
from worked_example import DRAWS, HEIGHTS, WEIGHTS

from fairmark import assert_close, check


@check(points=1)
def test_worked_examples(student):
    """regression_error matches the worked examples"""
    assert_close(student.regression_error(HEIGHTS, WEIGHTS, DRAWS), 7)
    assert_close(student.regression_error(HEIGHTS, WEIGHTS[::-1], DRAWS), 23)


@check(points=1, hidden=True)
@settings(max_examples=3)
@given(sample=samples_with_draws)
def test_fresh_data(student, reference, sample):
    """regression_error is right for other people and other draws"""
    assert_close(student.regression_error(*sample), reference.regression_error(*sample))
