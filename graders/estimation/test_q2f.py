"""q2f. Sampling."""

from functools import cache

import numpy as np
from hidden_problems import generate_small_sample_problem
from posteriors import make_axis
from sales_data import AVOCADO_FIT, X_MEAN, X_SD, simulate_sales

from fairmark import Grid, assert_draws, check

ROW_COUNT = 200


@cache
def build_avocado_posterior():
    """Return the posterior for 200 rows with the handout's fit.

    The priors are omitted, because they shift it by less than 0.01 sd.
    """
    a, b, s = AVOCADO_FIT

    def compute_log_density(intercept, slope, sigma):
        mean_square = s**2 + (intercept - a + X_MEAN * (slope - b)) ** 2 + (X_SD * (slope - b)) ** 2
        return -ROW_COUNT * (np.log(sigma) + mean_square / (2 * sigma**2))

    axes = {
        "intercept": make_axis(a, 0.6),
        "slope": make_axis(b, 0.052),
        "sigma": make_axis(0.34, 0.1, 25),
    }
    return Grid(compute_log_density, **axes)


def assert_posterior_draws(student, x, y, posterior):
    """Assert that the sampler draws from `posterior` for the data `x` and `y`."""
    assert_draws(
        lambda rng: student.sample_price(x, y, rng),
        posterior,
        model=lambda: student.price_model(x, y),
    )


@check(points=2)
def test_like_the_avocados(student, rng):
    """sample_price draws from the posterior for 200 rows like the avocados"""
    x, y = simulate_sales(rng, ROW_COUNT, AVOCADO_FIT)
    assert_posterior_draws(student, x, y, build_avocado_posterior())


@check(points=2, hidden=True, needs=test_like_the_avocados)
def test_fresh(student, rng):
    """sample_price draws from the posterior for a small, noisy sample, where the priors matter"""
    (x, y), posterior = generate_small_sample_problem(rng.integers(2**32))
    assert_posterior_draws(student, x, y, posterior)
