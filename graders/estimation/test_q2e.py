"""q2e. The Bayesian model."""

import numpy as np
from hidden_problems import build_price_posterior, generate_probe_points
from posteriors import build_lookup_model
from sales_data import FOUR_POINTS, PARAMETERS, generate_fit, simulate_sales

from fairmark import assert_model, check

LOG_DENSITIES = {
    (2, 0, 1): 0,
    (3, -0.15, 0.2): 5.719770,
    (2.5, -0.1, 0.5): 3.376085,
    (-6, 0.8, 2): -5.379732,
    (12, -1, 3): -5.497177,
    (30, -3, 7): -12.773183,
    (2, 0, -1): -np.inf,
}


@check(points=1)
def test_example(student):
    """price_model matches the four points' posterior, and is -inf for a negative sigma"""
    assert_model(student.price_model(*FOUR_POINTS), *build_lookup_model(PARAMETERS, LOG_DENSITIES))


@check(points=2, hidden=True)
def test_fresh(student, rng):
    """price_model is right for other data, and far out in the priors' tails"""
    for row_count in [10, 60]:
        x, y = simulate_sales(rng, row_count, generate_fit(rng))
        assert_model(
            student.price_model(x, y), build_price_posterior(x, y), generate_probe_points(rng, x, y)
        )
