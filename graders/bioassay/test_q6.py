"""q6. Effective sample size."""

import numpy as np
from experiments import draws_and_data
from hypothesis import given, settings
from worked_example import BIOASSAY, SIX_DRAWS, TWO_DRAWS

from fairmark import assert_close, check


@check(points=1)
def test_worked_examples(student):
    """s_eff matches the worked examples, and counts equal weights in full"""
    assert_close(student.s_eff(*SIX_DRAWS), 1.354, atol=5e-4)
    assert_close(student.s_eff(*TWO_DRAWS), 289 / 145)
    assert_close(student.s_eff(np.full(10, 1.0), np.full(10, 8.0), BIOASSAY), 10)


@check(points=2, hidden=True)
@settings(max_examples=3)
@given(case=draws_and_data)
def test_fresh_data(student, reference, case):
    """s_eff is right for other draws and other experiments"""
    assert_close(student.s_eff(*case), reference.s_eff(*case))
