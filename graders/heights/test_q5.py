"""q5. Weight as a predictor."""

import numpy as np
from exact_posteriors import (
    build_regression_log_posterior,
    generate_probe_points,
    generate_regression_problem,
)
from hypothesis import given, settings
from known_posteriors import build_regression_posterior
from populations import generate_measurements, small_samples
from posteriors import build_lookup_model
from prior_sensitivity import assert_priors_used, generate_dispersed_regression_problem
from worked_example import HEIGHTS, WEIGHTS, read_adult_measurements

from fairmark import assert_close, assert_draws, assert_model, check


@check(points=0.5)
def test_standardize_examples(student):
    """standardize matches the worked examples"""
    assert_close(student.standardize(WEIGHTS), [-1, 0, 1])
    assert_close(student.standardize(np.array([1.0, 1.0, 1.0, 5.0])), [-0.5, -0.5, -0.5, 1.5])


@check(points=0.5, hidden=True)
@settings(max_examples=3)
@given(sample=small_samples)
def test_standardize_fresh(student, reference, sample):
    """standardize is right for other values"""
    _, weights = sample
    assert_close(student.standardize(weights), reference.standardize(weights), atol=1e-9)


@check(points=1)
def test_model_example(student):
    """weight_model matches the worked example"""
    log_densities = {
        (156, 6, 4): 0,
        (150, 6, 4): -3.387500,
        (156, -2, 4): -4.900000,
        (156, 6, 12): -3.400281,
        (156, 6, 25): -6.198094,
        (156, 6, -1): -np.inf,
    }
    names = ["location", "weight_coeff", "scale"]
    assert_model(student.weight_model(HEIGHTS, WEIGHTS), *build_lookup_model(names, log_densities))


@check(points=2, hidden=True)
def test_model_fresh(student, rng):
    """weight_model is the log posterior for other people, priors included"""
    heights, weights = generate_measurements(rng, 9)
    points = generate_probe_points(rng, heights, with_weight=True)
    assert_model(
        student.weight_model(heights, weights),
        build_regression_log_posterior(heights, weights),
        points,
    )


@check(points=1)
def test_draws(student, data_dir):
    """sample_weight_model draws from the posterior for the 352 adults"""
    heights, weights = read_adult_measurements(data_dir)
    posterior = build_regression_posterior()
    assert_draws(lambda rng: student.sample_weight_model(heights, weights, rng), posterior)


@check(points=1, hidden=True, needs=test_draws)
def test_draws_fresh(student, rng):
    """sample_weight_model draws from the posterior for a small group of other people"""
    heights, weights, posterior = generate_regression_problem(int(rng.integers(2**32)))
    assert_draws(lambda rng: student.sample_weight_model(heights, weights, rng), posterior)


@check(points=1, hidden=True, needs=test_draws_fresh)
def test_draws_use_priors(student, rng):
    """sample_weight_model uses the priors, which matter for a few very unlike people"""
    assert_priors_used(
        student.sample_weight_model,
        *generate_dispersed_regression_problem(int(rng.integers(2**32))),
    )
