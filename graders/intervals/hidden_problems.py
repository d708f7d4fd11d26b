"""Random problems for the hidden checks, and their exact solutions."""

from functools import lru_cache

import numpy as np
from posteriors import (
    compute_gamma_logpdf,
    compute_normal_logpdf,
    make_axis,
    make_points,
    restrict_to_positive,
)
from random_data import standardize_values
from scipy import special

from fairmark import Grid

Z = special.ndtri(0.975)


def generate_normal_problem(rng):
    """Return (y, kappa0), with so few values that the posterior is sensitive to the prior."""
    mu = rng.choice([-1, 1]) * rng.uniform(1, 4)
    return rng.normal(mu, 1, rng.integers(1, 13)), rng.uniform(0.3, 20)


def compute_interval_length(kappa0, n):
    """Return the length of the 95% interval for the prior precision `kappa0` and `n` values."""
    return 2 * Z / np.sqrt(kappa0 + n)


def compute_coverage(mu, kappa0s, n):
    """Return the probability that the interval from `n` values covers `mu`, for each of `kappa0s`.

    It covers mu when sum(y) is within Z sqrt(kappa0 + n) of mu (kappa0 + n).
    """
    bias, half_width = mu * kappa0s, Z * np.sqrt(kappa0s + n)
    return special.ndtr((bias + half_width) / np.sqrt(n)) - special.ndtr(
        (bias - half_width) / np.sqrt(n)
    )


def generate_goals_problem(rng):
    """Return (y, a, b). The rate b is far from 1, so that confusing it with a scale is detected."""
    rate = rng.uniform(1.5, 4) ** rng.choice([-1, 1])
    return rng.poisson(rng.uniform(1, 7), rng.integers(2, 13)), rng.uniform(1.5, 9), rate


def build_goals_posterior(y, a, b):
    """Return the log posterior function for the goals `y` and a Gamma(`a`, `b`) prior."""
    return lambda lam: compute_gamma_logpdf(lam, a + y.sum(), b + len(y))


def compute_laplace_logpdf(x, mean, scale):
    """Return the log density of Laplace(`mean`, `scale`) at `x`, up to a constant."""
    return -np.log(scale) - np.abs(x - mean) / scale


def build_iq_posterior(logpdf, y, mu0, kappa0, a, b):
    """Return the log posterior function for the scores `y`, each with the log density `logpdf`.

    `mu0` and `kappa0` define the prior of mu, and `a` and `b` that of sigma.
    """

    def compute_log_density(mu, sigma):
        prior = compute_gamma_logpdf(sigma, a, b) + compute_normal_logpdf(
            mu, mu0, sigma / np.sqrt(kappa0)
        )
        return restrict_to_positive(sigma, prior + sum(logpdf(score, mu, sigma) for score in y))

    return compute_log_density


def generate_scores_and_points(rng, centre, spread):
    """Return (y, mu0, kappa0, a, b), and points both near the data and far from it.

    The scores y are drawn from Normal(`centre`, `spread`).
    """
    y = rng.normal(centre, spread, rng.integers(3, 12))
    a = rng.uniform(2, 6)
    prior = (centre - spread * rng.uniform(0.5, 1), rng.uniform(2, 6), a, a / spread)
    return (y, *prior), make_points(
        mu=centre + spread * np.append(rng.uniform(-1.5, 1.5, 5), [-9, 12]),
        sigma=spread * np.append(rng.uniform(0.5, 2.5, 5), [6, 9]),
    )


@lru_cache(maxsize=4)
def generate_small_iq_problem(seed, logpdf):
    """Return (y, mu0, kappa0, a, b) for `seed`, and its posterior with the likelihood `logpdf`.

    With five scores and a weak prior on sigma, a missing factor of sigma is detected. The posterior
    is about as wide as the handout's, so a sampler that was tuned for the handout still mixes.
    """
    rng = np.random.default_rng(seed)
    y = np.round(rng.uniform(122, 128) + 11 * standardize_values(-rng.gamma(2, size=5))).astype(int)
    a = rng.uniform(3, 4)
    problem = (y, rng.uniform(102, 108), rng.uniform(2.5, 4), a, a / rng.uniform(13, 16))
    axes = {"mu": make_axis(117, 80, 321), "sigma": np.geomspace(1, 110, 81)}
    return problem, Grid(build_iq_posterior(logpdf, *problem), **axes)
