import math

import numpy as np
import pytest

from fairmark import Mismatch, assert_model

Y = np.array([70, 85, 111, 111, 115, 120, 123])
INSIDE = [(100, 15), (90, 20), (110, 8), (104, 31), (95.5, 12)]
POINTS = [{"mu": mu, "sigma": sigma} for mu, sigma in [*INSIDE, (100, -1)]]


def compute_unguarded(mu, sigma, log=math.log):
    return -((Y - mu) ** 2).sum() / (2 * sigma**2) + 7 * log(sigma) - sigma


def compute_exact(mu, sigma):
    return compute_unguarded(mu, sigma) if sigma > 0 else -math.inf


@pytest.mark.parametrize("constant", [0, -1234.5, 1e9])
def test_any_constant_passes(constant):
    assert_model(
        lambda sigma, mu: np.array(compute_exact(mu, sigma) + constant), compute_exact, POINTS
    )


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize(
    ("model", "message"),
    [
        (None, "the model is None, not a function"),
        (lambda mu, sigma: [0, 1], "not a single number"),
        (lambda mu, sigma: 1e300, "does not depend on the parameters"),
        (lambda mu, sigma: -compute_exact(mu, sigma), "wrong sign"),
        (lambda mu, sigma: math.exp(compute_exact(mu, sigma)), "a density, not its log"),
        (
            lambda mu, sigma: compute_exact(mu, sigma) + math.log(sigma),
            r"log\(sigma\), such as a Jacobian",
        ),
        (lambda mu, sigma: compute_exact(mu, sigma) - (mu / 1000) ** 2, "on mu, but not on sigma"),
        (lambda mu, sigma: compute_exact(mu, sigma) - mu / sigma, "depends on mu and sigma"),
        (
            lambda mu, sigma: compute_exact(mu, sigma) if mu > 90 else -math.inf,
            "-inf at a point inside",
        ),
        (lambda mu, sigma: math.nan, "NaN at a point inside"),
        (lambda mu, sigma: compute_exact(mu, abs(sigma)), "finite outside the support"),
        (lambda mu, sigma: compute_unguarded(mu, sigma, np.log), "NaN outside the support"),
        (compute_unguarded, "raises an error outside the support"),
    ],
)
def test_a_wrong_model_is_explained(model, message):
    with pytest.raises(Mismatch, match=message) as raised:
        assert_model(model, compute_exact, POINTS)
    assert not any(character.isdigit() for character in raised.value.summary)


def test_an_exception_inside_the_support_propagates():
    with pytest.raises(ZeroDivisionError):
        assert_model(lambda mu, sigma: 1 / 0, compute_exact, POINTS)


def test_integer_parameters_stay_integers():
    prior = {8: -1.0, 9: -2.0}
    assert_model(lambda m: [-3, -4][m - 8], lambda m: prior[m], [{"m": np.int64(8)}, {"m": 9}])


def test_one_point_in_the_support_raises_value_error():
    with pytest.raises(ValueError, match="two or more points"):
        assert_model(compute_exact, compute_exact, POINTS[-2:])
