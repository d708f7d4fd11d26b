"""The assertions on curves and straight lines."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.figures.arguments import require_drawing, require_finite_values
from fairmark.assertions.figures.traces import (
    Trace,
    describe_points,
    iter_traces,
    list_interpretations,
)
from fairmark.assertions.mismatch import Mismatch
from fairmark.values.drawing import DrawnMark

VectorisedFunction = Callable[[FloatArray], ArrayLike]

_RTOL = 1e-3  # at a vertex: 1.96 passes for the exact quantile, 2 does not
# The error allowed between vertices, as a fraction of the curve's height: when only the expected
# points are known, and when the vertices are known to lie on the expected function.
_INTERPOLATION_TOLERANCE = 0.005
_COARSE_GRID_TOLERANCE = 0.1
_END_TOLERANCE = 0.02  # of the range of x: a grid may stop a step short
_MAX_MARKERS_PER_X = 10  # more are a scatter plot, not a curve
_MAX_DODGE = 0.45  # of the gap between points: series are shifted so as not to hide each other
_MIN_PEAK_VERTICES = 5
_MAX_PEAK_DEPTH = 15  # in log units: further below the peak, rounding error dominates a formula
_MIN_COLOUR_DIFFERENCE = 0.1  # in red, green or blue


class _Match(IntEnum):
    """How closely a trace matches, in increasing order. The closest one explains a failure."""

    WRONG_VALUES = 0
    WRONG_X = 1
    TOO_SHORT = 2
    TOO_COARSE = 3
    UNSORTED = 4
    CORRECT = 5


_SUMMARIES = {
    _Match.WRONG_VALUES: "no curve in the figure has the values of {name}",
    _Match.WRONG_X: "{name} has the right heights, but at the wrong x values",
    _Match.TOO_SHORT: "{name} does not cover the range that it should",
    _Match.TOO_COARSE: "{name} is drawn on too coarse a grid to show its shape",
    _Match.UNSORTED: "{name} zigzags back and forth: sort its x values",
}


def assert_curve(
    figure: object,
    y: VectorisedFunction | ArrayLike,
    x: ArrayLike,
    *,
    sideways: bool = False,
    name: str = "the expected curve",
) -> None:
    """Assert that a line or a set of markers in `figure` passes through the points (`x`, `y`).

    `y` is an array, or a vectorised function. A function may be drawn on any fine grid that spans
    `x`, which can then be just (low, high). Heights must be right to 0.1%. With `sideways`, x is on
    the vertical axis, as for a density over a horizontal histogram. `name` is what messages call
    the curve.

    >>> from matplotlib.figure import Figure
    >>> axes = Figure().subplots()
    >>> _ = axes.plot([1, 2, 3], [1, 4, 9])
    >>> assert_curve(axes, lambda x: x**2, [1, 2, 3], name="the squares")
    """
    x = require_finite_values(x, "x")
    function = y if callable(y) else None
    is_range = function is not None and len(x) == 2
    if is_range:
        x = np.linspace(x[0], x[1], 50)
    heights = require_finite_values(np.broadcast_to(y(x) if callable(y) else y, x.shape), "y")

    def match_trace(trace: Trace) -> _Match:
        trace = trace.swap_axes() if sideways else trace
        if function is None:
            return _match_points(_extend_rule(trace, x), x, heights)
        match = _match_function(_extend_rule(trace, x), function, x, heights)
        if match is _Match.CORRECT and is_range and _is_unsorted_line(trace):
            return _Match.UNSORTED
        return match

    _find_matching_traces(figure, match_trace, name, describe_points(x, heights))


def assert_peak(
    figure: object, function: VectorisedFunction, at: float, *, name: str = "the expected curve"
) -> None:
    """Assert that `figure` shows `function`, plus any constant, over a range that contains `at`.

    Use it for a log likelihood whose maximum is at `at`. `name` is what messages call the curve.

    >>> from matplotlib.figure import Figure
    >>> axes = Figure().subplots()
    >>> _ = axes.plot(range(7), [5 - (x - 3) ** 2 for x in range(7)])
    >>> assert_peak(axes, lambda x: -((x - 3) ** 2), 3)
    """
    maximum = require_finite_values(function(np.array([at], dtype=float)), "function(at)")[0]

    def match_trace(trace: Trace) -> _Match:
        expected_y = _evaluate_function(function, trace.x) - maximum
        is_finite = np.isfinite(expected_y)
        expected_y, x, y = expected_y[is_finite], trace.x[is_finite], trace.y[is_finite]
        if len(np.unique(x)) < 3:
            return _Match.WRONG_VALUES
        constant = (y - expected_y)[expected_y.argmax()]
        is_right = _is_close(y - constant, expected_y, _RTOL * min(1, np.ptp(expected_y)))
        far_below = np.maximum(y - constant, expected_y) < -_MAX_PEAK_DEPTH
        if not (is_right | far_below).all() or len(np.unique(x[is_right])) < 3:
            return _Match.WRONG_VALUES
        visible_ranges = list_interpretations(np.array(trace.panel.x.limits), trace.panel.x)
        if not (
            x.min() <= at <= x.max() and any(low <= at <= high for low, high in visible_ranges)
        ):
            return _Match.TOO_SHORT
        return _Match.CORRECT if len(x) >= _MIN_PEAK_VERTICES else _Match.TOO_COARSE

    expected = f"a curve with its maximum at x = {at:.5g}"
    too_short_summary = "{name} is drawn over a range that does not hold its maximum"
    _find_matching_traces(figure, match_trace, name, expected, too_short_summary=too_short_summary)


def assert_line(
    figure: object,
    intercept: float,
    slope: float = 0.0,
    x: ArrayLike | None = None,
    *,
    unlike: DrawnMark | None = None,
    name: str = "the expected line",
) -> DrawnMark:
    """Assert that `figure` shows the line y = `intercept` + `slope` * x, and return its mark.

    Given `x`, the line must span at least half of its range. To require a second line in another
    colour, pass the mark of the first as `unlike`. `name` is what messages call the line.

    >>> from matplotlib.figure import Figure
    >>> axes = Figure().subplots()
    >>> _ = axes.axhline(0.5, color="black"), axes.plot([0, 1], [1, 3], color="red")
    >>> baseline = assert_line(axes, 0.5)
    >>> fitted = assert_line(axes, 1, 2, [0, 1], unlike=baseline)
    """
    span = None if x is None else require_finite_values(x, "x")

    def match_trace(trace: Trace) -> _Match:
        if span is not None:
            trace = _extend_rule(trace, span)
        expected_y = intercept + slope * trace.x
        rise = abs(slope) * np.ptp(trace.x if span is None else span)
        too_few = len(trace.x) < (3 if trace.mark.kind == "points" else 2)
        if (
            too_few
            or not np.ptp(trace.x)
            or not _is_close(trace.y, expected_y, 0.005 * rise + 1e-9).all()
        ):
            return _Match.WRONG_VALUES
        if span is None:
            return _Match.CORRECT
        if _is_disjoint_from_scatter(trace, len(span)):
            return _Match.WRONG_X
        covers_half = _compute_overlap(trace.x, span) >= np.ptp(span) / 2
        return _Match.CORRECT if covers_half else _Match.TOO_SHORT

    expected = f"y = {intercept:.5g}" + (f" {slope:+.5g} x" if slope else "")
    for trace in _find_matching_traces(figure, match_trace, name, expected):
        if (
            unlike is None
            or np.abs(np.subtract(trace.mark.colour, unlike.colour)).max() > _MIN_COLOUR_DIFFERENCE
        ):
            return trace.mark
    raise Mismatch(f"{name} has the same colour as the other line")


def _find_matching_traces(
    figure: object,
    match_trace: Callable[[Trace], _Match],
    name: str,
    expected: str,
    too_short_summary: str = _SUMMARIES[_Match.TOO_SHORT],
) -> list[Trace]:
    """Return the traces of `figure` that `match_trace` accepts, or raise a Mismatch.

    The Mismatch explains the closest match, and calls the curve `name`.
    """
    drawn = list(iter_traces(require_drawing(figure)))
    if not drawn:
        raise Mismatch(f"the figure has no line or markers for {name}", expected=expected)
    with np.errstate(all="ignore"):
        matches = [match_trace(trace) for trace in drawn]
        if _Match.CORRECT in matches:
            return [
                trace
                for trace, match in zip(drawn, matches, strict=True)
                if match is _Match.CORRECT
            ]
        swapped = any(match_trace(trace.swap_axes()) is _Match.CORRECT for trace in drawn)
    best = max(matches)
    problem = too_short_summary if best is _Match.TOO_SHORT else _SUMMARIES[best]
    nearest = [trace for trace, match in zip(drawn, matches, strict=True) if match is best]
    got = "; ".join(dict.fromkeys(f"a curve of {trace}" for trace in nearest[:3]))
    summary = "{name} has its x and y swapped" if swapped else problem
    raise Mismatch(summary.format(name=name), got=got, expected=expected)


def _match_points(trace: Trace, x: FloatArray, y: FloatArray) -> _Match:
    """Compare `trace` with the points (`x`, `y`), at its vertices or between them."""
    order = np.argsort(trace.x, kind="stable")
    drawn_x, drawn_y = _remove_dodge(trace.x[order], np.sort(x)), trace.y[order]
    x_tolerance = 1e-7 * np.abs(x) + 1e-9 * np.ptp(x)
    first = np.searchsorted(drawn_x, x - x_tolerance)
    last = np.searchsorted(drawn_x, x + x_tolerance, "right")
    atol = _RTOL * np.ptp(y) + 1e-12
    on_vertex = np.zeros(len(x), dtype=bool)
    for level in range(min(_MAX_MARKERS_PER_X, (last - first).max())):
        index = np.minimum(first + level, len(drawn_x) - 1)
        on_vertex |= (first + level < last) & _is_close(drawn_y[index], y, atol)
    interpolated = np.interp(x, drawn_x, drawn_y)
    chord_atol = _INTERPOLATION_TOLERANCE * np.ptp(y) + 1e-12
    on_chord = (first == last) & _is_close(interpolated, y, chord_atol)
    inside = (x + x_tolerance >= drawn_x[0]) & (x - x_tolerance <= drawn_x[-1])
    is_right = on_vertex | (on_chord & inside)
    if is_right.all():
        return _Match.CORRECT
    if inside.sum() > 1 and is_right[inside].all():
        return _Match.TOO_SHORT
    if trace.y.shape == y.shape and _is_close(trace.y, y, atol).all():
        return _Match.WRONG_X
    return _Match.WRONG_VALUES


def _match_function(
    trace: Trace, function: VectorisedFunction, x: FloatArray, y: FloatArray
) -> _Match:
    """Compare `trace` with `function`, whose values at `x` are `y`."""
    order = np.argsort(trace.x, kind="stable")
    drawn_x, drawn_y = trace.x[order], trace.y[order]
    # The vertices over the range, and the one beyond each end.
    start = max(int(np.searchsorted(drawn_x, x.min(), "right")) - 1, 0)
    stop = int(np.searchsorted(drawn_x, x.max())) + 1
    drawn_x, drawn_y = drawn_x[start:stop], drawn_y[start:stop]
    expected_y = _evaluate_function(function, drawn_x)
    is_finite = np.isfinite(expected_y)
    is_right = _is_close(drawn_y, expected_y, _RTOL * np.ptp(y) + 1e-12)
    if is_finite.sum() < min(2, len(x)) or not is_right[is_finite].all():
        return min(_Match.WRONG_X, _match_points(trace, x, y))
    tolerance = _END_TOLERANCE * np.ptp(x)
    if drawn_x[0] > x.min() + tolerance or drawn_x[-1] < x.max() - tolerance:
        return _Match.TOO_SHORT
    inside = (x >= drawn_x[0]) & (x <= drawn_x[-1])
    chord_atol = _COARSE_GRID_TOLERANCE * np.ptp(y) + 1e-12
    on_chord = _is_close(np.interp(x, drawn_x, drawn_y), y, chord_atol)
    return _Match.CORRECT if on_chord[inside].all() else _Match.TOO_COARSE


def _remove_dodge(drawn: FloatArray, x: FloatArray) -> FloatArray:
    """Return `x` if `drawn` is `x` plus a small offset, and otherwise `drawn`. Both are sorted."""
    if len(drawn) != len(x) or len(x) < 2:
        return drawn
    shift, gap = drawn - x, np.diff(x).min()
    return x if np.ptp(shift) < 1e-6 * gap and abs(shift[0]) < _MAX_DODGE * gap else drawn


def _is_unsorted_line(trace: Trace) -> bool:
    """Return whether `trace` is a line without markers that joins its vertices out of order."""
    steps = np.diff(trace.x)
    is_unmarked_line = trace.mark.kind == "line" and not trace.mark.marked
    return bool(
        is_unmarked_line and len(steps) > 20 and min(np.mean(steps > 0), np.mean(steps < 0)) > 0.25
    )


def _is_disjoint_from_scatter(trace: Trace, point_count: int) -> bool:
    """Return whether the line `trace` is apart from every scatter of `point_count` points.

    A log axis has two interpretations, but a line and its scatter must use the same one.
    """
    if trace.panel.x.scale != "log" or trace.mark.kind == "rule" or point_count < 3:
        return False
    line = np.log(trace.mark.xy[:, 0])
    scatters = [mark.xy[:, 0] for mark in trace.panel.marks if mark.kind == "points"]
    log_scatters = [np.log(scatter) for scatter in scatters if len(scatter) == point_count]
    return bool(log_scatters) and all(
        _compute_overlap(line, x) < np.ptp(x) / 4 for x in log_scatters
    )


def _compute_overlap(first: FloatArray, second: FloatArray) -> float:
    return float(np.minimum(first.max(), second.max()) - np.maximum(first.min(), second.min()))


def _extend_rule(trace: Trace, x: FloatArray) -> Trace:
    """Extend `trace` over the range of `x`, if it is an infinite line."""
    if trace.mark.kind != "rule" or len(trace.x) != 2 or trace.x[0] == trace.x[1]:
        return trace
    slope = (trace.y[1] - trace.y[0]) / (trace.x[1] - trace.x[0])
    ends = np.array([x.min(), x.max()])
    return Trace(ends, trace.y[0] + slope * (ends - trace.x[0]), trace.mark, trace.panel)


def _evaluate_function(function: VectorisedFunction, x: FloatArray) -> FloatArray:
    return np.broadcast_to(np.asarray(function(x), dtype=float), x.shape)


def _is_close(drawn: FloatArray, expected_y: FloatArray, atol: float) -> NDArray[np.bool_]:
    return np.asarray(np.abs(drawn - expected_y) <= atol + _RTOL * np.abs(expected_y))
