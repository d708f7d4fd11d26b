"""q2g. Summarising draws."""

import numpy as np
import pandas as pd
from answers import parse_choice, select_columns
from hidden_problems import assert_shortest_interval

from fairmark import assert_close, check

COLUMNS = ["parameter", "chain", "draw", "value"]
SIGNS = ("negative", "positive", "unclear")

# The ties make the HDI (1, 4) even for a count that is off by one.
TWENTY_VALUES = np.repeat([4.0, 15, 2, 1, 9, 3, 7], [4, 1, 5, 4, 1, 4, 1])  # at 80%
HUNDRED_VALUES = np.repeat([4.0, 15, 2, 1, 9, 3, 7, 20], [20, 1, 30, 20, 1, 26, 1, 1])  # at 95%


def assert_tidy(answer, rows):
    """Assert that the table `answer` consists of `rows`, in any order."""
    got = select_columns(answer, *COLUMNS).astype({"parameter": str}).to_numpy().tolist()
    assert_close(len(got), len(rows), name="the number of rows")
    sorted_columns = zip(*sorted(got), strict=True), zip(*sorted(rows), strict=True)
    for column, values, expected in zip(COLUMNS, *sorted_columns, strict=True):
        assert_close(values, expected, name=f"the column {column}, once the rows are sorted,")


def generate_unconverged_draws(rng, chain_count, draw_count):
    """Return `chain_count` skewed chains of `draw_count` draws for each of three parameters.

    The chains disagree, so that a summary of a single chain is wrong.
    """
    return {
        name: scale
        * (rng.gamma(2, size=(chain_count, draw_count)) + np.arange(chain_count)[:, None] / 2)
        for name, scale in {"slope": -0.1, "intercept": 2, "sigma": 0.3}.items()
    }


@check(points=1)
def test_tidy_example(student):
    """tidy_draws matches the worked example"""
    answer = student.tidy_draws({"slope": np.array([[0.1, 0.2], [0.3, 0.4]])})
    rows = [("slope", 0, 0, 0.1), ("slope", 0, 1, 0.2), ("slope", 1, 0, 0.3), ("slope", 1, 1, 0.4)]
    assert_tidy(answer, rows)


@check(points=1, hidden=True)
def test_tidy_fresh(student, rng):
    """tidy_draws is right for several parameters, chains and draws"""
    draws = generate_unconverged_draws(rng, 3, rng.integers(5, 9))
    rows = [(name, *index, value) for name in draws for index, value in np.ndenumerate(draws[name])]
    assert_tidy(student.tidy_draws(draws), rows)


@check(points=1)
def test_hdi_example(student):
    """hdi matches the worked example, mirrors with the values, and holds 95% by default"""
    assert_close(student.hdi(TWENTY_VALUES, 0.8), (1, 4))
    assert_close(student.hdi(-TWENTY_VALUES, 0.8), (-4, -1))
    assert_close(student.hdi(HUNDRED_VALUES), (1, 4))


@check(points=1, hidden=True)
def test_hdi_fresh(student, rng):
    """hdi is the shortest interval for other values and other masses"""
    skewed, bimodal = rng.gamma(2, size=1000), rng.normal(np.repeat([0, 6], [280, 120]))
    assert_shortest_interval(student.hdi(skewed), skewed, 0.95, "the interval")
    for values, mass in [(-skewed[:200], 0.9), (rng.permutation(bimodal), 0.5)]:
        assert_shortest_interval(student.hdi(values, mass), values, mass, "the interval")


@check(points=1)
def test_summary_example(student):
    """summarize gives each parameter's mean and 95% HDI, over all chains"""
    chains = HUNDRED_VALUES.reshape(4, 25)
    expected = {"mean": [2.89, -2.89], "hdi_low": [1, -4], "hdi_high": [4, -1]}
    answer = student.summarize({"theta": chains, "delta": -chains})
    assert_close(answer, pd.DataFrame(expected, index=["theta", "delta"]))


@check(points=1, hidden=True)
def test_summary_fresh(student, rng):
    """summarize is right for other draws, from chains that disagree"""
    draws = generate_unconverged_draws(rng, 4, 250)
    answer = student.summarize(draws)
    assert_close(answer, pd.DataFrame({"mean": {name: draws[name].mean() for name in draws}}))
    intervals = select_columns(answer, "hdi_low", "hdi_high").to_numpy()
    for name, chains in draws.items():
        assert_shortest_interval(intervals[answer.index.get_loc(name)], chains, 0.95, "an interval")


@check(points=0)
def test_choice_form(student):
    """q2g_choice is one of the three options"""
    parse_choice(student.q2g_choice, *SIGNS, name="q2g_choice")


@check(points=1, hidden=True)
def test_choice(student):
    """q2g_choice says what the posterior shows about the slope"""
    assert_close(
        parse_choice(student.q2g_choice, *SIGNS, name="q2g_choice"), "negative", name="q2g_choice"
    )
