"""q4. The error of a constant."""

from hypothesis import given, settings
from populations import samples_with_draws
from worked_example import DRAWS, HEIGHTS

from fairmark import assert_close, check


def drop_weight_coefficient(draws):
    """Return only model 1's parameters from `draws`."""
    return {name: draws[name] for name in ["location", "scale"]}


@check(points=1)
def test_worked_examples(student):
    """constant_error matches the worked examples"""
    assert_close(student.constant_error(HEIGHTS, drop_weight_coefficient(DRAWS)), 15)
    assert_close(student.constant_error(HEIGHTS + 10, drop_weight_coefficient(DRAWS)), 27)


@check(points=1, hidden=True)
@settings(max_examples=3)
@given(sample=samples_with_draws)
def test_fresh_data(student, reference, sample):
    """constant_error is right for other people and other draws"""
    heights, draws = sample[0], drop_weight_coefficient(sample[2])
    assert_close(student.constant_error(heights, draws), reference.constant_error(heights, draws))
