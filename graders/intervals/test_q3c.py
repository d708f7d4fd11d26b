"""q3c. Heavier tails."""

import pytest
from hidden_problems import (
    build_iq_posterior,
    compute_laplace_logpdf,
    generate_scores_and_points,
    generate_small_iq_problem,
)
from posteriors import make_points
from worked_example import IQ_POINTS, IQ_PRIOR, SCORES, build_iq_grid, compute_laplace_log_posterior

from fairmark import assert_draws, assert_model, check


@check(points=1)
def test_model_example(student):
    """iq_laplace_model matches the seven scores' posterior, and is -inf for a negative sigma"""
    model = student.iq_laplace_model(SCORES, *IQ_PRIOR)
    assert_model(model, compute_laplace_log_posterior, make_points(**IQ_POINTS))


@check(points=2, hidden=True, hint="Try the handout's second example, with its other prior.")
@pytest.mark.parametrize(("centre", "spread"), [(105, 14), (-1, 0.8)])
def test_model_fresh(student, rng, centre, spread):
    """iq_laplace_model is right for other scores and other priors"""
    problem, points = generate_scores_and_points(rng, centre, spread)
    assert_model(
        student.iq_laplace_model(*problem),
        build_iq_posterior(compute_laplace_logpdf, *problem),
        points,
    )


@check(points=1)
def test_draws_example(student):
    """sample_iq_laplace draws from the seven scores' posterior"""
    posterior = build_iq_grid(compute_laplace_log_posterior)
    assert_draws(lambda rng: student.sample_iq_laplace(SCORES, *IQ_PRIOR, rng), posterior)


@check(points=2, hidden=True, needs=test_draws_example)
def test_draws_fresh(student, rng):
    """sample_iq_laplace draws from the posterior for other scores and another prior"""
    problem, posterior = generate_small_iq_problem(rng.integers(2**32), compute_laplace_logpdf)
    assert_draws(lambda rng: student.sample_iq_laplace(*problem, rng), posterior)
