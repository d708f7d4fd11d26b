"""assert_draws on one parameter: right samplers pass, and wrong ones are explained."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from assertions.samplers import (
    MEAN,
    POSTERIOR,
    SD,
    assert_posterior,
    capture_mismatch,
    draw_chain,
    draw_exact,
)
from scipy import stats

pytestmark = pytest.mark.usefixtures("streams")


def draw_from_grid(rng):
    points = np.linspace(0.01, 20, 200)
    density = POSTERIOR["lam"].pdf(points)
    return rng.choice(points, 4000, p=density / density.sum())


def resample_systematically(rng):
    points = np.sort(rng.uniform(0, 10, 20_000))
    cumulative = np.cumsum(POSTERIOR["lam"].pdf(points))
    return points[np.searchsorted(cumulative / cumulative[-1], (np.arange(4000) + 0.5) / 4000)]


RIGHT_SAMPLERS = {
    "independent": draw_exact,
    "only just enough": draw_chain,
    "walkers as chains": lambda rng: draw_chain(rng, shape=(64, 200)),
    "walkers interleaved": lambda rng: draw_chain(rng, shape=(32, 500)).T.ravel(),
    "walkers as columns": lambda rng: draw_chain(rng, shape=(32, 500)).T,
    "shuffled": lambda rng: rng.permutation(draw_chain(rng).ravel()),
    "sorted": lambda rng: np.sort(draw_exact(rng)),
    "each chain sorted": lambda rng: np.sort(draw_exact(rng, (4, 1000))),
    "grid": draw_from_grid,
    "systematic resampling": resample_systematically,
    "quasi-random": lambda rng: POSTERIOR["lam"].ppf(stats.qmc.Halton(1, seed=rng).random(4000)),
    "rounded": lambda rng: draw_exact(rng).round(2),
    "single precision": lambda rng: draw_exact(rng).astype(np.float32),
    "a thousand, each four times": lambda rng: np.tile(draw_exact(rng, 1000), 4),
    "no warm-up": lambda rng: np.append(np.linspace(12, 5, 10), draw_exact(rng)),
}


@pytest.mark.parametrize("sampler", RIGHT_SAMPLERS.values(), ids=RIGHT_SAMPLERS)
def test_right_samplers_pass_in_about_one_run(sampler, streams):
    for _ in range(25):
        assert_posterior(sampler)
    assert streams.run_count <= 32


def test_more_draws_do_not_tighten_the_tolerance():
    assert_posterior(lambda rng: draw_exact(rng, 400_000) + 0.05 * SD)


WRONG_SAMPLERS = {
    r"^the mean of lam is 0\.[12]\d? posterior sd too high$": lambda rng: (
        draw_chain(rng) + 0.2 * SD
    ),
    r"^the sd of lam is 1\d% too small$": lambda rng: MEAN + 0.85 * (draw_chain(rng) - MEAN),
    r"^the sd of lam is 1\d% too large$": lambda rng: MEAN + 1.15 * (draw_chain(rng) - MEAN),
    r"the sd of lam is 4\.\d times": lambda rng: rng.gamma(1, 4, 4000),
    "hardly moved: the draws": lambda rng: np.full((4, 1000), MEAN),
    "hardly moved: lam covers": lambda rng: 20 + rng.normal(0, 1e-3, 4000).cumsum(),
    r"mixes slowly.* about \d{3} independent": lambda rng: draw_chain(rng, ess=200),
    "mixes slowly": lambda rng: draw_chain(rng, ess=100, shape=(32, 2000)).T.ravel(),
    "disagrees": lambda rng: (
        draw_exact(rng, (4, 1000)) + SD * np.array([[-0.3], [0.3], [0.3], [-0.3]])
    ),
    "too many values are repeated": lambda rng: rng.choice(draw_exact(rng, 400), 4000),
    "the skew of lam is wrong": lambda rng: rng.normal(MEAN, SD, 4000).clip(0),
    "tails of lam are too light": lambda rng: MEAN + SD * 4.6 * (rng.beta(1.5, 2.5, 4000) - 0.375),
    "too few draws": lambda rng: draw_exact(rng, 3999),
    "outside its support": lambda rng: np.append(draw_exact(rng), -1),
    "absurdly far": lambda rng: np.append(draw_exact(rng), 1e300),
    "NaN": lambda rng: np.append(draw_exact(rng), np.nan),
    r"shaped \(chains, draws\)": lambda rng: draw_exact(rng, (4, 1000, 2)),
}


@pytest.mark.parametrize(
    ("message", "sampler"), WRONG_SAMPLERS.items(), ids=range(len(WRONG_SAMPLERS))
)
def test_the_summary_explains_a_wrong_sampler(message, sampler):
    assert re.search(message, capture_mismatch(assert_posterior, sampler).summary)


def test_a_fixed_seed_passes_if_right_and_fails_if_plainly_wrong():
    for seed in range(60):
        assert_posterior(lambda rng, seed=seed: draw_chain(np.random.default_rng(seed)))
    capture_mismatch(assert_posterior, lambda rng: draw_chain(np.random.default_rng(0)) + 0.3 * SD)


BIASED_DRAWS = draw_exact(np.random.default_rng(0))
BIASED_DRAWS += MEAN + 0.17 * SD - BIASED_DRAWS.mean()  # as one fixed seed in ten million would be


@pytest.mark.parametrize(
    "sampler",
    [
        lambda rng: rng.permutation(BIASED_DRAWS),
        lambda rng: rng.choice(BIASED_DRAWS, 4000),
        lambda rng: BIASED_DRAWS + rng.normal(0, 0.1 * SD, 4000),
        lambda rng: np.append(draw_exact(rng, 200), BIASED_DRAWS[200:]),
    ],
    ids=["shuffled", "resampled", "common random numbers", "coupled after a fresh start"],
)
def test_shared_randomness_is_not_independent_evidence(sampler, streams):
    assert_posterior(sampler)
    assert streams.run_count > 1
    capture_mismatch(assert_posterior, lambda rng: draw_exact(rng) + 0.17 * SD)


def test_the_assertions_start_without_the_heavy_libraries():
    code = "import sys; from fairmark import assert_draws, assert_rate; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"scipy.stats", "scipy.interpolate", "pandas", "matplotlib"} & set(modules)


def test_the_calibration_command_reports_every_assertion():
    script = Path(__file__).parents[2] / "benchmarks" / "calibrate.py"
    command = [sys.executable, script, "--trials=100", "--wrong-trials=100", "--only=heavy-tailed"]
    table = subprocess.check_output(command, encoding="utf-8")
    for assertion in ("rate", "estimate", "sample", "draws"):
        assert re.search(rf"assert_{assertion}` \| heavy-tailed.* \| 100 \| 0 \| 0 \| 0 \|", table)


def test_retained_warm_up_fails_only_if_it_inflates_the_variance():
    def make_sampler(start):
        return lambda rng: np.append(np.linspace(start, MEAN, 20), draw_exact(rng))

    assert (
        "has not warmed up"
        in capture_mismatch(assert_posterior, make_sampler(MEAN + 100 * SD)).summary
    )
    assert_posterior(make_sampler(MEAN + 10 * SD))
