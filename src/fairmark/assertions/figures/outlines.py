"""Reads the heights that bars, step plots and filled regions show."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fairmark.assertions.arrays import FloatArray
from fairmark.values.drawing import DrawnMark


class Bins(NamedTuple):
    """The `left` and `right` edges of histogram bins, and their `heights`."""

    left: FloatArray
    right: FloatArray
    heights: FloatArray


def merge_single_marks(marks: tuple[DrawnMark, ...]) -> Iterator[DrawnMark]:
    """Merge `marks` drawn by separate calls: all bars into one, and all segments into another."""
    bars = [mark.vertices for mark in marks if mark.kind == "bars"]
    if len(bars) > 1:
        yield DrawnMark("bars", b"".join(bars))
    segments = [mark.vertices for mark in marks if mark.kind == "line" and len(mark.xy) == 2]
    if len(segments) > 1:
        yield DrawnMark("line", b"".join(segments))


def find_upper_envelope(xy: FloatArray) -> FloatArray:
    """Return the highest vertex of `xy` at each x, from left to right."""
    ordered = xy[np.lexsort((xy[:, 1], xy[:, 0]))]
    return ordered[np.flatnonzero(np.append(ordered[1:, 0] != ordered[:-1, 0], True)), :]


def iter_step_bins(xy: FloatArray) -> Iterator[Bins]:
    """Yield each set of bins that the horizontal segments of the step outline `xy` can mean."""
    x, y = xy.T
    edges, index = np.unique(x, return_inverse=True)
    is_horizontal = (y[1:] == y[:-1]) & (np.abs(np.diff(index)) == 1)
    heights = np.zeros(len(edges) - 1)
    np.maximum.at(heights, np.minimum(index[1:], index[:-1])[is_horizontal], y[1:][is_horizontal])
    is_distinct = np.diff(edges) > 1e-12 * np.abs(edges[1:])  # not two roundings of one edge
    left, right, heights = edges[:-1][is_distinct], edges[1:][is_distinct], heights[is_distinct]
    yield Bins(left, right, heights)
    if len(left) > 2:  # steps drawn between bin centres, so that the outer bins are halved
        width = right[1] - left[1]
        yield Bins(
            np.append(right[0] - width, left[1:]), np.append(right[:-1], left[-1] + width), heights
        )
