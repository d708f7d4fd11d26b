"""q1d. The coverage plot."""

import numpy as np

from fairmark import assert_curve, assert_labelled, check


def assert_both_curves(figure, kappa0s, coverage_mu0, coverage_mu1):
    """Assert that `figure` plots `coverage_mu0` and `coverage_mu1` against `kappa0s`."""
    assert_curve(figure, coverage_mu0, kappa0s, name="the coverage for mu = 0")
    assert_curve(figure, coverage_mu1, kappa0s, name="the coverage for mu = 1")


@check(points=1)
def test_example(student):
    """plot_coverage draws both curves against kappa0, on labelled axes"""
    # Arbitrary values, because the true ones are the answer to q1c.
    curves = (
        np.arange(1, 6),
        np.array([0.9, 0.7, 0.8, 0.6, 0.9]),
        np.array([0.5, 0.6, 0.3, 0.4, 0.2]),
    )
    figure = student.plot_coverage(*curves)
    assert_both_curves(figure, *curves)
    assert_labelled(figure)


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """plot_coverage draws the values that it is given"""
    kappa0s = np.cumsum(rng.integers(1, 5, 12)) + 1
    curves = kappa0s, np.sort(rng.uniform(0.9, 1, 12)), np.sort(rng.uniform(0, 0.95, 12))[::-1]
    assert_both_curves(student.plot_coverage(*curves), *curves)
