"""q1. A uniform prior."""

from sales_data import FIT_TOLERANCE

from fairmark import assert_close, check


@check(points=1)
def test_examples(student):
    """map_uniform matches the worked examples"""
    assert_close(student.map_uniform(7, 10, 0.0, 1.0), 0.7, **FIT_TOLERANCE)
    assert_close(student.map_uniform(7, 10, 0.2, 0.6), 0.6, **FIT_TOLERANCE)


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """map_uniform is right whether k / n lies below, inside or above the prior's range"""
    n, low, high = int(rng.integers(11, 20)), rng.uniform(0.2, 0.3), rng.uniform(0.7, 0.8)
    for k, mode in [(0, low), (2, low), (n // 3 + 1, (n // 3 + 1) / n), (n - 2, high), (n, high)]:
        assert_close(student.map_uniform(k, n, low, high), mode, **FIT_TOLERANCE)
    for k in [0, 1, n]:
        assert_close(student.map_uniform(k, n, 0.0, 1.0), k / n, **FIT_TOLERANCE)
