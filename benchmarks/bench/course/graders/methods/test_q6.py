from scipy import stats

from fairmark import assert_draws, check


@check(points=1)
def test_shape_three(student):
    """metropolis draws from Gamma(3, 1)"""
    assert_draws(lambda rng: student.metropolis(3, 4, 5000, rng), stats.gamma(3), min_ess=400)


@check(points=1, hidden=True)
def test_other_shape(student):
    """metropolis draws from another gamma distribution"""
    assert_draws(lambda rng: student.metropolis(4, 4.5, 5000, rng), stats.gamma(4), min_ess=400)
