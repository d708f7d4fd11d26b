"""q2h. Flat priors."""

import numpy as np
from hidden_problems import generate_fit_problems, generate_probe_points
from posteriors import build_lookup_model, build_regression_log_likelihood
from sales_data import (
    AVOCADO_FIT,
    FIT_TOLERANCE,
    FOUR_POINTS,
    PARAMETERS,
    generate_fit,
    simulate_sales,
)

from fairmark import assert_close, assert_model, check

LOG_DENSITIES = {
    (2, 0, 1): 0,
    (3, -0.15, 0.2): 5.747752,
    (2.5, -0.1, 0.5): 3.382589,
    (-6, 0.8, 2): -5.045089,
    (12, -1, 3): -4.474449,
    (30, -3, 7): -9.463641,
    (2, 0, -1): -np.inf,
}


@check(points=1)
def test_model_example(student):
    """flat_price_model matches the four points' posterior, and is -inf for a negative sigma"""
    assert_model(
        student.flat_price_model(*FOUR_POINTS), *build_lookup_model(PARAMETERS, LOG_DENSITIES)
    )


@check(points=1, hidden=True)
def test_model_fresh(student, rng):
    """flat_price_model is right for other data, and its priors are flat everywhere"""
    x, y = simulate_sales(rng, 30, generate_fit(rng))
    model = student.flat_price_model(x, y)
    assert_model(model, build_regression_log_likelihood(x, y), generate_probe_points(rng, x, y))


@check(points=1)
def test_mode_example(student, rng):
    """flat_prior_mode finds the peak for 40 rows like the avocados"""
    mode = student.flat_prior_mode(*simulate_sales(rng, 40, AVOCADO_FIT))
    assert_close(mode, AVOCADO_FIT, **FIT_TOLERANCE)


@check(points=1, hidden=True)
def test_mode_fresh(student, rng):
    """flat_prior_mode finds the peak for other data, small samples included"""
    for data, fit in generate_fit_problems(rng):
        assert_close(student.flat_prior_mode(*data), fit, **FIT_TOLERANCE)
