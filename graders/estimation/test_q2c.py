"""q2c. Maximum likelihood."""

import numpy as np
from hidden_problems import generate_fit_problems
from posteriors import build_regression_log_likelihood
from sales_data import FIT_TOLERANCE, FOUR_POINTS, FOUR_POINTS_FIT, generate_fit, simulate_sales

from fairmark import assert_close, check


@check(points=1)
def test_likelihood_example(student):
    """neg_log_likelihood matches the worked example"""
    got = student.neg_log_likelihood(np.array([3, -0.15, 0.2]), *FOUR_POINTS)
    assert_close(got, -1.2619975)


@check(points=1)
def test_impossible_sigma(student):
    """neg_log_likelihood is inf when sigma is zero or less"""
    for sigma in [-0.2, 0]:
        assert_close(student.neg_log_likelihood(np.array([3, -0.15, sigma]), *FOUR_POINTS), np.inf)


@check(points=1, hidden=True)
def test_likelihood_fresh(student, rng):
    """neg_log_likelihood is right for other data, even where the likelihood itself underflows"""
    for row_count in [10, 50, 3000]:
        x, y = simulate_sales(rng, row_count, generate_fit(rng))
        params = np.array(generate_fit(rng))
        expected = row_count * np.log(2 * np.pi) / 2 - build_regression_log_likelihood(x, y)(
            *params
        )
        assert_close(student.neg_log_likelihood(params, x, y), expected, atol=1e-6)


@check(points=1)
def test_fit_example(student):
    """fit_mle matches the worked example"""
    assert_close(student.fit_mle(*FOUR_POINTS), FOUR_POINTS_FIT, **FIT_TOLERANCE)


@check(points=2, hidden=True)
def test_fit_fresh(student, rng):
    """fit_mle finds the maximum for other data, small samples included"""
    for data, fit in generate_fit_problems(rng):
        assert_close(student.fit_mle(*data), fit, **FIT_TOLERANCE)
