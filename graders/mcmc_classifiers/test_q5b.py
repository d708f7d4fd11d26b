"""q5b. The maximum likelihood estimate."""

import math

from fairmark import assert_close, check


@check(points=1)
def test_examples(student):
    """toll_mle matches the worked example, and is inf at x = m"""
    assert_close(student.toll_mle(6), 2199.1, rtol=5e-4)
    assert_close(student.toll_mle(10), math.inf)


@check(points=1, hidden=True)
def test_fresh(student, reference, rng):
    """toll_mle is right for x from 0 to m, and for other numbers of booths"""
    for m in [10, int(rng.integers(8, 10))]:
        for x in [0, int(rng.integers(1, 6)), m - 1, m]:
            assert_close(student.toll_mle(x, m), reference.toll_mle(x, m), rtol=5e-4, atol=0.05)
