"""The assertion on box plots, which compares medians and quartiles."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.describe import describe
from fairmark.assertions.figures.arguments import require_drawing, require_finite_values
from fairmark.assertions.mismatch import Mismatch
from fairmark.values.drawing import Axis, Drawing, Panel

_MAX_BOX_VERTICES = 13  # a notched box, closed


class NamedGroups(Protocol):
    """A dict of arrays, or a DataFrame."""

    def items(self) -> Iterable[tuple[Any, ArrayLike]]: ...


class Box(NamedTuple):
    """One box of a box plot in `panel`, from the quartile `low` to the quartile `high`."""

    low: float
    crossbars: tuple[float, ...]  # the median, and any mean or whisker cap that lies on the box
    high: float
    axis: Axis  # the one that shows the values
    vertical: bool
    panel: Panel
    sides: tuple[float, float]  # along the other axis


def assert_boxes(
    figure: object,
    groups: NamedGroups | Iterable[ArrayLike],
    *,
    one_axis: bool = False,
    vertical: bool = False,
) -> None:
    """Assert that `figure` has a box with the median and quartiles of each of `groups`.

    `groups` is a dict of flat arrays, a DataFrame (a group per column) or a list of arrays. Any
    usual quantile rule is accepted. The boxes may come in any order, orientation and panel, but
    side by side, and under the right names if the ticks name them. `one_axis` requires that they
    share a value axis, and `vertical` that the values are on the y axis.

    >>> from matplotlib.figure import Figure
    >>> axes = Figure().subplots()
    >>> _ = axes.boxplot([[1, 2, 3, 4], [2, 4, 6, 8]])
    >>> assert_boxes(axes, [[2, 4, 6, 8], [1, 2, 3, 4]], one_axis=True)
    """
    named = dict(groups.items() if hasattr(groups, "items") else enumerate(groups))
    samples = {
        key: np.sort(require_finite_values(group, f"groups[{key!r}]"))
        for key, group in named.items()
    }
    if not samples:
        raise ValueError(f"groups must hold at least one group, not {describe(groups)}")
    boxes = find_boxes(require_drawing(figure))
    if not boxes:
        raise Mismatch("the figure has no box plot")
    if missing := _find_unmatched_groups(samples, boxes):
        too_few = len(boxes) < len(samples)
        problem = (
            "too few boxes" if too_few else "no box with the median and quartiles of one group"
        )
        drawn = [(box.low, box.crossbars[-1], box.high) for box in boxes]
        quartiles = tuple(np.quantile(samples[missing[0]], [0.25, 0.5, 0.75]))
        raise Mismatch(
            f"the figure has {problem}",
            got=f"{len(boxes)} boxes with quartiles {describe(drawn)}",
            expected=f"{len(samples)} boxes; for {describe(missing[0])}, {describe(quartiles)}",
        )
    boxes = [
        box for box in boxes if any(_matches_quartiles(box, values) for values in samples.values())
    ]
    if len(boxes) == len(samples) and any(
        _is_superimposed(*pair) for pair in combinations(boxes, 2)
    ):
        raise Mismatch("the boxes are drawn on top of each other, not side by side")
    if hasattr(groups, "items") and any(_is_mislabelled(box, samples) for box in boxes):
        raise Mismatch("a box stands at the name of another group")
    if vertical and _find_unmatched_groups(
        samples, boxes := [box for box in boxes if box.vertical]
    ):
        raise Mismatch("the boxes lie on their sides, but the values belong on the vertical axis")
    if one_axis:
        by_axis: dict[object, list[Box]] = {}
        for box in boxes:
            by_axis.setdefault((box.vertical, box.axis.scale, box.axis.limits), []).append(box)
        if all(_find_unmatched_groups(samples, axis_boxes) for axis_boxes in by_axis.values()):
            raise Mismatch("the boxes have separate scales, but they should share one axis")


def find_boxes(drawing: Drawing) -> list[Box]:
    """Find every box in `drawing`, in either orientation."""
    with np.errstate(all="ignore"):
        return [
            box
            for panel in drawing.panels
            for vertical in (True, False)
            for box in _iter_panel_boxes(panel, vertical)
        ]


def _iter_panel_boxes(panel: Panel, vertical: bool) -> Iterator[Box]:
    """Yield the closed shapes in `panel` that have a crossbar, in the orientation `vertical`.

    Coordinates are reordered to (position, value).
    """
    step = 1 if vertical else -1
    bars = [m.xy[:, ::step] for m in panel.marks if m.kind == "line" and len(m.xy) == 2]
    segments = np.array(
        [(*np.sort(bar[:, 0]), bar[0, 1]) for bar in bars if _find_level_segments(bar).all()]
    )
    if not len(segments):
        return
    for outline in _iter_outlines(panel):
        xy = outline[:, ::step]
        ends = xy[1:, 1][_find_level_segments(xy)]
        if not len(ends):
            continue
        low, high = ends.min(), ends.max()
        # A notch shortens the bar to half the box's width.
        sides, tolerance = (xy[:, 0].min(), xy[:, 0].max()), 0.3 * np.ptp(xy[:, 0])
        values = segments[(np.abs(segments[:, :2] - sides) < tolerance).all(axis=1), 2]
        crossbars = values[(values >= low) & (values <= high)]
        if len(crossbars):
            axis = panel.y if vertical else panel.x
            yield Box(low, tuple(crossbars), high, axis, vertical, panel, sides)


def _find_level_segments(xy: FloatArray) -> NDArray[np.bool_]:
    """Flag the segments of `xy` that are perpendicular to the value axis."""
    return np.asarray((xy[1:, 1] == xy[:-1, 1]) & (xy[1:, 0] != xy[:-1, 0]))


def _iter_outlines(panel: Panel) -> Iterator[FloatArray]:
    """Yield the vertices of each closed shape in `panel` that could be a box."""
    for mark in panel.marks:
        xy = mark.xy
        if mark.kind == "bars":
            for (x0, y0), (x1, y1) in xy.reshape(-1, 2, 2):
                yield np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)])
        elif mark.kind != "points" and 5 <= len(xy) <= _MAX_BOX_VERTICES and all(xy[0] == xy[-1]):
            yield xy


def _is_superimposed(a: Box, b: Box) -> bool:
    return a.panel is b.panel and np.allclose(a.sides, b.sides)


def _is_mislabelled(box: Box, samples: dict[Any, FloatArray]) -> bool:
    """Return whether `box` is at the tick of a group in `samples` that it does not match.

    Ticks count as names only if there is one for each group, such as "2" or "x = 2".
    """
    by_name = {str(key): values for key, values in samples.items()}
    ticks = (box.panel.x if box.vertical else box.panel.y).ticks
    names = {position: re.sub(r".*=\s*", "", text).strip("$") for position, text in ticks}
    if sorted(names.values()) != sorted(by_name):
        return False
    left, right = box.sides
    labelled = [by_name[name] for position, name in names.items() if left <= position <= right]
    return len(labelled) == 1 and not _matches_quartiles(box, labelled[0])


def _find_unmatched_groups(samples: dict[Any, FloatArray], boxes: list[Box]) -> list[Any]:
    """Return the keys of `samples` that remain when each of `boxes` matches at most one."""
    from scipy.optimize import linear_sum_assignment

    matches = np.array(
        [[_matches_quartiles(box, values) for box in boxes] for values in samples.values()]
    )
    rows, columns = linear_sum_assignment(matches.astype(float), maximize=True)
    matched = set(rows[matches[rows, columns].astype(bool)])
    return [key for row, key in enumerate(samples) if row not in matched]


def _matches_quartiles(box: Box, values: FloatArray) -> bool:
    """Return whether `box` shows the median and quartiles of the sorted `values`."""
    n = len(values)
    tolerance = 1e-9 * np.abs(values[[0, -1]]).max()

    def is_between(drawn: float, first: int, last: int) -> bool:
        return bool(
            values[max(first, 0)] - tolerance <= drawn <= values[min(last, n - 1)] + tolerance
        )

    # Every usual rule puts a quartile between these order statistics.
    first, last = math.floor((n + 1) / 4) - 1, math.ceil((n - 1) / 4)
    return (
        is_between(box.low, first, last)
        and is_between(box.high, n - 1 - last, n - 1 - first)
        and any(is_between(bar, (n - 1) // 2, n // 2) for bar in box.crossbars)
    )
