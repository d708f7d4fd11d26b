from fairmark import assert_close, check


@check(points=1)
def test_flat_prior(student):
    """beta_posterior is right for a flat prior"""
    assert_close(student.beta_posterior(1, 1, 2, 8), (0.3, 0.21 / 11))


@check(points=1, hidden=True)
def test_other_prior(student, reference, rng):
    """beta_posterior is right for another prior"""
    a, b = rng.uniform(1, 9, 2)
    assert_close(student.beta_posterior(a, b, 7, 30), reference.beta_posterior(a, b, 7, 30))
