"""q2b. The log posterior."""

import math
from itertools import product

import numpy as np
from transitions import compute_log_posterior

from fairmark import assert_model, check

# For x = 2, up to a constant, at m = 8, 9, 10.
EXAMPLE = {
    500.0: [1.264376, 0.556857, -0.147864],
    1000.0: [0.84466, 0.104665, -0.625738],
    4000.0: [-6.993365, -7.973656, -8.891249],
}


@check(points=1)
def test_example(student):
    """toll_log_posterior is right for x = 2, and -inf outside the prior"""
    inside = list(product(EXAMPLE, [8, 9, 10]))
    outside = [(-50.0, 8), (5001.0, 9), (1000.0, 7), (1000.0, 11)]
    assert_model(
        lambda lam, m: student.toll_log_posterior(lam, m, 2, 5000),
        lambda lam, m: EXAMPLE[lam][m - 8] if (lam, m) in inside else -math.inf,
        [{"lam": lam, "m": m} for lam, m in inside + outside],
    )


@check(points=2, hidden=True)
def test_fresh(student, rng):
    """toll_log_posterior is right for other x and other lam_max"""
    for x, lam_max in [(rng.choice([1, 3, 5]), rng.uniform(2000, 4000)), (8, 15_000.0)]:
        rates = lam_max * np.add([-0.1, 0.02, 0.1, 0.3, 0.6, 0.9, 1.01], rng.uniform(0, 0.05, 7))
        assert_model(
            lambda lam, m, x=int(x), upper=lam_max: student.toll_log_posterior(lam, m, x, upper),
            lambda lam, m, x=x, upper=lam_max: compute_log_posterior(lam, m, x, upper),
            [{"lam": lam, "m": m} for lam, m in zip(rates, [9, 10, 8, 9, 10, 8, 10], strict=True)],
        )
