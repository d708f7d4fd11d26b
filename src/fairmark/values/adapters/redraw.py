"""Converts a Drawing back to a figure, for code that draws on top of the reference's figure."""

from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from fairmark.values.drawing import Drawing, DrawnMark


class FigureOrAxes(Figure):
    """Serves as a Figure, its first Axes or `(fig, ax)`: the caller may expect any of them.

    It has a row of `panel_count` Axes. `options` are those of Figure.
    """

    _first_axes: Any = None  # Figure.__init__ looks up missing attributes before this is set

    def __init__(self, *, panel_count: int, **options: Any) -> None:
        super().__init__(**options)
        self._first_axes = self.subplots(1, panel_count, squeeze=False)[0, 0]
        # A Figure has a `set` too, but callers use it to label the axes.
        vars(self)["set"] = self._first_axes.set

    def __getattr__(self, name: str) -> Any:
        return getattr(self._first_axes, name)

    def __iter__(self) -> Iterator[Any]:
        return iter((self, self._first_axes))

    def __getitem__(self, index: int) -> Any:
        return tuple(self)[index]


def redraw_figure(drawing: Drawing) -> Figure:
    """Create pyplot's current figure, with the data, scales and labels of `drawing`."""
    figure = plt.figure(FigureClass=FigureOrAxes, panel_count=max(1, len(drawing.panels)))
    for axes, panel in zip(figure.axes, drawing.panels, strict=False):
        for mark in panel.marks:
            _draw_mark(axes, mark)
        axes.set(xlabel=panel.x.label, ylabel=panel.y.label)
        axes.set(xscale=panel.x.scale, yscale=panel.y.scale)
    return figure


def _draw_mark(axes: Any, mark: DrawnMark) -> None:
    # Shift the colour off every usual palette. The caller's colours were chosen to differ from
    # those of its own figure, and must not coincide with the reference's by chance.
    colour = tuple(0.15 + 0.5 * np.array(mark.colour))
    x, y = mark.xy.T
    match mark.kind:
        case "points":
            axes.scatter(x, y, color=colour)
        case "line":
            axes.plot(x, y, color=colour, marker="o" if mark.marked else "")
        case "rule":
            axes.axline(*mark.xy, color=colour)
        case "bars":
            left, bottom = x[::2], y[::2]
            axes.bar(left, y[1::2] - bottom, x[1::2] - left, bottom, align="edge", color=colour)
        case "area":
            axes.fill(x, y, color=colour)
