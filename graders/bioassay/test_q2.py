"""q2. Monte Carlo standard errors."""

import numpy as np
import pytest
from answers import assert_between, get_entry
from exact_values import compute_mcse_mean_range, compute_mcse_quantile_range
from experiments import build_skewed_draws_strategy
from hypothesis import given, settings
from quantiles import compute_quantile_range
from worked_example import RANKS

from fairmark import assert_close, check


def assert_summary(summary, **ranges):
    """Assert that each entry of `summary` lies in its (low, high) pair in `ranges`."""
    for key, (low, high) in ranges.items():
        assert_between(get_entry(summary, key), low, high, name=key)


def assert_report(got, expected):
    """Assert that `got` equals the string `expected`, ignoring the sign of a zero."""
    if isinstance(got, str) and float(expected) == 0:
        got, expected = got.removeprefix("-").removeprefix("+"), expected.removeprefix("-")
    assert_close(got, expected, name="the report")


@check(points=0.5)
def test_mcse_mean_examples(student):
    """mcse_mean matches the worked examples"""
    assert_between(student.mcse_mean(np.array([2.0, 4, 4, 4, 5, 5, 7, 9])), 0.707, 0.756)
    assert_between(student.mcse_mean(RANKS), 18.25, 18.27)


@check(points=1, hidden=True)
@settings(max_examples=3)
@given(values=build_skewed_draws_strategy(10, 300))
def test_mcse_mean_fresh(student, values):
    """mcse_mean is right for other draws"""
    assert_between(student.mcse_mean(values), *compute_mcse_mean_range(values))


@check(points=1)
def test_mcse_quantile_examples(student):
    """mcse_quantile matches the worked examples"""
    assert_between(student.mcse_quantile(RANKS, 0.05), 12, 15)
    assert_between(student.mcse_quantile(RANKS, 0.5), 30, 33)


@check(points=1.5, hidden=True)
@settings(max_examples=3)
@given(values=build_skewed_draws_strategy(1000, 6000))
def test_mcse_quantile_fresh(student, values):
    """mcse_quantile is right for skewed draws, in the middle and in both tails"""
    for p in [0.05, 0.4, 0.9]:
        assert_between(student.mcse_quantile(values, p), *compute_mcse_quantile_range(values, p))


@check(points=1)
@pytest.mark.parametrize("unit", [1, 0.01])
def test_summarize_example(student, unit):
    """summarize matches the worked example, in any unit"""
    assert_summary(
        student.summarize(RANKS * unit),
        mean=(2000.5 * unit, 2000.5 * unit),
        q5=(199 * unit, 202 * unit),
        q95=(3799 * unit, 3802 * unit),
        mcse_mean=(18.25 * unit, 18.27 * unit),
        mcse_q5=(12 * unit, 15 * unit),
        mcse_q95=(12 * unit, 15 * unit),
    )


@check(points=1, hidden=True)
@settings(max_examples=3)
@given(values=build_skewed_draws_strategy(1000, 3000))
def test_summarize_fresh(student, values):
    """summarize is right for skewed draws"""
    assert_summary(
        student.summarize(values),
        mean=(values.mean(), values.mean()),
        q5=compute_quantile_range(values, 0.05),
        q95=compute_quantile_range(values, 0.95),
        mcse_mean=compute_mcse_mean_range(values),
        mcse_q5=compute_mcse_quantile_range(values, 0.05),
        mcse_q95=compute_mcse_quantile_range(values, 0.95),
    )


@check(points=1)
@pytest.mark.parametrize(
    ("value", "mcse", "expected"),
    [
        (2.345678, 0.0012, "2.35"),
        (0.98, 0.015, "1.0"),
        (19.34, 0.24, "19"),
        (-0.467, 0.096, "-0.5"),
        (-0.03, 0.02, "0.0"),
        (7.26, 0.1, "7"),
    ],
)
def test_report_examples(student, value, mcse, expected):
    """report matches the worked examples"""
    assert_report(student.report(value, mcse), expected)


@check(points=1, hidden=True)
def test_report_fresh(student, reference, rng):
    """report keeps the right digits for large and small MCSEs, trailing zeros included"""
    for scale in [1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10]:
        ordinary = rng.uniform(-300, 300), scale * rng.uniform(1.1, 9.4)
        near_integer = int(rng.integers(1, 9)) * 10 - scale / 7, scale * rng.uniform(9.5, 9.9)
        for value, mcse in [ordinary, near_integer]:
            assert_report(student.report(value, mcse), reference.report(value, mcse))
