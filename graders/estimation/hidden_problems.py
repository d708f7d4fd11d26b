"""Random problems for the hidden checks, and their exact solutions."""

from functools import lru_cache

import numpy as np
from answers import unpack_answer
from posteriors import (
    build_regression_log_likelihood,
    compute_normal_logpdf,
    make_axis,
    make_points,
)
from sales_data import generate_fit, simulate_sales

from fairmark import Grid, Mismatch, as_array


def build_price_posterior(x, y):
    """Return the log posterior function of q2e for the data `x` and `y`."""
    log_likelihood = build_regression_log_likelihood(x, y)

    def compute_log_density(intercept, slope, sigma):
        cauchy_priors = -np.log1p((intercept / 10) ** 2) - np.log1p((slope / 10) ** 2)
        return (
            cauchy_priors
            + compute_normal_logpdf(sigma, 0, 5)
            + log_likelihood(intercept, slope, sigma)
        )

    return compute_log_density


def generate_probe_points(rng, x, y):
    """Return points near and far from the fit of `x` and `y`, each with a plausible sigma.

    The distant points detect a wrong prior or an unnecessary bound.
    """
    slope_scales = np.array([0.02, 0.1, 0.5, -1, 3, -8, 15])
    slope = slope_scales * rng.uniform(0.7, 1.3, 7)
    intercept = y.mean() - slope * x.mean() + slope_scales * rng.normal(size=7)
    residual_sd = np.std(y) + np.abs(slope) * np.std(x)
    return make_points(
        intercept=intercept, slope=slope, sigma=residual_sd * rng.uniform(0.8, 1.5, 7)
    )


def generate_fit_problems(rng):
    """Yield ((x, y), MLE) for three sample sizes.

    In the small samples, a wrong divisor or a prior changes the estimate by more than 0.001.
    """
    rising_fit = rng.uniform(-1, -0.3), rng.uniform(0.2, 0.3), rng.uniform(0.5, 0.7)
    for row_count, fit in [(12, generate_fit(rng)), (25, rising_fit), (200, generate_fit(rng))]:
        yield simulate_sales(rng, row_count, fit), fit


@lru_cache(maxsize=2)
def generate_small_sample_problem(seed):
    """Return (x, y) for `seed`, and its posterior.

    The data are ten large, noisy prices, so that the posterior is sensitive to every prior.
    """
    rng = np.random.default_rng(seed)
    intercept, slope, _ = fit = rng.uniform(24, 30), rng.uniform(-1.1, -0.7), rng.uniform(3.5, 4.5)
    x, y = simulate_sales(rng, 10, fit)
    axes = {
        "intercept": make_axis(intercept - 3, 54, 121),
        "slope": make_axis(slope + 0.3, 4.8, 121),
        "sigma": np.geomspace(1.5, 20, 33),
    }
    return (x, y), Grid(build_price_posterior(x, y), **axes)


def assert_shortest_interval(interval, values, mass, name):
    """Assert that `interval` is the shortest one that contains the fraction `mass` of `values`.

    The count of values may be off by one. `name` identifies the interval in the feedback.
    """
    low, high = as_array(unpack_answer(interval, "low", "high"), (2,), name=name)
    sorted_values, count, tolerance = np.sort(values, axis=None), round(mass * values.size), 1e-9
    covered_count = np.sum((low - tolerance <= sorted_values) & (sorted_values <= high + tolerance))
    if covered_count < count - 1:
        raise Mismatch(
            f"{name} holds too few of the values", got=str(covered_count), expected=str(count)
        )
    if not high - low <= np.min(sorted_values[count:] - sorted_values[:-count]) + tolerance:
        raise Mismatch(f"{name} is not the shortest one that holds enough of the values")


def build_kof_posterior(k0, n0, k1, n1):
    """Return the log posterior function for `k0` of `n0` and `k1` of `n1` true responses."""

    def compute_log_density(theta0, theta1):
        success_terms = k0 * np.log(theta0) + k1 * np.log(theta1)
        return success_terms + (n0 - k0) * np.log1p(-theta0) + (n1 - k1) * np.log1p(-theta1)

    return compute_log_density
