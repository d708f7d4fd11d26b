"""What a figure shows, as plain data. It comes from untrusted code, so decoding validates it.

Released student directories store encoded drawings, so the field names must not change.
"""

from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

MarkKind = Literal["line", "points", "rule", "bars", "area"]
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BYTES_PER_VERTEX = 16


class DrawnMark(Struct, frozen=True):
    """One graphical element, in data coordinates, whichever call drew it.

    `vertices` holds x, y, x, y, ... as little-endian float64. Their meaning depends on `kind`:

        line    vertices joined in order; a NaN vertex breaks the line
        points  markers that are not joined
        rule    two points of an infinite straight line (axhline, axvline, axline)
        bars    rectangles, two opposite corners each: first at the base, then at the tip
        area    the outline of a patch or a filled region

    `colour` is red, green and blue from 0 to 1. `marked` is whether a line also has a marker at
    each vertex.
    """

    kind: MarkKind
    vertices: bytes
    colour: tuple[float, float, float] = (0.0, 0.0, 0.0)
    marked: bool = False

    def __post_init__(self) -> None:
        stride = _BYTES_PER_VERTEX * (2 if self.kind in ("rule", "bars") else 1)
        if not self.vertices or len(self.vertices) % stride:
            raise ValueError(
                f"vertices must be a positive multiple of {stride} bytes for kind {self.kind!r}, "
                f"not {len(self.vertices)} bytes"
            )

    @property
    def xy(self) -> NDArray[np.float64]:
        """The vertices, shaped (n, 2)."""
        return np.frombuffer(self.vertices, dtype="<f8").reshape(-1, 2)


class Axis(Struct, frozen=True):
    """The x or y axis of a panel.

    `label` is its own label, or else the whole figure's. `scale` is Matplotlib's name, such as
    "log". `limits` is the visible range, in increasing order. `ticks` holds the position and text
    of each tick if the ticks are fixed or categorical, and is otherwise empty.
    """

    label: str = ""
    scale: str = "linear"
    limits: tuple[float, float] = (0.0, 1.0)
    ticks: tuple[tuple[float, str], ...] = ()


class Panel(Struct, frozen=True):
    """One Matplotlib Axes: its `x` and `y` axes and its `marks`. A twin axis is another panel."""

    x: Axis = Axis()
    y: Axis = Axis()
    marks: tuple[DrawnMark, ...] = ()


class Drawing(Struct, frozen=True):
    """A figure as plain data: what a check receives when an answer returns a figure.

    `panels` has an entry for each Axes, with its `x` axis, its `y` axis and its `marks`. `png` is
    a rendering of the figure, or empty if none was requested or rendering failed.

    >>> def count_lines(figure: Drawing) -> int:
    ...     return sum(mark.kind == "line" for panel in figure.panels for mark in panel.marks)
    >>> count_lines(Drawing())
    0
    """

    panels: tuple[Panel, ...] = ()
    png: bytes = b""

    def __post_init__(self) -> None:
        if self.png and not self.png.startswith(_PNG_SIGNATURE):
            raise ValueError(f"png must start with the PNG signature, not {self.png[:8]!r}")

    def __repr__(self) -> str:
        mark_count = sum(len(panel.marks) for panel in self.panels)
        return f"<figure: {len(self.panels)} panel(s), {mark_count} mark(s)>"
