import numpy as np

from fairmark import assert_estimate, check

REPEATS = 20_000


def assert_maximum(expected_maximum, n, rate):
    """Check `expected_maximum` against the mean maximum of `n` Exponential(`rate`) draws."""
    mean_spacings = 1 / (rate * np.arange(1, n + 1))
    se = np.sqrt(np.sum(mean_spacings**2) / REPEATS)
    assert_estimate(lambda rng: expected_maximum(n, rate, REPEATS, rng), mean_spacings.sum(), se=se)


@check(points=1)
def test_five_times(student):
    """expected_maximum is right for five waiting times"""
    assert_maximum(student.expected_maximum, 5, 2)


@check(points=1, hidden=True)
def test_other_rate(student):
    """expected_maximum is right for another number and rate"""
    assert_maximum(student.expected_maximum, 8, 0.4)
