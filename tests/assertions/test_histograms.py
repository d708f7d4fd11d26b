"""Every fair way of drawing a histogram passes, and a wrong one is explained."""

import numpy as np
import pytest
from assertions.plotting import DENSITY, VALUES, draw_figure

from fairmark import Mismatch, assert_curve, assert_histogram


@pytest.mark.parametrize(
    "code",
    [
        "ax.hist(VALUES)",
        "ax.hist(VALUES, 'auto', density=True, rwidth=0.8)",
        "ax.hist(VALUES, np.geomspace(1, 9, 9), density=True, rwidth=0.8); ax.set_xscale('log')",
        "ax.hist(VALUES, range=(2, 5.5), density=True)",
        "ax.hist(VALUES, histtype='step', log=True)",
        "ax.hist(VALUES, histtype='stepfilled', orientation='horizontal')",
        "ax.hist(VALUES, orientation='horizontal')",
        "ax.hist(np.log10(VALUES)); ax.set_xlabel(r'$\\log_{10} w$')",
        "ax.hist(np.log(VALUES), density=True); ax.set_xlabel('Log weight')",
        "ax.hist([VALUES[VALUES < 4], VALUES[VALUES >= 4]], stacked=True)",
        "sns.histplot(x=VALUES, hue=VALUES > 4, multiple='stack')",
        "ax.bar(CENTRES, COUNTS)",
        "ax.bar(EDGES[:-1], COUNTS, WIDTH)",
        "ax.bar(EDGES[:-1], COUNTS, 0.9 * WIDTH, align='edge')",
        "[ax.bar(c, n, WIDTH) for c, n in zip(CENTRES, COUNTS)]",
        "ax.stairs(COUNTS, EDGES)",
        "ax.stairs(COUNTS, EDGES, fill=True, orientation='horizontal')",
        "ax.step(CENTRES, COUNTS, where='mid')",
        "ax.step(EDGES[:-1], COUNTS, where='post')",
        "ax.step(EDGES, [0, *COUNTS])",
        "ax.fill_between(EDGES, [*COUNTS, 0], step='post')",
        "ax.fill_between(CENTRES, COUNTS, step='mid')",
        "ax.vlines(CENTRES, 0, COUNTS, lw=9)",
        "pd.Series(VALUES).plot.hist()",
        "pd.DataFrame(VALUES).hist()",
        "import seaborn.objects as so; so.Plot(x=VALUES).add(so.Bars(), so.Hist()).on(ax).plot()",
        "sns.histplot(VALUES, kde=True, stat='density', shrink=0.8)",
        "sns.histplot(VALUES, log_scale=True, stat='density')",
        "sns.histplot(VALUES, log_scale=True, shrink=0.8)",
        "sns.histplot(VALUES, log_scale=(False, True))",
        "sns.histplot(y=VALUES, element='step', stat='percent')",
        "sns.histplot(VALUES, element='step', fill=False)",
        "sns.histplot(VALUES, element='poly', stat='probability')",
    ],
)
def test_a_histogram(code):
    fig = draw_figure(code)
    assert_histogram(fig, VALUES)
    with pytest.raises(Mismatch):
        assert_histogram(fig, VALUES * 1.03)


def test_whole_numbers_on_the_bin_edges():
    assert_histogram(draw_figure("ax.hist(VALUES.round(), range(10))"), VALUES.round())


def test_weights_that_span_many_orders_of_magnitude():
    weights = np.exp(-(VALUES**3) / 4)
    assert_histogram(draw_figure("sns.histplot(np.exp(-VALUES**3 / 4), log_scale=True)"), weights)
    assert_histogram(draw_figure("ax.hist(np.exp(-VALUES**3 / 4), 30)"), weights)


@pytest.mark.parametrize(
    ("code", "density", "message"),
    [
        ("ax.hist(VALUES)", True, "shows counts, not a density"),
        ("sns.histplot(VALUES, stat='probability')", True, "shows shares, not a density"),
        ("ax.hist(VALUES, density=True)", False, "shows a density, not counts"),
        ("ax.hist(VALUES[:400], density=True)", None, "do not match"),
        ("ax.hist(np.log(VALUES))", None, "do not match"),
        ("ax.hist(VALUES, cumulative=True)", None, "do not match"),
        ("ax.hist(VALUES, range=(0, 3))", None, "leave out"),
        ("ax.hist(VALUES, 1)", None, "only one bin"),
        ("ax.plot(VALUES)", None, "no histogram"),
    ],
)
def test_a_wrong_histogram(code, density, message):
    with pytest.raises(Mismatch, match=message):
        assert_histogram(draw_figure(code), VALUES, density)


def test_an_invalid_density_argument_raises_value_error():
    with pytest.raises(ValueError, match="density must be True, False or None, not 'counts'"):
        assert_histogram(draw_figure("ax.hist(VALUES)"), VALUES, "counts")


def test_a_density_must_have_the_orientation_of_its_histogram():
    curve = "g = np.linspace(1, 8); ax.plot(DENSITY(g), g)"
    fig = draw_figure(f"ax.hist(VALUES, orientation='horizontal'); {curve}")
    assert_curve(fig, DENSITY, (2, 6), sideways=assert_histogram(fig, VALUES))
    fig = draw_figure(f"ax.hist(VALUES); {curve}")
    with pytest.raises(Mismatch, match="swapped"):
        assert_curve(fig, DENSITY, (2, 6), sideways=assert_histogram(fig, VALUES))
