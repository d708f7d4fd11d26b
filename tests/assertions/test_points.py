"""Every fair way of drawing a scatter passes, and a wrong one is explained."""

import numpy as np
import pytest
from assertions.plotting import INTERCEPT, PRICE, SLOPE, X, draw_figure

from fairmark import Mismatch, assert_line, assert_points


@pytest.mark.parametrize(
    "code",
    [
        "ax.plot(X, PRICE, '.'); ax.plot(X, INTERCEPT + SLOPE * X)",
        "ax.scatter(X, PRICE, c=PRICE); ax.axline((0, INTERCEPT), slope=SLOPE)",
        "ax.scatter(VOLUME, PRICE); ax.semilogx(VOLUME, INTERCEPT + SLOPE * X)",
        "sns.regplot(x=X, y=PRICE, n_boot=5)",
        "sns.regplot(x=VOLUME, y=PRICE, logx=True, ci=None).set_xscale('log')",
        "sns.jointplot(x=X, y=PRICE, kind='reg', ci=None)",
        "[ax.scatter(X[i::3], PRICE[i::3]) for i in range(3)];"
        "g = np.array([0, 30]); ax.plot(g, INTERCEPT + SLOPE * g)",
    ],
)
def test_a_scatter_with_its_line(code):
    fig = draw_figure(code)
    assert_points(fig, X, PRICE)
    assert_line(fig, INTERCEPT, SLOPE, X)
    with pytest.raises(Mismatch, match="no curve"):
        assert_line(fig, INTERCEPT + 0.03, SLOPE, X)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("ax.scatter(PRICE, X)", "swapped"),
        ("ax.scatter(X[1:], PRICE[1:])", "leaves out"),
        ("ax.scatter(VOLUME, PRICE)", "wrong values on its x axis"),
        ("ax.scatter(X, 1 / PRICE)", "wrong values on its y axis"),
        ("ax.scatter(np.sort(X), PRICE)", "pairs"),
        ("ax.plot(X, PRICE)", "joined by a line"),
        ("ax.hist(X)", "no scatter"),
    ],
)
def test_a_wrong_scatter(code, message):
    with pytest.raises(Mismatch, match=message):
        assert_points(draw_figure(code), X, PRICE)


@pytest.mark.parametrize("positions", ["(VOLUME, X)", "(X, VOLUME)"])
def test_a_line_and_its_scatter_must_interpret_a_log_axis_identically(positions):
    fig = draw_figure(
        f"a, b = {positions}; ax.scatter(a, PRICE); ax.semilogx(b, INTERCEPT + SLOPE * X)"
    )
    with pytest.raises(Mismatch, match="at the wrong x values"):
        assert_line(fig, INTERCEPT, SLOPE, X)


def test_one_point_missing_from_a_large_shuffled_scatter():
    x, y = np.random.default_rng(1).normal(size=(2, 18_249))
    assert_points(draw_figure("").gca().scatter(x[::-1], y[::-1]).axes, x, y)
    with pytest.raises(Mismatch, match="leaves out"):
        assert_points(draw_figure("").gca().scatter(x[:0:-1], y[:0:-1]).axes, x, y)


def test_axis_limits_may_cut_off_some_points_but_not_most():
    assert_points(draw_figure("ax.scatter(X, PRICE); ax.set_xlim(14, 8)"), X, PRICE)
    with pytest.raises(Mismatch, match="limits hide"):
        assert_points(draw_figure("ax.scatter(X, PRICE); ax.set_xlim(0, 1)"), X, PRICE)
