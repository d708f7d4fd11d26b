"""Draws tested against the answer's own model, as in follow-through."""

import numpy as np
import pytest
from scipy import stats

from fairmark import Mismatch, assert_draws
from fairmark.assertions.own_model import use_own_model

TARGET = {"rate": stats.beta(8, 69), "size": stats.norm()}


def compute_own_log_density(rate, size):
    if not 0 < rate < 1:
        return -np.inf
    return 0.5 * np.log(rate) + 30 * np.log1p(-rate) - ((size - 1e4 * rate) / 40) ** 2 / 2


def draw_sample(rng, b=31, noise=40):
    rate = rng.beta(1.5, b, 4000)
    return {"rate": rate, "size": rng.normal(1e4 * rate, noise)}


def assert_sampler(run, seed=0):
    assert_draws(
        run, TARGET, model=lambda: compute_own_log_density, rng=np.random.default_rng(seed)
    )


def test_the_own_model_counts_only_in_follow_through():
    with pytest.raises(Mismatch):
        assert_sampler(draw_sample)
    with use_own_model():
        for seed in range(20):
            assert_sampler(draw_sample, seed)


@pytest.mark.parametrize(
    "run",
    [
        lambda rng: draw_sample(rng, b=22),
        lambda rng: draw_sample(rng, noise=25),
        lambda rng: draw_sample(rng, noise=0),
        lambda rng: {name: np.repeat(draws[:40], 100) for name, draws in draw_sample(rng).items()},
        lambda rng: {name: -draws for name, draws in draw_sample(rng).items()},
        lambda rng: {"rate": np.full(4000, 0.5), "size": np.zeros(4000)},
    ],
)
def test_draws_that_differ_from_the_own_model_fail(run):
    with use_own_model(), pytest.raises(Mismatch):
        assert_sampler(run)
