"""q4. Normalised weights."""

import numpy as np
import pandas as pd
from experiments import draws_and_data
from hypothesis import given, settings
from worked_example import SIX_DRAWS, TWO_DRAWS

from fairmark import assert_close, check


@check(points=1)
def test_worked_examples(student):
    """normalized_importance_weights matches the worked examples"""
    expected = [0.045, 0, 0.852, 0.103, 0, 0]
    assert_close(student.normalized_importance_weights(*SIX_DRAWS), expected, atol=5e-4)
    assert_close(student.normalized_importance_weights(*TWO_DRAWS), [8 / 17, 9 / 17])


@check(points=1, hidden=True)
@settings(max_examples=3)
@given(case=draws_and_data)
def test_fresh_data(student, reference, case):
    """normalized_importance_weights is right for other draws and other experiments"""
    expected = reference.normalized_importance_weights(*case)
    assert_close(student.normalized_importance_weights(*case), expected, atol=1e-9)


@check(points=1, hidden=True, needs=test_fresh_data)
def test_large_experiment(student, reference, rng):
    """normalized_importance_weights survives log weights near -2,000"""
    x = np.linspace(-1, 1, 6).round(1)
    data = pd.DataFrame({"x": x, "n": 520, "y": rng.binomial(520, 0.5 + 0.23 * x)})
    # The last draw fits far worse than the others, as some draws from a prior always do.
    alpha = np.append(rng.normal(0, 0.05, 19), 2.0)
    beta = np.append(rng.normal(1, 0.05, 19), 1.0)
    expected = reference.normalized_importance_weights(alpha, beta, data)
    assert_close(student.normalized_importance_weights(alpha, beta, data), expected, atol=1e-9)
