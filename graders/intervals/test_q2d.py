"""q2d. The next game."""

from functools import lru_cache

import numpy as np
from scipy import special, stats

from fairmark import assert_sample, check


@lru_cache(maxsize=4)
def build_rates_and_predictive(shape, rate, size):
    """Return `size` shuffled quantiles of Gamma(`shape`, `rate`), and the counts' distribution."""
    quantiles = special.gammaincinv(shape, (np.arange(size) + 0.5) / size) / rate
    predictive = stats.nbinom(shape, rate / (rate + 1))
    return np.random.default_rng(size).permutation(quantiles), predictive


def assert_predictive_draws(predict_goals, shape, rate, size):
    """Assert that `predict_goals` is right for `size` rates from Gamma(`shape`, `rate`)."""
    rates, predictive = build_rates_and_predictive(shape, rate, size)
    assert_sample(
        lambda rng: predict_goals(rates.copy(), rng), predictive, size=size, names=["the goals"]
    )


@check(points=1)
def test_example(student):
    """predict_goals gives one count a draw, with the mean and variance of the worked example"""
    assert_predictive_draws(student.predict_goals, 20, 5.25, size=8000)


@check(points=2, hidden=True)
def test_wide_posterior(student, rng):
    """predict_goals carries both uncertainties when lam is poorly known"""
    shape, rate = rng.uniform(1.5, 2.5), rng.uniform(0.6, 0.9)
    assert_predictive_draws(student.predict_goals, shape, rate, size=int(rng.integers(5000, 7000)))
