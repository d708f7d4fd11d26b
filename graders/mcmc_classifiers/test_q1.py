"""q1. A posterior over a few values."""

import numpy as np

from fairmark import assert_close, check


@check(points=1)
def test_examples(student):
    """discrete_posterior matches the worked example, and another with an unequal prior"""
    got = student.discrete_posterior(np.array([1 / 4, 1 / 2, 3 / 4]), np.full(3, 1 / 3), 10, 4)
    assert_close(got, [0.397492, 0.558342, 0.044166], atol=1e-6)
    got = student.discrete_posterior(np.array([0.2, 0.6]), np.array([0.9, 0.1]), 2, 2)
    assert_close(got, [0.5, 0.5])


@check(points=2, hidden=True)
def test_fresh(student, reference, rng):
    """discrete_posterior is right for other values, priors and data"""
    for size, n, x in [(4, 12, rng.integers(1, 6)), (7, 30, rng.integers(16, 30)), (2, 5, 0)]:
        case = rng.uniform(0.05, 0.95, size), rng.dirichlet(np.full(size, 2)), n, int(x)
        assert_close(student.discrete_posterior(*case), reference.discrete_posterior(*case))
