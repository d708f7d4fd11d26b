"""q3. Summarising a fit."""

import numpy as np
import pandas as pd
import pytest
from answers import assert_between
from chains import generate_ar1_chains
from quantiles import compute_quantile_range

from fairmark import Mismatch, as_array, assert_close, check, describe, kind_of

# For each parameter: its mean, its sd and the autocorrelation of its chains.
CONSTANT = {"location": (154.6, 0.41, 0.6), "scale": (7.8, 0.29, 0.0)}
REGRESSION = {"location": (163, 0.8, 0.8), "weight_coeff": (-2, 1.5, 0.7), "scale": (6, 0.4, 0.4)}


def generate_converged_draws(rng, parameters, shape):
    """Return chains of `shape` for `parameters`, which maps a name to (mean, sd, rho)."""
    return {
        name: mean + sd * generate_ar1_chains(rng, shape, rho)
        for name, (mean, sd, rho) in parameters.items()
    }


def get_summary_value(summary, row, column):
    """Return the number at `row` and `column` of the DataFrame `summary`."""
    if not isinstance(summary, pd.DataFrame):
        raise Mismatch(f"the answer is {kind_of(summary)}, not a DataFrame", got=describe(summary))
    if row not in summary.index:
        raise Mismatch(f"the index lacks {row!r}", got=describe(list(summary.index)))
    if column not in summary.columns:
        raise Mismatch(f"the columns lack {column!r}", got=describe(list(summary.columns)))
    return float(as_array(summary.loc[row, column], (), name=f"the {column} of {row}"))


def assert_summary_value(summary, row, column, low, high):
    """Assert that the number at `row` and `column` of `summary` is from `low` to `high`."""
    assert_between(
        get_summary_value(summary, row, column), low, high, name=f"the {column} of {row}"
    )


def assert_estimates(summary, draws):
    """Assert that `summary` has the mean, sd and quantiles of each parameter in `draws`."""
    for name, chains in draws.items():
        assert_close(
            get_summary_value(summary, name, "mean"), chains.mean(), name=f"the mean of {name}"
        )
        assert_summary_value(summary, name, "sd", chains.std(), chains.std(ddof=1))
        for column, p in {"q2.5": 0.025, "q50": 0.5, "q97.5": 0.975}.items():
            assert_summary_value(summary, name, column, *compute_quantile_range(chains.ravel(), p))


def assert_diagnostics(summary, draws, parameters):
    """Assert n_eff, se_mean and rhat in `summary`, for `draws` generated from `parameters`."""
    for name, (_, _, rho) in parameters.items():
        n_eff = draws[name].size * (1 - rho) / (1 + rho)
        assert_summary_value(summary, name, "n_eff", 0.6 * n_eff, 1.6 * n_eff)
        # Libraries use slightly different estimates of n_eff for the two columns.
        se_mean = draws[name].std() / np.sqrt(get_summary_value(summary, name, "n_eff"))
        assert_summary_value(summary, name, "se_mean", 0.93 * se_mean, 1.07 * se_mean)
        assert_summary_value(summary, name, "rhat", 0.99, 1.02)


def assert_high_rhat(summary, name):
    """Assert that the rhat of the parameter `name` in `summary` is above 1.05."""
    rhat = get_summary_value(summary, name, "rhat")
    if not rhat > 1.05:
        raise Mismatch(
            f"the rhat of {name} raises no alarm", got=describe(rhat), expected="above 1.05"
        )


@check(points=1)
def test_estimates(student, rng):
    """fit_summary gives each parameter's mean, sd and quantiles, over all chains"""
    draws = generate_converged_draws(rng, CONSTANT, (4, 1000))
    assert_estimates(student.fit_summary(draws), draws)


@check(points=1)
def test_diagnostics(student, rng):
    """n_eff, se_mean and rhat are right for chains that mix"""
    draws = generate_converged_draws(rng, CONSTANT, (4, 1000))
    assert_diagnostics(student.fit_summary(draws), draws, CONSTANT)


def assert_rhat_not_squared(fit_summary, rng):
    """Assert that `fit_summary` reports rhat, and not its square, for slightly offset chains.

    Standard estimators give about 1.03, whose square is above 1.06.
    """
    chains = generate_ar1_chains(rng, (8, 200), 0)
    chains += 0.25 * np.resize([-1, 1], (8, 1)) - chains.mean(axis=1, keepdims=True)
    summary = fit_summary({"location": 154 + chains})
    assert_summary_value(summary, "location", "rhat", 0.99, 1.05)


@check(points=2, hidden=True)
def test_other_fit(student, rng):
    """fit_summary is right for other parameters and slower chains"""
    draws = generate_converged_draws(rng, REGRESSION, (3, 2000))
    summary = student.fit_summary(draws)
    assert_estimates(summary, draws)
    assert_diagnostics(summary, draws, REGRESSION)
    assert_rhat_not_squared(student.fit_summary, rng)


@check(points=1)
def test_stuck_chain(student, rng):
    """rhat is above 1.05 when one chain is stuck away from the others"""
    draws = generate_converged_draws(rng, CONSTANT, (4, 500))
    draws["location"][2] = rng.normal(156, 0.1, 500)
    assert_high_rhat(student.fit_summary(draws), "location")


@check(points=1, hidden=True)
@pytest.mark.parametrize("name", ["location", "scale"])
def test_drifting_chains(student, rng, name):
    """rhat is above 1.05 when all the chains drift together"""
    draws = generate_converged_draws(rng, CONSTANT, (4, 500))
    draws[name] += np.linspace(-1, 1, 500)
    assert_high_rhat(student.fit_summary(draws), name)
