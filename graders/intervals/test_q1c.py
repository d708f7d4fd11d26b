"""q1c. Coverage."""

import numpy as np
import pytest
from hidden_problems import Z, compute_coverage

from fairmark import assert_rate, check


@check(points=2)
@pytest.mark.parametrize(("mu", "exact"), [(0, [0.96018, 0.98363]), (1, [0.95017, 0.79366])])
def test_examples(student, mu, exact):
    """coverage is right for the handout's experiment, at kappa0 = 1 and 5"""
    assert_rate(
        lambda rng: student.coverage(mu, np.array([1, 5]), 10, 1000, rng),
        exact,
        n=1000,
        name=["the coverage at kappa0 = 1", "the coverage at kappa0 = 5"],
    )


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """coverage uses the given mean, priors, sample size and number of data sets"""
    mu, n = -rng.uniform(1.2, 1.5), int(rng.integers(22, 30))
    kappa0s = np.array([9, 0.5, 14, 4, 30]) * rng.uniform(0.9, 1.1, 5)
    assert_rate(
        lambda rng: student.coverage(mu, kappa0s, n, 397, rng),
        compute_coverage(mu, kappa0s, n),
        n=397,
        whole=True,
        name="the coverage",
    )


@check(points=1, hidden=True)
def test_firm_prior(student, rng):
    """coverage is right for a very firm prior, where the interval's exact length matters"""
    n, kappa0s = 3, np.array([0.2, rng.uniform(200, 300)])
    # With this mu, the interval of the concentrated prior covers it in half of the data sets.
    mu = Z * np.sqrt(kappa0s[1] + n) / kappa0s[1]
    assert_rate(
        lambda rng: student.coverage(mu, kappa0s, n, 2000, rng),
        compute_coverage(mu, kappa0s, n),
        n=2000,
        name="the coverage",
    )
