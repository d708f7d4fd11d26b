"""q7. Back to kilograms."""

from hypothesis import given, settings
from populations import samples_with_draws
from worked_example import DRAWS, WEIGHTS

from fairmark import assert_close, check


@check(points=1)
def test_worked_examples(student):
    """cm_per_kg matches the worked example, and halves when the weights double"""
    assert_close(student.cm_per_kg(WEIGHTS, DRAWS), 0.8)
    assert_close(student.cm_per_kg(2 * WEIGHTS, DRAWS), 0.4)


@check(points=1, hidden=True)
@settings(max_examples=3)
@given(sample=samples_with_draws)
def test_fresh_data(student, reference, sample):
    """cm_per_kg is right for other people and other draws"""
    _, weights, draws = sample
    assert_close(student.cm_per_kg(weights, draws), reference.cm_per_kg(weights, draws))
