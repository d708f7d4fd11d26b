"""q1. The prior."""

from answers import unpack_answer
from hypothesis import given, settings
from hypothesis import strategies as st

from fairmark import assert_close, check

sds = st.integers(11, 200).map(lambda tenths: tenths / 10)
correlations = st.sampled_from([-0.85, -0.4, -0.15, 0.25, 0.5, 0.9])


def assert_prior(answer, cov):
    """Assert that `answer` is the prior mean and the covariance matrix `cov`."""
    got_mean, got_cov = unpack_answer(answer, "mean", "cov")
    assert_close(got_mean, [0, 10], name="the mean")
    assert_close(got_cov, cov, name="the covariance matrix")


@check(points=1)
def test_worked_examples(student):
    """prior_parameters matches the worked examples"""
    assert_prior(student.prior_parameters(), [[4, 12], [12, 100]])
    assert_prior(student.prior_parameters(1.0, 3.0, -0.5), [[1, -1.5], [-1.5, 9]])


@check(points=1, hidden=True)
@settings(max_examples=5)
@given(sd_alpha=sds, sd_beta=sds, corr=correlations)
def test_other_priors(student, reference, sd_alpha, sd_beta, corr):
    """prior_parameters is right for other spreads and correlations"""
    _, cov = reference.prior_parameters(sd_alpha, sd_beta, corr)
    assert_prior(student.prior_parameters(sd_alpha, sd_beta, corr), cov)
