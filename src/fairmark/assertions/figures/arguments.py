"""Validates the arguments of the figure assertions."""

import numpy as np
from numpy.typing import ArrayLike

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.describe import describe, kind_of
from fairmark.assertions.mismatch import Mismatch
from fairmark.values.adapters import find_figure
from fairmark.values.drawing import Drawing


def require_drawing(figure: object) -> Drawing:
    """Return the Drawing of `figure`, or raise a Mismatch if it is not a figure or is empty."""
    if (source := find_figure(figure)) is not None:
        from fairmark.values.adapters.figures import read_figure

        figure = read_figure(source)
    if not isinstance(figure, Drawing):
        advice = " (is a return missing?)" if figure is None else ""
        summary = f"the answer is {kind_of(figure)}, not a Matplotlib Figure or Axes{advice}"
        raise Mismatch(summary, got=describe(figure))
    if not any(panel.marks for panel in figure.panels):
        raise Mismatch("the figure is empty (was it returned after a new one was begun?)")
    return figure


def require_finite_values(values: ArrayLike, name: str) -> FloatArray:
    """Return `values`, the author's argument `name`, as a flat array of finite numbers.

    An invalid argument raises ValueError, not Mismatch, so that the student is not blamed for it.
    """
    array = np.asarray(values, dtype=float).ravel()
    if not (array.size and np.isfinite(array).all()):
        raise ValueError(f"{name} must be one or more finite numbers, not {describe(values)}")
    return array
