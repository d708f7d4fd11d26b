"""q2. A normal model."""

import numpy as np
from exact_posteriors import (
    build_constant_log_posterior,
    generate_constant_problem,
    generate_probe_points,
)
from known_posteriors import build_constant_posterior
from populations import generate_measurements
from posteriors import build_lookup_model
from prior_sensitivity import assert_priors_used, generate_dispersed_constant_problem
from worked_example import HEIGHTS, read_adult_measurements

from fairmark import assert_draws, assert_model, check


@check(points=1)
def test_model_example(student):
    """height_model matches the worked example"""
    log_densities = {
        (156, 6): 0,
        (146, 6): -4.188889,
        (170, 6): -8.147222,
        (156, 3): -1.470142,
        (156, 30): -4.761647,
        (156, -1): -np.inf,
    }
    assert_model(
        student.height_model(HEIGHTS), *build_lookup_model(["location", "scale"], log_densities)
    )


@check(points=2, hidden=True)
def test_model_fresh(student, rng):
    """height_model is the log posterior for other people, priors included"""
    heights, _ = generate_measurements(rng, 9)
    assert_model(
        student.height_model(heights),
        build_constant_log_posterior(heights),
        generate_probe_points(rng, heights),
    )


@check(points=1)
def test_draws(student, data_dir):
    """sample_heights draws from the posterior for the 352 adults"""
    heights, _ = read_adult_measurements(data_dir)
    assert_draws(lambda rng: student.sample_heights(heights, rng), build_constant_posterior())


@check(points=1, hidden=True, needs=test_draws)
def test_draws_fresh(student, rng):
    """sample_heights draws from the posterior for a small group of other people"""
    heights, posterior = generate_constant_problem(int(rng.integers(2**32)))
    assert_draws(lambda rng: student.sample_heights(heights, rng), posterior)


@check(points=1, hidden=True, needs=test_draws_fresh)
def test_draws_use_priors(student, rng):
    """sample_heights uses the priors, which matter for a few very unlike people"""
    assert_priors_used(
        student.sample_heights, *generate_dispersed_constant_problem(int(rng.integers(2**32)))
    )
