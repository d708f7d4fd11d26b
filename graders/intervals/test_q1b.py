"""q1b. The interval's length."""

import numpy as np
from hidden_problems import compute_interval_length
from worked_example import KAPPA0S, LENGTHS

from fairmark import assert_close, assert_curve, assert_labelled, check


@check(points=1)
def test_lengths_example(student):
    """interval_lengths matches the worked example"""
    assert_close(student.interval_lengths(KAPPA0S, 10), LENGTHS, atol=1e-4)


@check(points=1, hidden=True)
def test_lengths_fresh(student, rng):
    """interval_lengths is right for other priors and other sample sizes"""
    for n in [int(rng.integers(1, 8)), int(rng.integers(15, 200))]:
        kappa0s = rng.uniform(0.2, 40, rng.integers(4, 9))
        assert_close(
            student.interval_lengths(kappa0s, n), compute_interval_length(kappa0s, n), rtol=1e-3
        )


@check(points=1)
def test_plot_example(student):
    """plot_interval_lengths draws the lengths against kappa0, on labelled axes"""
    figure = student.plot_interval_lengths(np.arange(1, 26), 10)
    assert_curve(figure, LENGTHS, KAPPA0S, name="the interval's length")
    assert_labelled(figure)


@check(points=1, hidden=True)
def test_plot_fresh(student, rng):
    """plot_interval_lengths is right for other priors and another sample size"""
    kappa0s, n = np.arange(2, rng.integers(30, 50), 2), int(rng.integers(14, 30))
    figure = student.plot_interval_lengths(kappa0s, n)
    assert_curve(
        figure, lambda k: compute_interval_length(k, n), kappa0s, name="the interval's length"
    )
