"""assert_rate, assert_estimate, and the sequential rule and streams that they share with draws."""

import contextvars

import numpy as np
import pytest
from scipy import stats

from fairmark import Mismatch, assert_estimate, assert_rate
from fairmark.assertions.estimates import bound_shared_variance
from fairmark.assertions.sequential import (
    DEFAULT_BUDGET,
    MAX_RUNS,
    compute_pooled_variance,
    compute_rejection_threshold,
)
from fairmark.assertions.streams import seed_streams
from fairmark.errors import GraderError

pytestmark = pytest.mark.usefixtures("streams")

COVERAGE = np.array([1e-5, 0.3481, 0.7937, 0.9502, 0.9998])


def make_scripted_run(*values):
    answers = iter(values)
    return lambda rng: next(answers)


def test_dependent_rates_near_zero_and_one_pass_in_about_one_run(streams):
    for _ in range(300):
        assert_rate(lambda rng: np.mean(rng.random((1000, 1)) < COVERAGE, axis=0), COVERAGE, n=1000)
    assert streams.assertion_count == 300
    assert streams.run_count < 1.2 * 300


def test_two_rare_successes_pass_though_they_are_twenty_standard_errors_high():
    assert_rate(lambda rng: 2, 1e-5, n=1000, counts=True)


def test_an_impossible_success_fails():
    with pytest.raises(Mismatch, match="too high"):
        assert_rate(lambda rng: 0.001, 0, n=1000)


def test_a_hard_coded_rate_fails_where_p_differs():
    with pytest.raises(Mismatch, match=r"coverage at index 0 .* too high, and 3 more") as raised:
        assert_rate(lambda rng: [0.95] * 5, COVERAGE, n=1000, name="coverage")
    assert "0.3481" in raised.value.expected
    assert "0.3481" not in raised.value.summary
    assert len(raised.value.fingerprint) == 5


def test_whole_rejects_a_hard_coded_p_and_allows_rounding():
    assert_rate(lambda rng: round(rng.binomial(997, 0.95) / 997, 4), 0.95, n=997, whole=True)
    with pytest.raises(Mismatch, match="whole number"):
        assert_rate(lambda rng: 0.95, 0.95, n=997, whole=True)


@pytest.mark.parametrize("answer", [950, 95.0, -0.1])
def test_counts_and_percentages_are_not_proportions(answer):
    with pytest.raises(Mismatch, match="must be a share"):
        assert_rate(lambda rng: answer, 0.95, n=1000)


def test_a_biased_estimate_is_named_and_sized():
    with pytest.raises(Mismatch, match=r"^beta is 1\d standard errors too low\n"):
        assert_estimate(
            lambda rng: rng.normal([1, 8.5], [0.02, 0.1]),
            [1, 10],
            se=[0.02, 0.1],
            name=("alpha", "beta"),
        )


def test_high_variance_does_not_widen_the_tolerance():
    with pytest.raises(Mismatch, match="from run to run"):
        assert_estimate(make_scripted_run(9, -8, 7, -10, 5, -4), 0, se=1)


def test_one_outlying_run_passes(streams):
    assert_estimate(make_scripted_run(500, 0.3, -1), 0, se=1)
    assert streams.run_count == 3


def test_identical_runs_count_once(streams):
    assert_estimate(lambda rng: 5.5, 0, se=1)
    assert streams.run_count == 3
    with pytest.raises(Mismatch):
        assert_estimate(make_scripted_run(4.5, 6.5, 5.4, 4.6, 6.4, 5.6), 0, se=1)


def test_runs_that_differ_only_a_little_count_for_little_more_than_one():
    assert_estimate(lambda rng: 5.5 + 0.1 * rng.normal(), 0, se=1)


def test_a_wrong_estimate_with_a_fixed_seed_fails():
    with pytest.raises(Mismatch, match="7 standard errors too high"):
        assert_estimate(lambda rng: 7, 0, se=1)


@pytest.mark.parametrize("entries", [1, 25, 100])
def test_the_pooled_rule_is_within_budget_for_any_shared_variance(entries):
    squares = np.linspace(1e-4, 80, 4000)
    weights = stats.chi2.pdf(squares, MAX_RUNS - 1)
    for fresh in np.linspace(0, 1, 41):
        assumed = bound_shared_variance(fresh * squares / (MAX_RUNS - 1))
        threshold = compute_rejection_threshold(entries, DEFAULT_BUDGET) * np.sqrt(
            compute_pooled_variance(assumed, MAX_RUNS)
        )
        sd = np.sqrt(compute_pooled_variance(1 - fresh, MAX_RUNS))
        probability = entries * np.average(2 * stats.norm.sf(threshold / sd), weights=weights)
        assert probability < 0.9 * DEFAULT_BUDGET


@pytest.mark.parametrize(
    "invalid_value",
    [None, "0.5", np.nan, np.inf, 1e308, -1e308, 10**400, [], [0.5, 0.5], {}, 1j, object(), print],
)
def test_an_invalid_value_raises_mismatch(invalid_value):
    with pytest.raises(Mismatch):
        assert_rate(lambda rng: invalid_value, 0.5, n=100)
    with pytest.raises(Mismatch):
        assert_estimate(lambda rng: invalid_value, 0.5, se=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"se": 0}, "se must be positive and finite, not 0"),
        ({"se": np.nan}, "se must be positive and finite, not nan"),
        ({"se": [1, 1]}, r"se has shape \(2,\)"),
        ({"se": 1, "budget": 0}, "budget must be .*, not 0"),
        ({"se": 1, "name": ["a"] * 2}, r"name must be .*, not \['a', 'a'\]"),
    ],
)
def test_an_invalid_argument_raises_grader_error(options, message):
    with pytest.raises(GraderError, match=message):
        assert_estimate(lambda rng: 0, 0, **options)


def collect_first_numbers(assertions, **options):
    numbers = []
    for _ in range(assertions):
        assert_estimate(lambda rng: numbers.append(rng.random()) or 0, 0, se=1, **options)
    return numbers


def test_streams_are_reproducible_distinct_and_never_a_students_own():
    seed = np.random.SeedSequence(42)
    with seed_streams(seed):
        first = collect_first_numbers(20)
    with seed_streams(seed):
        assert collect_first_numbers(20) == first
    student_numbers = {np.random.default_rng(seed).random() for seed in range(100)}
    assert len(set(first) - student_numbers) == 20


def test_outside_a_grader_streams_are_fresh_unless_rng_is_given():
    run_in_empty_context = contextvars.Context().run
    assert run_in_empty_context(collect_first_numbers, 1) != run_in_empty_context(
        collect_first_numbers, 1
    )
    first, second = (
        run_in_empty_context(collect_first_numbers, 2, rng=np.random.default_rng(3))
        for _ in range(2)
    )
    assert first == second
    assert first[0] != first[1]
