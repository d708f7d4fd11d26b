"""q3b. A posterior probability."""

import numpy as np
from hypothesis import given, settings
from random_data import build_seeded_strategy

from fairmark import assert_close, check


def generate_tied_values(rng):
    """Return skewed values, and a threshold that some of them equal."""
    values = np.round(rng.uniform(-20, 60) + rng.gamma(2, 3, rng.integers(20, 200)))
    return values, float(rng.choice(values))


@check(points=1)
def test_example(student):
    """prob_greater matches the worked example"""
    assert_close(student.prob_greater(np.array([98.0, 100, 101, 104, 110]), 100), 0.6)


@check(points=1, hidden=True)
@settings(max_examples=4)
@given(case=build_seeded_strategy(generate_tied_values))
def test_fresh(student, reference, case):
    """prob_greater is right for other values and other thresholds"""
    assert_close(student.prob_greater(*case), reference.prob_greater(*case))
