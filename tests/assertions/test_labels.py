"""A figure needs labels on its axes, wherever they are put."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from assertions.plotting import draw_figure

from fairmark import Mismatch, assert_labelled


@pytest.mark.parametrize(
    "code",
    [
        "ax.set(xlabel='k', ylabel='error')",
        "fig.supxlabel('k'); fig.supylabel('error')",
        "fig.text(0.5, 0.04, 'k'); fig.text(0.04, 0.5, 'error', rotation='vertical')",
        "ax.set_xlabel('k'); ax.twinx().set_ylabel('error')",
    ],
)
def test_labels(code):
    assert_labelled(draw_figure(f"ax.plot(K); {code}"))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("ax.plot(K); ax.set_title('t'); fig.suptitle('t')", "x axis or its y axis"),
        ("ax.plot(K); ax.set(xlabel='k', ylabel=' ')", "its y axis"),
        ("ax.set_xlabel('k'); fig.colorbar(ax.scatter(K, K, c=K), label='k')", "its y axis"),
        ("ax.hist(VALUES); ax.vlines(4, 0, 300); ax.set_xlabel('k')", "its y axis"),
        ("ax.set(xlabel='k', ylabel='error')", "empty"),
    ],
)
def test_missing_labels(code, message):
    with pytest.raises(Mismatch, match=message):
        assert_labelled(draw_figure(code))


@pytest.mark.parametrize("invalid_value", [None, 3, "figure", [], np.zeros(3), plt])
def test_a_value_that_is_not_a_figure_fails(invalid_value):
    with pytest.raises(Mismatch, match="not a Matplotlib Figure or Axes"):
        assert_labelled(invalid_value)
