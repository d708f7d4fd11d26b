"""Figures become drawings that can be encoded and decoded."""

import io

import matplotlib
import matplotlib.pyplot as plt
import msgspec
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import fairmark
from fairmark.values.adapters import adapt_value
from fairmark.values.drawing import Axis, Drawing, DrawnMark, Panel

matplotlib.use("agg")
TABLE = pd.DataFrame({"x": [1.0, 2, 4], "y": [3.0, 5, 4]})


def draw_line(axes):
    axes.plot(TABLE.x, TABLE.y)
    return axes


@pytest.mark.parametrize(
    "draw",
    [
        lambda: draw_line(plt.gca()),
        lambda: (plt.gcf(), draw_line(plt.gca())),
        lambda: draw_line(matplotlib.figure.Figure().subfigures(1, 2)[1].add_subplot()).figure,
        lambda: draw_line(plt.gca().inset_axes([0, 0, 0.5, 0.5])),
        lambda: TABLE.plot(x="x", subplots=True),
        lambda: TABLE.groupby(lambda _: 0).plot(x="x"),
        lambda: sns.relplot(TABLE, x="x", y="y"),
    ],
)
def test_any_figure_container_becomes_a_drawing(draw):
    drawing = adapt_value(draw())
    assert plt.get_fignums() == []
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(drawing), type=Drawing) == drawing
    fairmark.assert_curve(drawing, TABLE.y, TABLE.x)


@pytest.mark.parametrize(
    "value", [1.0, [], (1, 2), ("text", {}), np.ones(2), np.array(None), TABLE, TABLE.x, {}, len]
)
def test_other_values_are_returned_unchanged(value):
    assert adapt_value(value) is value


def test_the_png_size_is_bounded():
    axes = draw_line(plt.figure(figsize=(300, 200), dpi=600).gca())
    assert max(Image.open(io.BytesIO(adapt_value(axes, picture=True).png)).size) <= 720


def test_a_figure_that_cannot_be_rendered_still_gives_its_data():
    draw_line(plt.gca()).set(xlabel=r"$\nonsense$", ylabel="y")
    drawing = adapt_value(plt.gcf(), picture=True)
    assert drawing.png == b""
    fairmark.assert_labelled(drawing)


@pytest.mark.parametrize(
    "record",
    [
        {"png": b"<svg onload=alert(1)>"},
        {"panels": [{"marks": [{"kind": "line", "vertices": b"123"}]}]},
        {"panels": [{"marks": [{"kind": "bars", "vertices": bytes(16)}]}]},
        {"panels": [{"marks": [{"kind": "pie", "vertices": bytes(16)}]}]},
    ],
)
def test_a_malformed_drawing_is_rejected(record):
    with pytest.raises(msgspec.ValidationError):
        msgspec.msgpack.decode(msgspec.msgpack.encode(record), type=Drawing)


NUMBERS = st.sampled_from([0, 1, 2, -1, 1e308, -1e308, np.nan, np.inf])
VERTICES = st.lists(st.tuples(*[NUMBERS] * 4), min_size=1, max_size=4)
KINDS = st.sampled_from(["line", "points", "rule", "bars", "area"])
MARKS = st.builds(DrawnMark, KINDS, VERTICES.map(lambda v: np.array(v, "<f8").tobytes()))
AXES = st.builds(Axis, scale=st.sampled_from(["linear", "log"]), limits=st.tuples(NUMBERS, NUMBERS))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.builds(Panel, AXES, AXES, st.lists(MARKS, max_size=3).map(tuple)))
def test_an_arbitrary_drawing_raises_only_mismatch(panel):
    x = np.linspace(3, 7, 9)
    for assertion, *arguments in [
        (fairmark.assert_labelled,),
        (fairmark.assert_points, x, x**2),
        (fairmark.assert_curve, x**2, x),
        (fairmark.assert_curve, np.sqrt, x),
        (fairmark.assert_line, 3, 7, x),
        (fairmark.assert_peak, np.cos, 6.28),
        (fairmark.assert_histogram, x),
        (fairmark.assert_boxes, [x]),
    ]:
        with pytest.raises(fairmark.Mismatch):
            assertion(Drawing((panel,)), *arguments)
