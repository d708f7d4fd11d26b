"""q2d. The marginal posterior of m."""

import numpy as np

from fairmark import assert_close, check


@check(points=1)
def test_examples(student):
    """marginal_m matches the worked example, and gives 0 for a value that never occurs"""
    assert_close(student.marginal_m(np.array([8, 9, 8, 8, 9, 10, 9, 8])), [0.5, 0.375, 0.125])
    assert_close(student.marginal_m(np.array([9, 8, 9, 9])), [0.25, 0.75, 0])


@check(points=2, hidden=True)
def test_fresh(student, rng):
    """marginal_m is right for other draws, whichever values are common or absent"""
    for pattern in [(1, 4, 9), (0, 7, 2), (5, 0, 1), (1, 0, 0)]:
        counts = pattern * rng.integers(20, 35, 3)
        m_draws = rng.permutation(np.repeat([8, 9, 10], counts))
        assert_close(student.marginal_m(m_draws), counts / counts.sum())
