"""q3a. The normal model."""

import pytest
from hidden_problems import (
    build_iq_posterior,
    generate_scores_and_points,
    generate_small_iq_problem,
)
from posteriors import compute_normal_logpdf, make_points
from worked_example import IQ_POINTS, IQ_PRIOR, SCORES, build_iq_grid, compute_normal_log_posterior

from fairmark import assert_draws, assert_labelled, assert_model, assert_points, check


@check(points=1)
def test_model_example(student):
    """iq_model matches the seven scores' posterior, and is -inf for a negative sigma"""
    assert_model(
        student.iq_model(SCORES, *IQ_PRIOR), compute_normal_log_posterior, make_points(**IQ_POINTS)
    )


@check(points=2, hidden=True, hint="Try the handout's second example, with its other prior.")
@pytest.mark.parametrize(("centre", "spread"), [(105, 14), (-1, 0.8)])
def test_model_fresh(student, rng, centre, spread):
    """iq_model is right for other scores and other priors"""
    problem, points = generate_scores_and_points(rng, centre, spread)
    assert_model(
        student.iq_model(*problem), build_iq_posterior(compute_normal_logpdf, *problem), points
    )


@check(points=1)
def test_draws_example(student):
    """sample_iq draws from the seven scores' posterior"""
    assert_draws(
        lambda rng: student.sample_iq(SCORES, *IQ_PRIOR, rng),
        build_iq_grid(compute_normal_log_posterior),
    )


@check(points=2, hidden=True, needs=test_draws_example)
def test_draws_fresh(student, rng):
    """sample_iq draws from the posterior for other scores and another prior"""
    problem, posterior = generate_small_iq_problem(rng.integers(2**32), compute_normal_logpdf)
    assert_draws(lambda rng: student.sample_iq(*problem, rng), posterior)


@check(points=1)
def test_plot_example(student, rng):
    """plot_mean_precision scatters the precision against mu, on labelled axes"""
    precision = rng.gamma(9, 1 / 2500, size=300)
    mu = rng.normal(104, (8 * precision) ** -0.5)
    figure = student.plot_mean_precision(mu, precision**-0.5)
    assert_points(figure, mu, precision)
    assert_labelled(figure)


@check(points=1, hidden=True)
def test_plot_fresh(student, rng):
    """plot_mean_precision shows every draw of a full run"""
    sigma = rng.gamma(12, 1.2, size=4000)
    mu = rng.normal(rng.uniform(90, 115), sigma / 3)
    assert_points(student.plot_mean_precision(mu, sigma), mu, 1 / sigma**2)
