"""assert_draws on several parameters: their layout, dependence and support."""

import emcee
import numpy as np
import pandas as pd
import pytest
from assertions.samplers import RIDGE, TOLLS, capture_mismatch, compute_toll_log_density
from scipy import stats

from fairmark import Grid, assert_draws

pytestmark = pytest.mark.usefixtures("streams")


def test_emcee_passes_in_every_layout_unless_it_is_too_short():
    rng = np.random.default_rng(0)
    sampler = emcee.EnsembleSampler(40, 2, RIDGE.logpdf, vectorize=True)
    state = emcee.State(RIDGE.rvs(40, rng), random_state=np.random.RandomState(0).get_state())
    sampler.run_mcmc(state, 900)
    steps = sampler.get_chain()
    by_walker = steps.transpose(2, 1, 0)
    for draws in [
        dict(zip("ab", by_walker, strict=True)),
        dict(zip("ab", by_walker.reshape(2, -1), strict=True)),
        pd.DataFrame(steps.reshape(-1, 2), columns=["a", "b"]).assign(note="extra"),
    ]:
        assert_draws(lambda rng, draws=draws: draws, RIDGE, names=("a", "b"))
    short = capture_mismatch(assert_draws, lambda rng: steps[:150].reshape(-1, 2), RIDGE)
    assert "mixes slowly" in short.summary


@pytest.mark.parametrize(
    ("r", "message"),
    [(0, "are uncorrelated"), (0.98, "wrong sign"), (-0.96, "too weakly"), (-0.99, "too strongly")],
)
def test_a_wrong_correlation_fails(r, message):
    def run_sampler(rng):
        return rng.multivariate_normal([0, 0], [[1, r], [r, 1]], 4000)

    assert message in capture_mismatch(assert_draws, run_sampler, RIDGE).summary


def test_a_funnel_is_distinguished_from_independent_marginals():
    axis = np.linspace(-7, 7, 101)
    funnel = Grid(lambda a, b: stats.norm.logpdf(a, 0, np.exp(b / 5)) - b**2 / 2, a=axis, b=axis)

    def run_sampler(rng):
        b = rng.normal(size=4000)
        return {"a": rng.normal(0, np.exp(b / 5)), "b": b}

    assert_draws(run_sampler, funnel)
    mismatch = capture_mismatch(
        assert_draws, lambda rng: run_sampler(rng) | {"b": rng.normal(size=4000)}, funnel
    )
    assert "the spread of a does not change with b" in mismatch.summary


def test_a_derived_parameter_is_checked_against_reference_draws():
    def run_sampler(rng, size=4000):
        first, second = rng.beta(8, 69, size), rng.beta(4, 77, size)
        return {"theta0": first, "theta1": second, "delta": first - second}

    reference = run_sampler(np.random.default_rng(0), 20_000)
    assert_draws(run_sampler, reference)
    unpaired = capture_mismatch(
        assert_draws, lambda r: run_sampler(r) | {"delta": run_sampler(r)["delta"]}, reference
    )
    assert "delta are uncorrelated" in unpaired.summary
    assert (
        "named delta"
        in capture_mismatch(assert_draws, lambda r: {"theta0": 1, "theta1": 1}, reference).summary
    )


def draw_toll_chain(rng, hastings=True, steps=3000):
    table = compute_toll_log_density(*np.meshgrid(np.arange(10_001), [8, 9, 10], indexing="ij"))
    lam, m, states = 1920.0, 8, []
    for jump, side, threshold in rng.random((steps, 3)).tolist():
        new_lam, new_m = lam + 8000 * (jump - 0.5), 9 if m != 9 else (8 if side < 0.5 else 10)
        if 0 < new_lam < 10_000:
            ratio = np.exp(table[round(new_lam), new_m - 8] - table[round(lam), m - 8])
            if threshold < ratio * ((2 if m == 9 else 0.5) if hastings else 1):
                lam, m = new_lam, new_m
        states.append((lam, m))
    return tuple(np.transpose(states))


def test_a_short_chain_over_a_continuous_and_a_discrete_parameter():
    options = {"names": ("lam", "m"), "min_draws": 3000, "min_ess": 150}
    for _ in range(5):
        assert_draws(draw_toll_chain, TOLLS, **options)
    options |= {"min_draws": 12_000, "min_ess": 600}
    mismatch = capture_mismatch(
        assert_draws, lambda rng: draw_toll_chain(rng, False, 12_000), TOLLS, **options
    )
    assert mismatch.summary in ("m is 9 too often", "m is 8 too rarely")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("m", 11, "support"), ("m", 8.5, "whole numbers"), ("lam", 10_500, "support")],
)
def test_one_impossible_draw_fails(name, value, message):
    def run_sampler(rng):
        draws = TOLLS.sample(4000, rng)
        return draws | {name: np.append(draws[name][1:], value)}

    assert message in capture_mismatch(assert_draws, run_sampler, TOLLS).summary


def test_draws_grouped_by_a_discrete_parameter_pass():
    assert_draws(lambda rng: pd.DataFrame(TOLLS.sample(4000, rng)).sort_values("m"), TOLLS)
