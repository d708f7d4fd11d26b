"""q3. Log importance weights."""

import numpy as np
from experiments import draws_and_data, generate_experiment
from hypothesis import given, settings
from worked_example import SIX_DRAWS, TWO_DRAWS

from fairmark import assert_close, check


@check(points=1)
def test_worked_examples(student):
    """log_importance_weights matches the worked examples"""
    expected = [-8.95, -23.47, -6.02, -8.13, -16.61, -14.57]
    assert_close(student.log_importance_weights(*SIX_DRAWS), expected, atol=0.005)
    assert_close(student.log_importance_weights(*TWO_DRAWS), np.log([8 / 64, 9 / 64]))


@check(points=2, hidden=True)
@settings(max_examples=3)
@given(case=draws_and_data)
def test_fresh_data(student, reference, case):
    """log_importance_weights is right for other draws and other experiments"""
    expected = reference.log_importance_weights(*case)
    assert_close(student.log_importance_weights(*case), expected, atol=1e-6)


@check(points=1, hidden=True, needs=test_fresh_data)
def test_extreme_logits(student, reference, rng):
    """log_importance_weights stays accurate for logits up to ±100"""
    data = generate_experiment(rng, alpha=0, beta=2)
    alpha = np.array([0, 0, 0, 0, 30, -30, 60, -60, 90, -90]) + rng.uniform(-2, 2, 10)
    beta = np.array([35, -35, 95, -95, 5, 5, 30, 30, 5, 5]) + rng.uniform(-2, 2, 10)
    expected = reference.log_importance_weights(alpha, beta, data)
    assert_close(student.log_importance_weights(alpha, beta, data), expected, atol=1e-6)
