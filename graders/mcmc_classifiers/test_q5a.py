"""q5a. The log likelihood for a known m."""

import math

import numpy as np
from scipy import stats

from fairmark import as_array, assert_close, assert_labelled, assert_peak, check


def assert_log_likelihood(got, without_constant, x, m):
    """Assert that `got` is `without_constant`, with or without log C(`m`, `x`) added."""
    got, constant = as_array(got, np.shape(without_constant)), math.log(math.comb(m, x))
    has_constant = np.all(got - without_constant > constant / 2)
    assert_close(got, np.add(without_constant, has_constant * constant), atol=1e-5)


def compute_log_likelihood(lam, x, m=10):
    """Return the log likelihood of `lam` for `x` busy booths of `m`, without the constant."""
    return stats.binom.logpmf(m - x, m, np.exp(-lam / (240 * m))) - math.log(math.comb(m, x))


@check(points=1)
def test_examples(student):
    """toll_log_likelihood matches the worked example, and another with m = 8"""
    lam = np.array([500.0, 2000.0, 6000.0])
    got = student.toll_log_likelihood(lam, 6)
    assert_log_likelihood(got, [-10.859182, -6.754645, -10.513903], 6, 10)
    got = student.toll_log_likelihood(lam, 2, 8)
    assert_log_likelihood(got, [-4.508213, -7.120404, -18.839863], 2, 8)


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """toll_log_likelihood is right for other rates, counts and numbers of booths"""
    for x, m in [(1, 10), (9, 10), (int(rng.integers(2, 8)), 9), (8, 8)]:
        lam = rng.uniform(50, 10_000, 6)
        assert_log_likelihood(
            student.toll_log_likelihood(lam, x, m), compute_log_likelihood(lam, x, m), x, m
        )


@check(points=0.5)
def test_labels(student):
    """plot_log_likelihood returns a figure with labelled axes"""
    assert_labelled(student.plot_log_likelihood(6))


@check(points=1.5, hidden=True)
def test_curve(student):
    """plot_log_likelihood shows the log likelihood and its maximum, for small x and for large"""
    for x in [1, 9]:
        peak = -2400 * math.log(1 - x / 10)
        figure = student.plot_log_likelihood(x)
        assert_peak(
            figure, lambda lam, x=x: compute_log_likelihood(lam, x), peak, name="the log likelihood"
        )
