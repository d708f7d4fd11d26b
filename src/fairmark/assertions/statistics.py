"""The test statistics for draws: averages of bounded functions of their normal scores."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.targets import Marginal, Target

StatisticKind = Literal[
    "mean", "spread", "skew", "kurtosis", "proportion", "correlation", "ridge", "funnel"
]

# A discrete parameter with at most this many values is tested on the proportion of each.
MAX_PROPORTION_VALUES = 6
BIN_COUNT = 256
_POSITIVE_TILTS = np.geomspace(0.002, 30, 40)
TILTS = np.concatenate([-_POSITIVE_TILTS[::-1], [0], _POSITIVE_TILTS])


class RateFunction:
    """Cramér's rate function I of a bounded variable that takes `values` with `weights`.

    It converts the average of n draws to a z-score, the signed root of 2 n I(average). For
    independent draws P(Z > z) <= exp(-z² / 2) whatever n and the skew, which no normal
    approximation guarantees this far into the tail.
    """

    def __init__(self, values: FloatArray, weights: FloatArray) -> None:
        values, weights = _bin_values(values, weights)
        mean = weights @ values
        sd = np.sqrt(weights @ (values - mean) ** 2)
        standardised = (values - mean) / sd
        exponents = np.outer(TILTS, standardised)
        max_exponent = exponents.max(axis=1)
        tilted = weights * np.exp(exponents - max_exponent[:, None])
        total = tilted.sum(axis=1)
        shift = tilted @ standardised / total
        rate = TILTS * shift - max_exponent - np.log(total)
        self._averages = np.maximum.accumulate(mean + sd * shift)
        self._roots = np.sign(TILTS) * np.sqrt(2 * rate.clip(0))

    def compute_z(self, average: float, n: float) -> float:
        """Return the z-score of an `average` of `n` independent draws."""
        return float(np.interp(average, self._averages, self._roots) * np.sqrt(n))


def _bin_values(values: FloatArray, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Reduce `values` and `weights` to BIN_COUNT points with the same mean and a similar sd."""
    if values.size > BIN_COUNT:
        bins = ((values - values.min()) * ((BIN_COUNT - 1) / np.ptp(values))).astype(int)
        sums = np.bincount(bins, values * weights)
        weights = np.bincount(bins, weights).astype(float)
        values = sums / np.where(weights > 0, weights, 1)
    return values[weights > 0], weights[weights > 0] / weights.sum()


@dataclass
class TestStatistic:
    """The average of `function` over the normal scores of the `parameters` with these indices.

    `rate_function` is that of `function` under the target. `detail` is the value whose proportion
    is tested, or the target's correlation, according to `kind`.
    """

    kind: StatisticKind
    parameters: tuple[int, ...]
    function: Callable[..., FloatArray]
    rate_function: RateFunction
    detail: float = 0

    def compute_z(self, scores: list[FloatArray], n: float) -> float:
        """Return the z-score, given every parameter's `scores` and the effective size `n`."""
        values = self.function(*(scores[i] for i in self.parameters))
        return self.rate_function.compute_z(values.sum() / values.size, n)


_StatisticSpec = tuple[StatisticKind, Callable[..., FloatArray], float]


def build_statistics(target: Target) -> list[TestStatistic]:
    """Build the statistics for each parameter of `target`, and for each pair of parameters."""
    statistics = []

    def add_statistics(
        parameters: tuple[int, ...], specs: list[_StatisticSpec], *points: FloatArray
    ) -> None:
        """Add each of `specs` that varies over `points`: arrays of scores, then their weights."""
        *scores, weights = points
        for kind, function, detail in specs:
            values = function(*scores)
            if np.ptp(values) > 1e-9:
                rate_function = RateFunction(values, weights)
                statistics.append(TestStatistic(kind, parameters, function, rate_function, detail))

    for i, marginal in enumerate(target.marginals):
        add_statistics((i,), _list_marginal_specs(marginal), marginal.scores, marginal.weights)
    for i, j in combinations(range(len(target.names)), 2):
        first, second, weights = target.tabulate_pair(i, j)
        r = compute_correlation(first, second, weights)
        add_statistics((i, j), _list_pair_specs(r), first, second, weights)
        add_statistics((i, j), [("funnel", _compute_funnel_term, r)], first, second, weights)
        add_statistics((j, i), [("funnel", _compute_funnel_term, r)], second, first, weights)
    return statistics


def compute_correlation(
    first: FloatArray, second: FloatArray, weights: FloatArray | None = None
) -> float:
    """Return Pearson's correlation of `first` and `second` under `weights`; 0 for a constant."""
    a = first - np.average(first, weights=weights)
    b = second - np.average(second, weights=weights)
    aa, ab, bb = (np.average(product, weights=weights) for product in (a * a, a * b, b * b))
    return float(ab / np.sqrt(aa * bb)) if min(aa, bb) > 1e-20 else 0.0


def _list_marginal_specs(marginal: Marginal) -> list[_StatisticSpec]:
    if marginal.discrete and marginal.values.size <= MAX_PROPORTION_VALUES:
        proportions: list[_StatisticSpec] = [
            ("proportion", _make_indicator(score), value)
            for value, score in zip(marginal.values, marginal.scores, strict=True)
        ]
        return [*proportions, ("mean", np.asarray, 0)]
    return [
        ("mean", np.asarray, 0),
        ("spread", np.square, 0),
        ("skew", _compute_skew_term, 0),
        ("kurtosis", _compute_kurtosis_term, 0),
    ]


def _list_pair_specs(r: float) -> list[_StatisticSpec]:
    """List the statistics of linear dependence for a pair whose correlation is `r`."""

    def compute_ridge_distance(first: FloatArray, second: FloatArray) -> FloatArray:
        """Return the squared distance from the ridge, which distinguishes -0.98 from -0.96."""
        residual = first - np.sign(r) * second
        return np.asarray(residual * residual / max(2 - 2 * abs(r), 1e-4)).clip(max=16)

    specs: list[_StatisticSpec] = [("correlation", np.multiply, r)]
    return [*specs, ("ridge", compute_ridge_distance, r)] if abs(r) > 0.5 else specs


def _make_indicator(score: float) -> Callable[[FloatArray], FloatArray]:
    return lambda scores: (scores == score).astype(float)


def _compute_skew_term(scores: FloatArray) -> FloatArray:
    """Return a cubic of `scores` whose mean is insensitive to a shift of normal scores."""
    clipped = scores.clip(-3, 3)
    return np.asarray(clipped * (clipped * clipped - 2.92))


def _compute_kurtosis_term(scores: FloatArray) -> FloatArray:
    """Return a quartic of `scores` whose mean is insensitive to a change of scale."""
    square = np.minimum(scores * scores, 9)
    return square * (square - 5.6)


def _compute_funnel_term(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return a term whose mean is positive if the variance of `first` grows with `second`."""
    return np.asarray((np.minimum(first * first, 9) - 1) * second.clip(-3, 3))
