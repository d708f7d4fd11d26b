"""assert_sample: independent draws, in any layout and from any target."""

import re

import numpy as np
import pandas as pd
import pytest
from assertions.samplers import (
    MEAN,
    POSTERIOR,
    PREDICTIVE,
    capture_mismatch,
)
from scipy import stats

from fairmark import assert_sample

pytestmark = pytest.mark.usefixtures("streams")

PRIOR = stats.multivariate_normal([0, 10], [[4, 12], [12, 100]])


def test_reference_draws_may_repeat_a_value():
    def run_sampler(rng, size=4000, zeros=0.3):
        return rng.exponential(size=size) * (rng.random(size) > zeros)

    reference = run_sampler(np.random.default_rng(0), 80_000)
    for _ in range(5):
        assert_sample(run_sampler, reference, size=4000)
    capture_mismatch(assert_sample, lambda rng: run_sampler(rng, zeros=0.4), reference, size=4000)


def test_predictions_pass_in_any_order_and_a_plug_in_mean_fails():
    rates = POSTERIOR["lam"].ppf((np.arange(4000) + 0.5) / 4000)
    assert_sample(lambda rng: rng.poisson(rates), PREDICTIVE, size=4000)
    assert_sample(lambda rng: sorted(rng.poisson(rates).tolist()), PREDICTIVE, size=4000)
    plug_in = capture_mismatch(
        assert_sample, lambda rng: rng.poisson(MEAN, 4000), PREDICTIVE, size=4000
    )
    assert re.fullmatch(r"the sd of the result is \d+% too small", plug_in.summary)
    assert (
        "whole" in capture_mismatch(assert_sample, lambda rng: rates, PREDICTIVE, size=4000).summary
    )


@pytest.mark.parametrize(
    "layout",
    [
        lambda x: x,
        lambda x: x.T,
        lambda x: tuple(x.T),
        lambda x: x.T.tolist(),
        lambda x: {"beta": x[:, 1], "alpha": x[:, 0]},
        lambda x: pd.DataFrame(x),
    ],
)
def test_a_bivariate_sample_in_any_layout(layout):
    options = {"size": 1000, "names": ("alpha", "beta")}
    assert_sample(lambda rng: layout(PRIOR.rvs(1000, rng)), PRIOR, **options)
    capture_mismatch(assert_sample, lambda rng: layout(PRIOR.rvs(1001, rng)), PRIOR, **options)


@pytest.mark.parametrize(
    "target",
    [
        stats.cauchy(),
        stats.t(0.5),
        stats.gamma(0.1),
        stats.beta(0.5, 0.5),
        stats.uniform(1e9, 1),
        stats.bernoulli(1e-4),
        stats.bernoulli(1),
        stats.poisson(1e6),
        stats.randint(1, 7),
        stats.geom(0.01),
    ],
    ids=lambda target: target.dist.name,
)
@pytest.mark.parametrize("size", [1, 30, 50_000])
def test_extreme_targets_accept_their_own_draws(target, size, streams):
    for _ in range(3):
        assert_sample(lambda rng: target.rvs(size, rng), target, size=size)
    assert streams.run_count <= 5


def test_a_target_without_moments_is_described_by_its_median():
    mismatch = capture_mismatch(
        assert_sample, lambda r: r.standard_cauchy(4000) + 1, stats.cauchy(), size=4000
    )
    assert re.match(r"the median of the result is 0\.\d+ robust sd too high", mismatch.summary)
