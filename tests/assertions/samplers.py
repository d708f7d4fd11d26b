"""Targets and samplers for the tests of assert_draws and assert_sample."""

import numpy as np
import pytest
from scipy import signal, stats

from fairmark import Grid, Mismatch, assert_draws

POSTERIOR = {"lam": stats.gamma(20, scale=1 / 5.25)}
MEAN, SD = 20 / 5.25, 20**0.5 / 5.25
PREDICTIVE = stats.nbinom(20, 5.25 / 6.25)
RIDGE = stats.multivariate_normal([0, 0], [[1, -0.98], [-0.98, 1]])


def draw_exact(rng, shape=4000):
    return rng.gamma(20, 1 / 5.25, shape)


def draw_chain(rng, ess=1000, shape=(4, 1000)):
    """Draw stationary AR(1) chains of `shape` from the posterior, with this `ess` in all."""
    autocorrelation_time = np.prod(shape) / ess
    rho = (autocorrelation_time - 1) / (autocorrelation_time + 1)
    noise = rng.normal(size=shape)
    noise[..., 1:] *= np.sqrt(1 - rho**2)
    scores = np.linspace(-6, 6, 601)
    quantiles = POSTERIOR["lam"].ppf(stats.norm.cdf(scores))
    return np.interp(signal.lfilter([1], [1, -rho], noise), scores, quantiles)


def assert_posterior(sampler, **options):
    assert_draws(lambda rng: {"lam": sampler(rng)}, POSTERIOR, **options)


def capture_mismatch(assertion, *args, **options):
    """Call `assertion`, and return the Mismatch that it must raise."""
    with pytest.raises(Mismatch) as raised:
        assertion(*args, **options)
    return raised.value


def compute_toll_log_density(lam, m):
    inside = (lam > 0) & (lam <= 10_000)
    log = stats.binom.logpmf(8, m, -np.expm1(-lam / (240 * m))) - np.log(2) * m
    return np.where(inside, log, -np.inf)


TOLLS = Grid(compute_toll_log_density, lam=np.linspace(0, 10_000, 101), m=[8, 9, 10])
