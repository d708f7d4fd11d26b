"""The assertion on histograms, which recounts the values in the bins that the figure uses."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.figures.arguments import require_drawing, require_finite_values
from fairmark.assertions.figures.outlines import (
    Bins,
    find_upper_envelope,
    iter_step_bins,
    merge_single_marks,
)
from fairmark.assertions.figures.traces import describe_span
from fairmark.assertions.mismatch import Mismatch
from fairmark.values.drawing import Axis, Drawing, DrawnMark

_MIN_BINNED_FRACTION = 0.8  # of the values: chosen bins may exclude a tail
_UNITS_BY_DENSITY = {True: {"density"}, False: {"counts"}, None: {"density", "counts", "shares"}}
_LOG_LABEL = re.compile(r"(?<![a-z])(log|ln)", re.IGNORECASE)


def assert_histogram(figure: object, values: ArrayLike, density: bool | None = None) -> bool:
    """Assert that `figure` has a histogram of `values`, vertical or horizontal.

    Any two or more bins are accepted, if they hold at least 80% of the values. `density` is True to
    require a density and False to require counts; by default either passes, as do proportions and
    percentages. Return whether the histogram is horizontal: pass that to `assert_curve` as
    `sideways`.

    >>> from matplotlib.figure import Figure
    >>> axes = Figure().subplots()
    >>> _ = axes.hist([1, 2, 2, 3, 5], bins=4, density=True)
    >>> assert_histogram(axes, [1, 2, 2, 3, 5], density=True)
    False
    """
    if density not in _UNITS_BY_DENSITY:
        raise ValueError(f"density must be True, False or None, not {density!r}")
    values = np.sort(require_finite_values(values, "values"))
    accepted_units = _UNITS_BY_DENSITY[density]
    drawing = require_drawing(figure)
    units: set[str] = set()
    with np.errstate(all="ignore"):
        for bins, axis, sideways in _iter_candidate_bins(drawing):
            for transformed in _list_value_transforms(values, axis):
                units |= _infer_height_units(bins, transformed, axis)
            if units & accepted_units:
                return sideways
    expected = f"a histogram of {len(values)} values from {describe_span(values)}"
    bars = [
        mark for panel in drawing.panels for mark in panel.marks if mark.kind in ("bars", "area")
    ]
    if units - {"partial"}:
        shown = "a density" if "density" in units else min(units - {"partial"})
        summary = f"the histogram shows {shown}, not {'a density' if density else 'counts'}"
    elif units:
        summary = "the histogram's bins leave out too many of the values"
    elif not bars:
        summary = "the figure has no histogram"
    elif all(len(mark.xy) == 2 for mark in bars):
        summary = "the histogram has only one bin"
    else:
        summary = "the histogram's heights do not match the values"
    got = "; ".join(
        f"bars over x from {describe_span(mark.xy[:, 0])}, y from {describe_span(mark.xy[:, 1])}"
        for mark in bars[:2]
    )
    raise Mismatch(summary, got=got, expected=expected)


def _iter_candidate_bins(drawing: Drawing) -> Iterator[tuple[Bins, Axis, bool]]:
    """Yield each possible set of bins in `drawing`, its axis, and whether it is horizontal."""
    for panel in drawing.panels:
        for mark in (*panel.marks, *merge_single_marks(panel.marks)):
            for sideways in (False, True):
                axis, xy = (panel.y, mark.xy[:, ::-1]) if sideways else (panel.x, mark.xy)
                if not np.isfinite(xy).all():
                    continue
                for bins in _iter_mark_bins(mark, xy):
                    if len(bins.left) > 1 and (bins.right > bins.left).all():
                        yield bins, axis, sideways


def _list_value_transforms(values: FloatArray, axis: Axis) -> list[FloatArray]:
    """List `values`, and their logs if the label of a linear `axis` says that it shows logs."""
    if axis.scale == "linear" and values[0] > 0 and _LOG_LABEL.search(axis.label):
        return [values, np.log(values), np.log10(values), np.log2(values)]
    return [values]


def _iter_mark_bins(mark: DrawnMark, xy: FloatArray) -> Iterator[Bins]:
    """Yield each set of bins that `mark` can mean, given its vertices `xy` as (value, height)."""
    if mark.kind == "bars":
        base, top = xy[0::2], xy[1::2]
        order = np.argsort(base[:, 0])
        left, right = np.sort([base[order, 0], top[order, 0]], axis=0)
        heights = (top - base)[order, 1]
        # Bars in one bin add up, as when the values are coloured by group.
        first = np.flatnonzero(np.append(True, np.diff(left) != 0))
        left, right, heights = left[first], right[first], np.add.reduceat(heights, first)
        yield Bins(left, right, heights)
        if len(left) > 1:  # bars drawn narrower than their bins
            centres, widths = (left + right) / 2, right - left
            widths = widths * 2 * (centres[1] - centres[0]) / (widths[0] + widths[1])
            yield Bins(centres - widths / 2, centres + widths / 2, heights)
            yield from _iter_equal_bins(centres, heights)
            yield from _iter_equal_bins(left, heights)
    elif mark.kind in ("area", "line"):
        yield from iter_step_bins(xy)
        yield from _iter_equal_bins(*find_upper_envelope(xy).T)


def _iter_equal_bins(positions: FloatArray, heights: FloatArray) -> Iterator[Bins]:
    """Yield equal bins of `heights`, with `positions` as centres, left edges or right edges."""
    gaps = np.diff(positions)
    if np.count_nonzero(heights) > 1 and np.allclose(gaps, gaps[0], rtol=1e-6, atol=0):
        for offset in (0.5, 0, 1):
            left = positions - offset * gaps.mean()
            yield Bins(left, left + gaps.mean(), heights)


def _infer_height_units(bins: Bins, values: FloatArray, axis: Axis) -> set[str]:
    """Return each unit in which the heights of `bins` on `axis` describe the sorted `values`.

    A unit is "counts", "density" or "shares"; it is "partial" if the bins omit too many values.
    """
    left, right, heights = bins
    # A value on an edge may be counted in either bin.
    tolerance = 1e-9 * (right - left) + 1e-13 * np.abs(right)
    min_counts = _count_between(values, left + tolerance, right - tolerance)
    max_counts = _count_between(values, left - tolerance, right + tolerance)
    max_total = _count_between(values, left[0] - tolerance[0], right[-1] + tolerance[-1])
    min_total = _count_between(values, left[0] + tolerance[0], right[-1] - tolerance[-1])

    widths = [right - left, np.log10(right / left)] if axis.scale == "log" else [right - left]
    candidates = [("counts", heights)]
    for total in {len(values), int(max_total)}:
        candidates += [("density", heights * width * total) for width in widths]
        candidates += [("shares", heights * total), ("shares", heights * total / 100)]
    units = set()
    for unit, counts in candidates:
        in_bounds = ((counts > min_counts - 0.01) & (counts < max_counts + 0.01)).all()
        if in_bounds and max(int(min_total), 1) - 0.5 < counts.sum() < max_total + 0.5:
            units.add(
                unit if counts.sum() + 0.5 > _MIN_BINNED_FRACTION * len(values) else "partial"
            )
    return units


def _count_between(values: FloatArray, low: FloatArray, high: FloatArray) -> NDArray[np.intp]:
    return np.asarray(np.searchsorted(values, high, "right") - np.searchsorted(values, low))
