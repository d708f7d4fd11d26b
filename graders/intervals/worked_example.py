"""The handout's data and worked examples."""

from functools import cache

import numpy as np
from posteriors import make_axis, restrict_to_positive

from fairmark import Grid

KAPPA0S = np.array([1, 10, 25])
LENGTHS = [1.1819, 0.8765, 0.6626]  # for n = 10

GOALS = np.array([4, 7, 3, 2, 3])
GOALS_PRIOR = (1, 0.25)

SCORES = np.array([70, 85, 111, 111, 115, 120, 123])
IQ_PRIOR = (100, 1, 15, 1)
IQ_POINTS = {"mu": [100, 110, 90, 125, 104, 104], "sigma": [20, 15, 12, 30, 8, -5]}


def compute_normal_log_posterior(mu, sigma):
    """Return the normal model's log posterior at `mu` and `sigma`, for `SCORES` and `IQ_PRIOR`."""
    residual_term = (2367.875 + 8 * (mu - 104.375) ** 2) / (2 * sigma**2)
    return restrict_to_positive(sigma, 6 * np.log(sigma) - sigma - residual_term)


def compute_laplace_log_posterior(mu, sigma):
    """Return the Laplace model's log posterior at `mu` and `sigma`, for `SCORES` and `IQ_PRIOR`."""
    residual_term = (
        np.abs(np.subtract.outer(mu, SCORES)).sum(-1) / sigma + ((mu - 100) / sigma) ** 2 / 2
    )
    return restrict_to_positive(sigma, 6 * np.log(sigma) - sigma - residual_term)


@cache
def build_iq_grid(log_density):
    """Return `log_density` on a grid that covers the posterior for `SCORES`."""
    return Grid(log_density, mu=make_axis(110, 65, 261), sigma=np.geomspace(2, 80, 81))
