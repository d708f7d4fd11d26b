"""q3b. The model."""

import numpy as np
from hidden_problems import build_kof_posterior
from posteriors import build_lookup_model, make_points

from fairmark import assert_model, check

LOG_DENSITIES = {
    (0.2, 0.1): 0,
    (0.1, 0.05): 5.186883,
    (0.05, 0.1): 1.981757,
    (0.5, 0.3): -41.350271,
    **dict.fromkeys([(-0.1, 0.1), (1.1, 0.1), (0.1, -0.1), (0.1, 1.1)], -np.inf),
}


@check(points=1)
def test_example(student):
    """kof_model matches the experiment's posterior, and is -inf for impossible rates"""
    assert_model(
        student.kof_model(7, 75, 3, 79), *build_lookup_model(["theta0", "theta1"], LOG_DENSITIES)
    )


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """kof_model is right for other counts, even if no answer or every answer is true"""
    k0, k1, n0, n1 = rng.integers([2, 9, 20, 35], [8, 18, 30, 50]).tolist()
    for counts in [(k0, n0, k1, n1), (0, n0, n1, n1)]:
        rates = make_points(theta0=rng.uniform(0.02, 0.98, 6), theta1=rng.uniform(0.02, 0.98, 6))
        assert_model(student.kof_model(*counts), build_kof_posterior(*counts), rates)
