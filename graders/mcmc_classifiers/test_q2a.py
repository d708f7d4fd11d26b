"""q2a. The toll likelihood."""

from fairmark import assert_close, check


@check(points=1)
def test_examples(student):
    """toll_likelihood matches the worked example, and another"""
    assert_close(student.toll_likelihood(2, 1000.0, 8), 0.2027616, rtol=1e-5)
    assert_close(student.toll_likelihood(6, 2500.0, 10), 0.2391244, rtol=1e-5)


@check(points=1, hidden=True)
def test_fresh(student, reference, rng):
    """toll_likelihood is right for other counts, rates and numbers of booths"""
    for x, m in [(1, 10), (3, 9), (5, 8), (7, 10), (8, 9), (8, 8)]:
        case = x, x * rng.uniform(100, 1200), m
        assert_close(student.toll_likelihood(*case), reference.toll_likelihood(*case))
