"""q3c. The difference."""

from functools import cache

import numpy as np
from answers import parse_choice
from scipy import stats

from fairmark import Grid, assert_close, assert_draws, check, read_columns

OPTIONS = ("includes zero", "excludes zero")


@cache
def build_beta_pair_grid(theta0_shapes, theta1_shapes):
    """Return the grid of independent Beta(`theta0_shapes`) and Beta(`theta1_shapes`) rates."""

    def compute_log_density(theta0, theta1):
        return stats.beta.logpdf(theta0, *theta0_shapes) + stats.beta.logpdf(theta1, *theta1_shapes)

    rates = np.linspace(0, 1, 121) ** 2  # finest near zero, where the posteriors are concentrated
    return Grid(compute_log_density, theta0=rates, theta1=rates)


def validate_delta(draws):
    """Assert that delta in `draws` is consistent with the two rates, and return the rates."""
    theta0, theta1, delta = read_columns(draws, ["theta0", "theta1", "delta"])
    # Stan may write its draws with only six digits.
    assert_close(delta, theta0 - theta1, atol=1e-5, name="delta (theta0 - theta1, draw by draw)")
    return {"theta0": theta0, "theta1": theta1}


def assert_posterior_draws(student, k0, n0, k1, n1):
    """Assert that the sampler draws from the posterior for `k0` of `n0` and `k1` of `n1`."""
    assert_draws(
        lambda rng: validate_delta(student.sample_kof(k0, n0, k1, n1, rng)),
        build_beta_pair_grid((1 + k0, 1 + n0 - k0), (1 + k1, 1 + n1 - k1)),
        model=lambda: student.kof_model(k0, n0, k1, n1),
    )


@check(points=1)
def test_example(student):
    """sample_kof draws both rates from the experiment's posterior, and delta from them"""
    assert_posterior_draws(student, 7, 75, 3, 79)


@check(points=2, hidden=True, needs=test_example)
def test_fresh(student, rng):
    """sample_kof is right for other counts, small enough for the prior to matter"""
    assert_posterior_draws(student, 1, *rng.integers([30, 5, 50], [40, 9, 65]).tolist())


@check(points=0)
def test_choice_form(student):
    """q3c_choice is one of the two options"""
    parse_choice(student.q3c_choice, *OPTIONS, name="q3c_choice")


@check(points=1, hidden=True)
def test_choice(student):
    """q3c_choice says whether the 95% interval for delta includes zero"""
    option = parse_choice(student.q3c_choice, *OPTIONS, name="q3c_choice")
    assert_close(option, "includes zero", name="q3c_choice")
