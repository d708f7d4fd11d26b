"""Every fair way of drawing box plots passes, and wrong ones are explained."""

import numpy as np
import pytest
from assertions.plotting import TABLE, VALUES, draw_figure

from fairmark import Mismatch, assert_boxes, assert_labelled


@pytest.mark.filterwarnings("ignore:vert")
@pytest.mark.parametrize(
    ("code", "value_axis"),
    [
        ("ax.boxplot(TABLE)", "y"),
        ("ax.boxplot(TABLE, notch=True, patch_artist=True, showmeans=True, meanline=True)", "y"),
        ("ax.boxplot(TABLE, vert=False, showfliers=False); ax.set_xscale('log')", "x"),
        ("[ax.boxplot(TABLE[c], positions=[i]) for i, c in enumerate('cab')]", "y"),
        ("TABLE.plot.box(ax=ax)", "y"),
        ("TABLE.melt().boxplot(by='variable', ax=ax)", "y"),
        ("sns.boxplot(TABLE, log_scale=True)", "y"),
        ("sns.boxplot(TABLE, orient='h', fill=False)", "x"),
        ("sns.boxplot(TABLE.melt(), y='value', hue='variable', gap=0.1)", "y"),
    ],
)
def test_boxes(code, value_axis):
    fig = draw_figure(f"{code}; ax.set(xlabel='', ylabel='')")
    assert_boxes(fig, TABLE, one_axis=True, vertical=value_axis == "y")
    with pytest.raises(Mismatch, match="median and quartiles"):
        assert_boxes(fig, TABLE * 1.02)
    with pytest.raises(Mismatch, match=f"no label on its {value_axis} axis$"):
        assert_labelled(fig)
    fig.axes[0].set(**{f"{value_axis}label": "value"})
    assert_labelled(fig)


@pytest.mark.parametrize("n", range(4, 12))
def test_any_quantile_rule(n):
    for rule in ("weibull", "hazen", "lower", "higher", "inverted_cdf", "median_unbiased"):
        q1, med, q3 = np.quantile(VALUES[:n], [0.25, 0.5, 0.75], method=rule)
        box = {"q1": q1, "med": med, "q3": q3, "whislo": 0, "whishi": 9, "fliers": []}
        assert_boxes(draw_figure("").gca().bxp([box])["boxes"][0].axes, [VALUES[:n]])


@pytest.mark.filterwarnings("ignore:vert")
def test_boxes_in_separate_panels_or_horizontal():
    panels = draw_figure("TABLE.plot.box(subplots=True)")
    assert_boxes(panels, TABLE)
    with pytest.raises(Mismatch, match="share one axis"):
        assert_boxes(panels, TABLE, one_axis=True)
    assert_boxes(draw_figure("TABLE.plot.box(subplots=True, sharey=True)"), TABLE, one_axis=True)
    with pytest.raises(Mismatch, match="on their sides"):
        assert_boxes(draw_figure("ax.boxplot(TABLE, vert=False)"), TABLE, vertical=True)
    with pytest.raises(Mismatch, match="too few boxes"):
        assert_boxes(draw_figure("ax.boxplot(TABLE.a)"), [TABLE.a, TABLE.a])
    with pytest.raises(Mismatch, match="no box plot"):
        assert_boxes(draw_figure("ax.bar(K, K, yerr=1)"), TABLE)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("[ax.boxplot(TABLE[c]) for c in TABLE]", "on top of each other"),
        ("ax.boxplot(TABLE, tick_labels=list('acb'))", "name of another group"),
        ("ax.boxplot(TABLE, tick_labels=[f'x = {c}' for c in 'cba'])", "name of another group"),
    ],
)
def test_superimposed_or_mislabelled_boxes_fail(code, message):
    with pytest.raises(Mismatch, match=message):
        assert_boxes(draw_figure(code), TABLE)
