"""The assertion on scatter plots."""

import numpy as np
from numpy.typing import ArrayLike

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.figures.arguments import require_drawing, require_finite_values
from fairmark.assertions.figures.traces import (
    Trace,
    describe_points,
    iter_traces,
)
from fairmark.assertions.mismatch import Mismatch

_RESOLUTION = 1e-5  # of the data's span: far below a pixel


def assert_points(figure: object, x: ArrayLike, y: ArrayLike) -> None:
    """Assert that one panel of `figure` has a marker at every point (`x`, `y`), in any order.

    On a log axis a marker also represents its log, so `x=np.log(volume)` accepts both ways of
    drawing it.

    >>> from matplotlib.figure import Figure
    >>> axes = Figure().subplots()
    >>> _ = axes.scatter([3, 1, 2], [9, 1, 4])
    >>> assert_points(axes, [1, 2, 3], [1, 4, 9])
    """
    x, y = require_finite_values(x, "x"), require_finite_values(y, "y")
    if x.shape != y.shape:
        raise ValueError(f"x and y must have the same length, not {len(x)} and {len(y)}")
    drawn = list(iter_traces(require_drawing(figure)))
    scatters = [trace for trace in drawn if trace.mark.kind == "points" or trace.mark.marked]
    match = next((trace for trace in scatters if _matches_in_order(trace, x, y)), None) or next(
        (
            trace
            for trace in scatters
            if len(trace.x) > 1 and _contains_points(trace.x, trace.y, x, y)
        ),
        None,
    )
    expected = describe_points(x, y)
    if match and _compute_visible_fraction(match) < 0.5:
        raise Mismatch("the axis limits hide most of the points", expected=expected)
    if match:
        return
    if any(_matches_in_order(trace, x, y) for trace in drawn):
        raise Mismatch("the points are joined by a line, not drawn as markers", expected=expected)
    if not scatters:
        raise Mismatch("the figure has no scatter of points", expected=expected)
    largest = max(scatters, key=lambda trace: len(trace.x))
    interpretations = [trace for trace in scatters if trace.mark is largest.mark]
    raise Mismatch(_describe_problem(interpretations, x, y), got=str(largest), expected=expected)


def _compute_visible_fraction(trace: Trace) -> float:
    """Return the fraction of the markers of `trace` that are inside the axis limits."""
    low, high = np.transpose([trace.panel.x.limits, trace.panel.y.limits])
    return float(np.mean(((low <= trace.mark.xy) & (trace.mark.xy <= high)).all(axis=1)))


def _describe_problem(interpretations: list[Trace], x: FloatArray, y: FloatArray) -> str:
    """Say how the `interpretations` of one scatter differ from the points (`x`, `y`)."""
    if any(_contains_points(trace.y, trace.x, x, y) for trace in interpretations):
        return "the scatter has its x and y swapped"
    if any(_contains_points(x, y, trace.x, trace.y) for trace in interpretations):
        return "the scatter leaves out some of the points"
    x_matches = any(_has_same_values(trace.x, x) for trace in interpretations)
    y_matches = any(_has_same_values(trace.y, y) for trace in interpretations)
    if x_matches and y_matches:
        return "the scatter pairs its x and y values wrongly"
    if x_matches or y_matches:
        return f"the scatter has the wrong values on its {'y' if x_matches else 'x'} axis"
    return "the scatter shows other points than those asked for"


def _compute_tolerance(values: FloatArray) -> float:
    return float(_RESOLUTION * np.ptp(values) + 1e-7 * np.abs(values).max()) or 1e-12


def _is_close(drawn: FloatArray, values: FloatArray) -> bool:
    with np.errstate(over="ignore"):
        return drawn.shape == values.shape and np.abs(drawn - values).max() <= _compute_tolerance(
            values
        )


def _matches_in_order(trace: Trace, x: FloatArray, y: FloatArray) -> bool:
    return _is_close(trace.x, x) and _is_close(trace.y, y)


def _has_same_values(drawn: FloatArray, values: FloatArray) -> bool:
    return _is_close(np.sort(drawn), np.sort(values))


def _contains_points(
    available_x: FloatArray, available_y: FloatArray, x: FloatArray, y: FloatArray
) -> bool:
    """Return whether every point (`x`, `y`) is among (`available_x`, `available_y`)."""
    from scipy.spatial import KDTree

    with np.errstate(all="ignore"):
        unit = np.array(
            [
                min(_compute_tolerance(available_x), _compute_tolerance(x)),
                min(_compute_tolerance(available_y), _compute_tolerance(y)),
            ]
        )
        available, required = (
            np.column_stack([available_x, available_y]) / unit,
            np.column_stack([x, y]) / unit,
        )
    if not (np.isfinite(available).all() and np.isfinite(required).all()):
        return False
    tree = KDTree(available, balanced_tree=False, compact_nodes=False)
    distances, _ = tree.query(required, p=np.inf, distance_upper_bound=1)
    return bool(np.isfinite(distances).all())
