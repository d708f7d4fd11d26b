"""Grid against closed forms, and its validation of axes."""

import numpy as np
import pytest
from scipy import stats

from fairmark import Grid, assert_sample
from fairmark.errors import GraderError

IQ = np.array([70, 85, 111, 111, 115, 120, 123])


def compute_iq_log_density(mu, sigma):
    likelihood = stats.norm.logpdf(IQ, mu[:, None], sigma[:, None]).sum(axis=1)
    return likelihood + stats.norm.logpdf(mu, 100, sigma) + stats.gamma.logpdf(sigma, 15)


def compute_ridge_log_density(a, b):
    return -(a**2 + 1.96 * a * b + b**2) / (2 * (1 - 0.98**2))


def test_moments_match_independent_quadrature():
    grid = Grid(compute_iq_log_density, mu=np.linspace(60, 150, 61), sigma=np.linspace(0, 45, 61))
    assert [grid.mean("mu"), grid.sd("mu")] == pytest.approx([104.375, 6.086], abs=1e-3)
    assert [grid.mean("sigma"), grid.sd("sigma")] == pytest.approx([16.965, 2.919], abs=1e-3)


@pytest.mark.parametrize(
    ("distribution", "axis"),
    [
        (stats.norm(), np.linspace(-6, 6, 31)),
        (stats.expon(), np.linspace(0, 15, 151)),
        (stats.lognorm(1), np.geomspace(1e-3, 1e3, 200)),
        (stats.poisson(4), np.arange(15)),
    ],
    ids=["coarse", "bounded", "uneven", "discrete"],
)
def test_a_grid_and_its_closed_form_accept_each_others_draws(distribution, axis):
    log_density = distribution.logpmf if axis.dtype.kind == "i" else distribution.logpdf
    grid = Grid(lambda x: log_density(x), x=axis)
    rng = np.random.default_rng(0)
    assert grid.mean("x") == pytest.approx(distribution.mean(), abs=5e-3)
    assert_sample(lambda rng: distribution.rvs(200_000, rng), grid, size=200_000, rng=rng)
    assert_sample(lambda rng: grid.sample(100_000, rng), {"x": distribution}, size=100_000, rng=rng)


def test_samples_are_no_wider_across_a_ridge_than_the_target():
    axis = np.linspace(-5, 5, 71)
    draws = Grid(compute_ridge_log_density, a=axis, b=axis).sample(50_000, np.random.default_rng(0))
    assert np.var(draws["a"] + draws["b"]) == pytest.approx(0.04, rel=0.025)


@pytest.mark.parametrize(
    ("log_density", "axes", "message"),
    [
        (
            lambda x: -(x**2) / 2,
            {"x": np.linspace(-2, 6, 99)},
            "axis x truncates the lower tail at -2",
        ),
        (
            lambda x: -(x**2) / 2,
            {"x": np.linspace(-100, 100, 99)},
            "axis x is too coarse, with 99 points",
        ),
        (compute_ridge_log_density, dict.fromkeys("ab", np.linspace(-6, 6, 25)), "too coarse"),
        (lambda x: np.sum(x), {"x": np.linspace(0, 1, 99)}, "one value per point"),
        (
            lambda x: np.log(-x),
            {"x": np.linspace(1, 2, 99)},
            "finite maximum on the grid, not -inf",
        ),
        (lambda x: x, {"x": [3, 2, 1]}, r"increasing, not \[3, 2, 1\]"),
        (lambda x: x, {"x": [8.0, 9.0, 10.0]}, "integers if it is discrete"),
        (lambda **_: 0, dict.fromkeys("abcd", np.linspace(0, 1, 99)), "at most"),
    ],
)
def test_an_invalid_grid_raises_grader_error(log_density, axes, message):
    with pytest.raises(GraderError, match=message):
        Grid(log_density, **axes)
