"""q2c. Draws against the exact density."""

import numpy as np
from scipy import stats

from fairmark import assert_curve, assert_histogram, assert_labelled, check


def assert_histogram_and_density(figure, draws, a_post, b_post):
    """Assert that `figure` shows a histogram of `draws` and the Gamma(`a_post`, `b_post`) curve."""
    sideways = assert_histogram(figure, draws, density=True)
    assert_curve(
        figure,
        lambda lam: stats.gamma.pdf(lam, a_post, scale=1 / b_post),
        np.quantile(draws, [0.1, 0.9]),
        sideways=sideways,
        name="the exact density",
    )


@check(points=1)
def test_example(student, rng):
    """plot_goals draws a density histogram under the exact density, on labelled axes"""
    case = rng.gamma(20, 1 / 5.25, size=4000), 20, 5.25
    figure = student.plot_goals(*case)
    assert_histogram_and_density(figure, *case)
    assert_labelled(figure)


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """plot_goals shows the draws and the density that it is given, even if they disagree"""
    a_post, b_post = rng.uniform(10, 14), rng.uniform(3.5, 4.5)
    case = rng.gamma(a_post + 1, 1 / b_post, size=2000), a_post, b_post
    assert_histogram_and_density(student.plot_goals(*case), *case)
