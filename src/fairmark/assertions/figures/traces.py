"""Extracts from a drawing each series of (x, y) values that a reader could take it to show."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.figures.outlines import (
    find_upper_envelope,
    iter_step_bins,
    merge_single_marks,
)
from fairmark.values.drawing import Axis, Drawing, DrawnMark, Panel


@dataclass(frozen=True)
class Trace:
    """One interpretation of `mark` in `panel`: its finite vertices `x` and `y`, in drawn order."""

    x: FloatArray
    y: FloatArray
    mark: DrawnMark
    panel: Panel

    def swap_axes(self) -> "Trace":
        """Return this trace with `x` and `y` exchanged."""
        return Trace(self.y, self.x, self.mark, self.panel)

    def __str__(self) -> str:
        return describe_points(self.x, self.y)


def describe_points(x: FloatArray, y: FloatArray) -> str:
    """Describe the number and the ranges of the points (`x`, `y`)."""
    return f"{len(x)} points, x from {x.min():.5g} to {x.max():.5g}, y from {describe_span(y)}"


def describe_span(values: FloatArray) -> str:
    """Describe the range of `values`."""
    return f"{values.min():.5g} to {values.max():.5g}"


def iter_traces(drawing: Drawing) -> Iterator[Trace]:
    """Yield every interpretation of every line and set of markers in `drawing`."""
    for panel in drawing.panels:
        for mark in _iter_curve_marks(panel):
            xs, ys = (
                list_interpretations(mark.xy[:, 0], panel.x),
                list_interpretations(mark.xy[:, 1], panel.y),
            )
            for x, y in product(xs, ys):
                finite = np.isfinite(x) & np.isfinite(y)
                if finite.any():
                    yield Trace(x[finite], y[finite], mark, panel)


def list_interpretations(values: FloatArray, axis: Axis) -> list[FloatArray]:
    """List the coordinates `values` as drawn, and as the scale, label and ticks of `axis` imply."""
    interpretations = [values]
    if "%" in axis.label or "percent" in axis.label.lower():
        interpretations.append(values / 100)
    if axis.scale == "log":
        with np.errstate(all="ignore"):
            interpretations.append(np.log(values))
    try:
        tick_values = {position: float(text) for position, text in axis.ticks}
    except ValueError:
        return interpretations
    if any(position != number for position, number in tick_values.items()):
        # Categories are at integer positions, and grouped series are offset around them.
        positions = np.where(np.isin(values, list(tick_values)), values, np.rint(values))
        interpretations.append(
            np.array([tick_values.get(position, np.nan) for position in positions.tolist()])
        )
    return interpretations


def _iter_curve_marks(panel: Panel) -> Iterator[DrawnMark]:
    """Yield the lines and markers of `panel`, its upper edges, then its merged marker groups."""
    yield from (mark for mark in panel.marks if mark.kind in ("line", "points", "rule"))
    shapes = [mark for mark in panel.marks if mark.kind in ("area", "bars")]
    for mark in (*shapes, *merge_single_marks(panel.marks)):
        for edge in _iter_upper_edges(mark):
            yield DrawnMark("line", edge.astype("<f8").tobytes(), mark.colour)
    markers = [mark for mark in panel.marks if mark.kind == "points" or mark.marked]
    by_colour: dict[object, list[DrawnMark]] = {}
    for mark in markers:
        by_colour.setdefault(mark.colour, []).append(mark)
    groups = [*by_colour.values(), markers] if len(by_colour) > 1 else [markers]
    for group in groups:
        if len(group) > 1:
            yield DrawnMark("points", b"".join(mark.vertices for mark in group), group[0].colour)


def _iter_upper_edges(mark: DrawnMark) -> Iterator[FloatArray]:
    """Yield each curve that the top of the bars or area `mark` can represent."""
    if mark.kind == "bars":
        base, tip = mark.xy[0::2], mark.xy[1::2]
        yield np.column_stack([base[:, 0] / 2 + tip[:, 0] / 2, tip[:, 1]])
    else:
        yield find_upper_envelope(mark.xy)
    if mark.kind == "area" and np.isfinite(mark.xy).all():
        with np.errstate(all="ignore"):
            step_bins = [bins for bins in iter_step_bins(mark.xy) if bins.heights.any()]
            midpoints = [
                np.column_stack([bins.left / 2 + bins.right / 2, bins.heights])
                for bins in step_bins
            ]
        yield from midpoints
