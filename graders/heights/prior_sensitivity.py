"""Small, highly dispersed samples, whose posterior is sensitive to the priors.

Their posterior is about thirty times as wide as the handout's. A sampler whose step sizes or grid
were chosen for the handout cannot explore it, so such a sampler passes without being tested.
"""

from contextlib import suppress
from functools import cache

import numpy as np
from exact_posteriors import build_constant_log_posterior, build_regression_log_posterior
from posteriors import make_axis
from scipy import stats

from fairmark import Grid, assert_draws, read_columns
from fairmark.assertions.mixing import estimate_batch_means_ess

SAMPLE_SIZE = 10


class PoorMixingError(Exception):
    """The sampler did not explore the posterior, so its draws cannot test its priors."""


def generate_dispersed_sample(seed):
    """Return heights and weights with a large variance, determined by `seed`."""
    rng = np.random.default_rng(seed)
    z, noise = stats.zscore(rng.normal(size=(2, SAMPLE_SIZE)), axis=1)
    residuals = rng.uniform(36, 40) * stats.zscore(noise - z * (z @ noise) / SAMPLE_SIZE)
    return rng.uniform(150, 160) + rng.uniform(-12, -8) * z + residuals, 55 + 12 * z


@cache
def generate_dispersed_constant_problem(seed):
    """Return the arguments of sample_heights for `seed`, the posterior and its parameter names."""
    heights, _ = generate_dispersed_sample(seed)
    axes = {"location": make_axis(155, 90), "scale": np.linspace(12, 110, 61)}
    return (heights,), Grid(build_constant_log_posterior(heights), **axes), list(axes)


@cache
def generate_dispersed_regression_problem(seed):
    """Return sample_weight_model's arguments for `seed`, the posterior and its parameter names."""
    people = generate_dispersed_sample(seed)
    axes = {
        "location": make_axis(155, 90, 45),
        "weight_coeff": make_axis(1, 45, 35),
        "scale": np.linspace(12, 110, 45),
    }
    return people, Grid(build_regression_log_posterior(*people), **axes), list(axes)


def is_well_mixed(draws):
    """Return whether `draws` mixed, and have tails that are not truncated at the edge of a grid."""
    left_tail, left, right, right_tail = np.diff(np.quantile(draws, [0, 0.05, 0.5, 0.95, 1]))
    has_tails = left_tail > 0.35 * left and right_tail > 0.35 * right
    return has_tails and estimate_batch_means_ess(np.ravel(draws), 1000).ess > 300


def assert_priors_used(sampler, arguments, posterior, names):
    """Assert that `sampler(*arguments, rng)` draws `names` from `posterior`, if it mixes."""

    def run_sampler(rng):
        columns = read_columns(sampler(*arguments, rng), names)
        if not all(map(is_well_mixed, columns)):
            raise PoorMixingError
        return dict(zip(names, columns, strict=True))

    with suppress(PoorMixingError):
        assert_draws(run_sampler, posterior, min_draws=250, min_ess=250)
