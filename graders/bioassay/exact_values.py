"""Exact targets, and the range of answers that the handout's conventions allow."""

from functools import cache

import numpy as np
import pandas as pd
from quantiles import get_order_statistics
from scipy import special, stats


def compute_mcse_mean_range(values):
    """Return the MCSE of the mean of S `values`, with the divisor S and with S - 1."""
    return np.std(values) / np.sqrt(len(values)), np.std(values) / np.sqrt(len(values) - 1)


def compute_mcse_quantile_range(values, p):
    """Return the lowest and the highest accepted MCSE of the `p` quantile of `values`.

    Each rank may be rounded in either direction, and then be off by one.
    """
    size = len(values)
    ranks = size * special.betaincinv(size * p + 1, size * (1 - p) + 1, [0.1587, 0.8413])
    # The margin of 0.02 accepts unrounded levels, taken from the normal distribution.
    low_min, high_min = get_order_statistics(values, np.floor(ranks - 0.02) - 1)
    low_max, high_max = get_order_statistics(values, np.ceil(ranks + 0.02) + 1)
    return (high_min - low_max) / 2, (high_max - low_min) / 2


def compute_importance_sampling_limit(data):
    """Return the posterior means for `data`, and sqrt(S) times their error from S prior draws.

    Both are computed by quadrature.
    """
    grid = np.stack(np.meshgrid(np.linspace(-12, 12, 161), np.linspace(-50, 70, 401)), axis=-1)
    theta = grid.reshape(-1, 2)
    prior = stats.multivariate_normal([0, 10], [[4, 12], [12, 100]]).pdf(theta)
    prior /= prior.sum()
    x, n, y = data[["x", "n", "y"]].to_numpy().T
    logits = theta[:, :1] + theta[:, 1:] * x
    weights = np.exp(logits @ y - np.logaddexp(0, logits) @ n)
    weights /= prior @ weights
    mean = (prior * weights) @ theta
    return mean, np.sqrt((prior * weights**2) @ (theta - mean) ** 2)


@cache
def generate_small_experiment(seed):
    """Return an experiment for `seed`, its posterior means and their scaled errors.

    The doses are close together, so that the posterior is sensitive to the prior.
    """
    rng = np.random.default_rng(seed)
    x = (np.array([-0.2, 0, 0.2]) + rng.uniform(-0.05, 0.05, 3)).round(2)
    data = pd.DataFrame({"x": x, "n": rng.integers(6, 10, 3), "y": [0, 1, rng.integers(1, 3)]})
    return data, *compute_importance_sampling_limit(data)
