"""A redrawn figure shows the same data, and can be drawn on however the caller expects."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns

from fairmark import assert_histogram, assert_labelled, assert_line, assert_points
from fairmark.values.adapters import adapt_value
from fairmark.values.adapters.redraw import redraw_figure

matplotlib.use("agg")

X = np.array([1.0, 2, 4, 7])


@pytest.mark.parametrize(
    "code",
    [
        "given.axes[0].plot(X, 2 * X, 'r')",
        "given.gca().axline((0, 0), slope=2)",
        "given.plot(X, 2 * X, 'k', label='new'); given.set(ylabel='y'); given.legend()",
        "fig, ax = given; ax.plot(X, 2 * X)",
        "plt.plot(X, 2 * X, 'r')",
        "sns.lineplot(x=X, y=2 * X, ax=given)",
    ],
)
def test_drawing_on_a_redrawn_figure(code):
    _, ax = plt.subplots(subplot_kw={"xlabel": "x", "ylabel": "y"})
    ax.scatter(X, X**2)
    ax.hist(X, 3)
    ax.plot(X, X, "r")
    given = redraw_figure(adapt_value(ax))
    exec(code, {"given": given, "X": X, "plt": plt, "sns": sns})
    drawing = adapt_value(given)
    assert_points(drawing, X, X**2)
    assert_histogram(drawing, X)
    assert_labelled(drawing)
    assert_line(drawing, 0, 2, X, unlike=assert_line(drawing, 0, 1, X))
