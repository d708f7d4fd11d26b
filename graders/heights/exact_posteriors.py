"""Exact log densities and posteriors for the hidden checks."""

from functools import cache

import numpy as np
from posteriors import (
    build_regression_log_likelihood,
    compute_normal_logpdf,
    make_axis,
    make_points,
    restrict_to_positive,
)
from scipy import stats

from fairmark import Grid


def build_constant_log_posterior(heights):
    """Return model 1's log posterior function for `heights`."""

    def compute_log_density(location, scale):
        mean_square = heights.var() + (heights.mean() - location) ** 2
        log_likelihood = len(heights) * compute_normal_logpdf(np.sqrt(mean_square), 0, scale)
        return restrict_to_positive(scale, log_likelihood + compute_log_prior(location, scale))

    return compute_log_density


def build_regression_log_posterior(heights, weights):
    """Return model 2's log posterior function for `heights` and `weights`."""
    log_likelihood = build_regression_log_likelihood(stats.zscore(weights, ddof=1), heights)

    def compute_log_density(location, weight_coeff, scale):
        log_priors = compute_log_prior(location, scale) + compute_normal_logpdf(weight_coeff, 7, 10)
        return log_likelihood(location, weight_coeff, scale) + log_priors

    return compute_log_density


def compute_log_prior(location, scale):
    """Return the log prior of `location` and `scale`, which both models share."""
    return compute_normal_logpdf(location, 183, 120) + compute_normal_logpdf(scale, 0, 20)


def generate_probe_points(rng, heights, *, with_weight=False):
    """Return points near `heights`, distant points that test the priors, and negative scales.

    With `with_weight`, the points also have model 2's coefficient.
    """
    columns = {
        "location": heights.mean() + np.append(rng.uniform(-5, 5, 5), [-45, -25, 30, 60, 0, 1]),
        "scale": np.append(rng.uniform(5, 12, 5), [25, 70, 20, 40, -0.5, -6]),
    }
    if with_weight:
        columns["weight_coeff"] = np.append(rng.uniform(2, 9, 5), [-20, 35, -3, 18, 5, 6])
    return make_points(**columns)


# A sampler's bugs, such as a missing Jacobian, are detectable only in small samples. These samples
# have little variance, so the posterior is about as wide as the handout's, and step sizes tuned for
# the handout still work.
SMALL_SAMPLE_SIZE = 12


@cache
def generate_constant_problem(seed):
    """Return a small sample of heights for `seed`, and model 1's posterior."""
    rng = np.random.default_rng(seed)
    mean, sd = rng.uniform(156, 158), rng.uniform(1.3, 1.6)
    heights = mean + sd * stats.zscore(rng.normal(size=SMALL_SAMPLE_SIZE))
    axes = {"location": make_axis(mean, 3 * sd, 121), "scale": sd * np.linspace(0.4, 6, 185)}
    return heights, Grid(build_constant_log_posterior(heights), **axes)


@cache
def generate_regression_problem(seed):
    """Return a small sample of heights and weights for `seed`, and model 2's posterior."""
    rng = np.random.default_rng(seed)
    mean, slope, sd = rng.uniform(156, 158), rng.uniform(1.1, 1.4), rng.uniform(0.9, 1.1)
    z, noise = stats.zscore(rng.normal(size=(2, SMALL_SAMPLE_SIZE)), axis=1)
    heights = mean + slope * z + sd * stats.zscore(noise - z * (z @ noise) / SMALL_SAMPLE_SIZE)
    weights = rng.uniform(48, 52) + rng.uniform(2, 4) * z
    axes = {"location": make_axis(mean, 3 * sd), "weight_coeff": make_axis(slope, 3 * sd)}
    scale = sd * np.linspace(0.4, 6, 93)
    return (
        heights,
        weights,
        Grid(build_regression_log_posterior(heights, weights), **axes, scale=scale),
    )


@cache
def generate_prediction_problem(seed):
    """Return arguments of predict_height for `seed`, and their predictive mixture of normals."""
    rng = np.random.default_rng(seed)
    z, shape = rng.uniform(-2.2, -1.8), (4, 1500)
    skewed_scores = stats.zscore(rng.permutation([0, 1, 2, 3, 10]) + rng.random(5), ddof=1)
    weights = rng.uniform(55, 65) + rng.uniform(6, 9) * skewed_scores
    # Wide, correlated and unconverged, so that omitting any source of uncertainty is detected.
    shared_noise = rng.normal(size=shape) + np.array([[-1], [-0.5], [0.5], [1]])
    draws = {
        "location": rng.uniform(160, 170) + 1.5 * shared_noise + rng.normal(0, 0.5, shape),
        "weight_coeff": rng.uniform(5, 7) - 0.9 * shared_noise + rng.normal(0, 0.3, shape),
        "scale": 1 + 4 * rng.exponential(size=shape).clip(0, 4),
    }
    means, sds = (draws["location"] + draws["weight_coeff"] * z).ravel(), draws["scale"].ravel()

    def compute_log_density(height):
        kernels = np.exp(-(((height[..., None] - means) / sds) ** 2) / 2) / sds
        return np.log(kernels.sum(axis=-1))

    mixture = Grid(compute_log_density, height=make_axis(means.mean(), 90, 361))
    return (weights.mean() + z * weights.std(ddof=1), weights, draws), mixture
