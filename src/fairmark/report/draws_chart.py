"""Computes the SVG geometry of a histogram of a sampler's draws and their target distribution."""

import math
from itertools import pairwise
from typing import NamedTuple

from fairmark.model.result import DrawsHistogram

# The plotting area inside the viewBox of templates/components.html.
_LEFT, _RIGHT, _TOP, _BOTTOM = 12, 348, 6, 120


class DrawsChart(NamedTuple):
    """The shapes of the chart, in viewBox coordinates."""

    bars_path: str  # SVG path data of the draws' histogram
    target_path: str  # SVG path data of the target's outline
    ticks: list[tuple[float, int]]  # (x coordinate, standard deviations from the target's mean)


def compute_draws_chart(picture: DrawsHistogram) -> DrawsChart:
    """Scale the two histograms of `picture` to the plotting area."""
    min_value, max_value = picture.edges[0], picture.edges[-1]
    max_fraction = max(*picture.drawn, *picture.target) or 1

    def scale_x(value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (value - min_value) / (max_value - min_value), 1)

    def scale_y(fraction: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * fraction / max_fraction, 1)

    bins = list(pairwise(picture.edges))
    bars_path = "".join(
        f"M{scale_x(left)} {_BOTTOM}V{scale_y(fraction)}H{scale_x(right)}V{_BOTTOM}Z"
        for (left, right), fraction in zip(bins, picture.drawn, strict=True)
        if fraction
    )
    target_steps = "".join(
        f"V{scale_y(fraction)}H{scale_x(right)}"
        for (_, right), fraction in zip(bins, picture.target, strict=True)
    )
    target_path = f"M{scale_x(min_value)} {_BOTTOM}{target_steps}V{_BOTTOM}"
    tick_values = range(math.ceil(min_value), math.floor(max_value) + 1)
    return DrawsChart(bars_path, target_path, [(scale_x(value), value) for value in tick_values])
