"""q8. The posterior mean."""

import numpy as np
from exact_values import generate_small_experiment
from experiments import draws_and_data
from hypothesis import given, settings
from worked_example import BIOASSAY, SIX_DRAWS, TWO_DRAWS

from fairmark import as_array, assert_close, assert_estimate, check

MEAN_NAMES = ["the mean of alpha", "the mean of beta"]


@check(points=1)
def test_mean_examples(student):
    """posterior_mean matches the worked examples"""
    assert_close(student.posterior_mean(*SIX_DRAWS), (0.503, 8.275), atol=5e-4)
    assert_close(student.posterior_mean(*TWO_DRAWS), (-0.5294, 1.1110), atol=5e-5)


@check(points=1, hidden=True)
@settings(max_examples=3)
@given(case=draws_and_data)
def test_mean_fresh(student, reference, case):
    """posterior_mean is right for other draws and other experiments"""
    assert_close(student.posterior_mean(*case), reference.posterior_mean(*case), atol=1e-9)


@check(points=1)
def test_mcse_examples(student):
    """posterior_mean_mcse matches the worked examples"""
    assert_close(student.posterior_mean_mcse(*SIX_DRAWS), (0.3032, 4.4794), atol=5e-5)
    assert_close(student.posterior_mean_mcse(*TWO_DRAWS), (0.3536, 0.7420), atol=5e-5)


@check(points=1, hidden=True)
@settings(max_examples=3)
@given(case=draws_and_data)
def test_mcse_fresh(student, reference, case):
    """posterior_mean_mcse is right for other draws and other experiments"""
    expected = reference.posterior_mean_mcse(*case)
    assert_close(student.posterior_mean_mcse(*case), expected, atol=1e-6)


@check(points=1)
def test_estimate(student):
    """estimate_posterior_mean finds the posterior mean of the handout's experiment"""
    estimate_100, estimate_200 = (
        as_array(student.estimate_posterior_mean(BIOASSAY, size, np.random.default_rng(5)), (2,))
        for size in [100, 200]
    )
    assert np.any(estimate_100 != estimate_200), (
        "100 draws and 200 give the same answer. Is n_draws used?"
    )
    assert_estimate(
        lambda rng: student.estimate_posterior_mean(BIOASSAY, 4000, rng),
        [0.9690, 10.5908],
        se=[0.0200, 0.106],
        name=MEAN_NAMES,
    )


@check(points=2, hidden=True)
def test_estimate_fresh(student, rng):
    """estimate_posterior_mean finds the posterior mean of another experiment"""
    data, mean, error = generate_small_experiment(int(rng.integers(2**32)))
    assert_estimate(
        lambda rng: student.estimate_posterior_mean(data, 6000, rng),
        mean,
        se=error / np.sqrt(6000),
        name=MEAN_NAMES,
    )
