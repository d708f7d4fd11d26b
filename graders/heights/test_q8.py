"""q8. Predicting a height."""

import numpy as np
from exact_posteriors import generate_prediction_problem
from scipy import special, stats
from worked_example import WEIGHTS

from fairmark import assert_sample, check


@check(points=2)
def test_worked_example(student, rng):
    """predict_height gives one prediction for each draw, with the worked example's distribution"""
    u = rng.permutation(special.ndtri((np.arange(4000) + 0.5) / 4000)).reshape(4, 1000)
    draws = {"location": 150 + 2 * u, "weight_coeff": 6 + u, "scale": np.full(u.shape, 3.0)}
    normal = stats.norm(162, 5)
    assert_sample(
        lambda rng: student.predict_height(55.0, WEIGHTS, draws, rng),
        normal,
        size=4000,
        names=["height"],
    )


@check(points=2, hidden=True)
def test_all_uncertainty(student, rng):
    """predict_height carries the uncertainty in all three parameters, for other weights"""
    arguments, mixture = generate_prediction_problem(int(rng.integers(2**32)))
    assert_sample(lambda rng: student.predict_height(*arguments, rng), mixture, size=6000)
