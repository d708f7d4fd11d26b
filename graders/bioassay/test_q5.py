"""q5. Draws from the prior."""

import numpy as np
from answers import unpack_answer
from scipy import stats

from fairmark import as_array, assert_histogram, assert_labelled, assert_sample, check

PRIOR = stats.multivariate_normal([0, 10], [[4, 12], [12, 100]])


def stack_pairs(answer, size):
    """Convert `answer`, a pair (alpha, beta), to an array with `size` rows and two columns."""
    alpha, beta = unpack_answer(answer, "alpha", "beta")
    return np.column_stack(
        [as_array(alpha, (size,), name="alpha"), as_array(beta, (size,), name="beta")]
    )


@check(points=1)
def test_number_of_draws(student, rng):
    """sample_prior returns n_draws values of alpha and of beta"""
    for size in [7, 50]:
        pairs = stack_pairs(student.sample_prior(size, rng), size)
        assert len(np.unique(pairs, axis=0)) == size, "Some of the draws are repeats."


@check(points=2, needs=test_number_of_draws)
def test_prior(student):
    """sample_prior draws from the prior, correlation included"""
    assert_sample(
        lambda rng: stack_pairs(student.sample_prior(8000, rng), 8000),
        PRIOR,
        size=8000,
        names=["alpha", "beta"],
    )


@check(points=1)
def test_histogram(student, rng):
    """plot_weights draws a labelled histogram of the weights"""
    weights = rng.dirichlet(np.full(1000, 0.8))
    figure = student.plot_weights(weights)
    assert_histogram(figure, weights)
    assert_labelled(figure)


@check(points=1, hidden=True)
def test_other_weights(student, rng):
    """plot_weights shows the weights that it is given"""
    weights = rng.dirichlet(np.full(rng.integers(2000, 3000), 2.0))
    assert_histogram(student.plot_weights(weights), weights)
