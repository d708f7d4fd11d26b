"""The contents of a Mismatch for draws, and the errors for invalid answers and targets."""

import numpy as np
import pandas as pd
import pytest
from assertions.samplers import (
    POSTERIOR,
    PREDICTIVE,
    TOLLS,
    assert_posterior,
    capture_mismatch,
    draw_chain,
    draw_exact,
)
from scipy import stats

from fairmark import assert_draws, assert_sample
from fairmark.errors import GraderError

pytestmark = pytest.mark.usefixtures("streams")


def test_a_mismatch_has_a_histogram_and_its_summary_reveals_no_value():
    mismatch = capture_mismatch(
        assert_draws, lambda r: {"mu": r.normal(778, 2, 4000)}, {"mu": stats.norm(777, 2)}
    )
    assert "77" not in mismatch.summary
    assert mismatch.expected == "mean 777.00 and sd 2.00 for mu"
    centres = np.convolve(mismatch.draws.edges, [0.5, 0.5], "valid")
    assert mismatch.draws.parameter == "mu"
    assert centres @ mismatch.draws.drawn == pytest.approx(0.5, abs=0.06)
    assert centres @ mismatch.draws.target == pytest.approx(0, abs=0.01)


def test_fingerprints_agree_only_for_the_same_error():
    def compute_distance(first, second):
        a, b = (
            capture_mismatch(assert_posterior, first).fingerprint,
            capture_mismatch(assert_posterior, second).fingerprint,
        )
        assert a.keys() == b.keys()
        return max(abs(a[k][0] - b[k][0]) / np.hypot(a[k][1], b[k][1]) for k in a)

    assert compute_distance(lambda rng: draw_exact(rng) + 1, lambda rng: draw_chain(rng) + 1) < 3
    assert compute_distance(lambda rng: draw_exact(rng) + 1, lambda rng: draw_exact(rng) + 1.4) > 6
    assert compute_distance(lambda rng: draw_exact(rng) + 20, lambda rng: draw_exact(rng) + 30) > 6


INVALID_VALUES = [
    *(
        None,
        "draws",
        3.8,
        np.nan,
        [],
        {},
        (),
        set(),
        object(),
        print,
        pd.DataFrame(),
        [[1], [1, 2]],
    ),
    *(np.full(4000, value) for value in (np.inf, 1e308, -1e308, 0, 1j, "a", None, True)),
    np.empty((4, 0)),
    np.tile([-1e308, 1e308], 2000),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("invalid_value", INVALID_VALUES, ids=range(len(INVALID_VALUES)))
def test_an_invalid_value_raises_mismatch(invalid_value):
    for answer in (
        invalid_value,
        (invalid_value, invalid_value),
        {"lam": invalid_value, "m": invalid_value},
    ):
        for target in (POSTERIOR, TOLLS, stats.cauchy(), PREDICTIVE):
            capture_mismatch(assert_draws, lambda rng, answer=answer: answer, target)
            capture_mismatch(assert_sample, lambda rng, answer=answer: answer, target, size=4000)


def test_named_parameters_need_named_draws():
    assert "dict of arrays" in capture_mismatch(assert_draws, draw_exact, POSTERIOR).summary


@pytest.mark.parametrize(
    "target", [None, {}, "normal", stats.norm(0, -1), stats.norm([0, 1]), {"lam": np.ones(10)}]
)
def test_an_invalid_target_raises_grader_error(target):
    with pytest.raises(GraderError, match=r"^target "):
        assert_draws(draw_exact, target)


def test_poor_mixing_and_bias_have_different_fingerprints():
    repeated = capture_mismatch(
        assert_posterior, lambda rng: np.tile(draw_exact(rng, 250), 16)
    ).fingerprint
    biased = capture_mismatch(assert_posterior, lambda rng: draw_exact(rng) - 0.2).fingerprint
    assert (
        max(abs(a - biased[k][0]) / np.hypot(se, biased[k][1]) for k, (a, se) in repeated.items())
        > 6
    )
