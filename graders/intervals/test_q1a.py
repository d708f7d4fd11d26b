"""q1a. The posterior and its interval."""

import numpy as np
from hidden_problems import generate_normal_problem
from hypothesis import given, settings
from random_data import build_seeded_strategy

from fairmark import assert_close, check

Y = np.array([0.5, 1.5, 1.0, 2.0])
QUANTILE_TOLERANCE = {"rtol": 0, "atol": 1e-4}  # 1.96 and 1.95996 pass, and 2 does not


@check(points=1)
def test_params_example(student):
    """posterior_params matches the worked example"""
    assert_close(student.posterior_params(Y, 5), (5 / 9, 1 / 3))


@check(points=1, hidden=True)
@settings(max_examples=4)
@given(sample=build_seeded_strategy(generate_normal_problem))
def test_params_fresh(student, reference, sample):
    """posterior_params is right for other data and other priors"""
    assert_close(student.posterior_params(*sample), reference.posterior_params(*sample))


@check(points=1)
def test_interval_example(student):
    """credible_interval matches the worked example, and mirrors with the data"""
    assert_close(student.credible_interval(Y, 5), (-0.09778, 1.20889), **QUANTILE_TOLERANCE)
    assert_close(student.credible_interval(-Y, 5), (-1.20889, 0.09778), **QUANTILE_TOLERANCE)


@check(points=1, hidden=True)
@settings(max_examples=4)
@given(sample=build_seeded_strategy(generate_normal_problem))
def test_interval_fresh(student, reference, sample):
    """credible_interval is right for other data and other priors"""
    expected = reference.credible_interval(*sample)
    assert_close(student.credible_interval(*sample), expected, **QUANTILE_TOLERANCE)
