"""Converts every kind of target distribution to one tabulated form.

Each parameter is mapped to its *normal score*, the standard normal quantile of its rank in the
target. Right draws then have about the same distribution, however skewed or heavy-tailed the target
is.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.describe import describe
from fairmark.errors import GraderError

# Scores are clipped to ±4, so that no single draw can dominate a statistic.
SCORES = np.linspace(-4, 4, 161)
LEVELS = ndtr(SCORES)
SCORE_WEIGHTS = np.diff(ndtr((SCORES[1:] + SCORES[:-1]) / 2), prepend=0, append=1)
MIN_REFERENCE_DRAWS = 1000
# A sampler that jitters the points of a fine grid may exceed a bound by this many sd.
SUPPORT_TOLERANCE_SD = 0.1


class Distribution(Protocol):
    """A frozen univariate SciPy distribution."""

    def ppf(self, q: Any, /) -> Any:
        """Return the quantiles at the probabilities `q`."""

    def support(self) -> Any:
        """Return the lower and upper bounds of the support."""


class MultivariateNormal(Protocol):
    """A frozen `scipy.stats.multivariate_normal`."""

    @property
    def mean(self) -> ArrayLike: ...

    @property
    def cov(self) -> ArrayLike: ...


@dataclass
class Marginal:
    """One parameter's distribution: increasing `values`, with their `scores` and `weights`.

    `allows_repeats` is whether right draws may repeat a value. `centre` and `scale` are the mean
    and the sd, or the median and a robust sd if the distribution is `heavy_tailed`.
    """

    values: FloatArray
    scores: FloatArray
    weights: FloatArray
    discrete: bool = False
    allows_repeats: bool = False

    def __post_init__(self) -> None:
        low, median, high = self.compute_quantiles([0.25, 0.5, 0.75])
        mean = self.weights @ self.values
        sd = np.sqrt(self.weights @ (self.values - mean) ** 2)
        # Where the tails dominate the moments, messages use the median and the quartiles.
        self.heavy_tailed = bool(not self.discrete and 0 < 2 * (high - low) < sd)
        self.centre = float(median if self.heavy_tailed else mean)
        self.scale = float((high - low) / 1.349 if self.heavy_tailed else sd) or 1.0

    @classmethod
    def from_quantiles(cls, quantiles: FloatArray) -> "Marginal":
        """Create a continuous marginal from its `quantiles` at LEVELS."""
        return cls(quantiles, SCORES, SCORE_WEIGHTS)

    @classmethod
    def from_weights(cls, values: FloatArray, weights: FloatArray) -> "Marginal":
        """Create a discrete marginal from its increasing `values` and their `weights`."""
        values, weights = values[weights > 0], weights[weights > 0] / weights.sum()
        scores = ndtri((np.cumsum(weights) - weights / 2).clip(LEVELS[0], LEVELS[-1]))
        return cls(values, scores, weights, discrete=True, allows_repeats=True)

    def compute_quantiles(self, levels: Sequence[float]) -> FloatArray:
        """Return the quantiles at the probabilities `levels`."""
        return np.asarray(np.interp(ndtri(levels), self.scores, self.values))

    def compute_scores(self, draws: FloatArray) -> FloatArray:
        """Return the normal score of each of `draws`."""
        if self.discrete:
            return self.scores[np.searchsorted(self.values[:-1], draws)]
        return np.asarray(np.interp(draws, self.values, self.scores))


JointScores = tuple[
    FloatArray, FloatArray, FloatArray
]  # scores of two parameters, and the weight of each point


@dataclass(frozen=True)
class Target:
    """A joint distribution, tabulated: a marginal in `marginals` for each parameter in `names`.

    `tabulate_pair(i, j)` returns the joint distribution of two parameters' scores.
    `find_impossible_parameter(columns)` takes the draws of all parameters, and returns the index of
    one with a value outside the support, or None. `named` is whether the author's target had names
    of its own. `draw_count` is the number of reference draws, or infinity for an exact target.
    """

    names: list[str]
    marginals: list[Marginal]
    tabulate_pair: Callable[[int, int], JointScores]
    find_impossible_parameter: Callable[[list[FloatArray]], int | None] = lambda columns: None
    named: bool = True
    draw_count: float = np.inf


def build_target(target: Any, names: Sequence[str] | None = None) -> Target:
    """Tabulate `target`, which is any target of `assert_sample` other than a Grid.

    `names` orders the parameters of a mapping, and names those of any other target.
    """
    if isinstance(target, Mapping):
        order = list(target if names is None else names)
        if not target:
            raise GraderError(f"target must have at least one parameter, not {target!r}")
        if set(order) != set(target):
            raise GraderError(
                f"names must list the parameters of target, {list(target)}, not {order}"
            )
        return _build_named_target(order, [target[name] for name in order])
    if hasattr(target, "cov") and isinstance(getattr(target, "mean", None), np.ndarray):
        result = _build_normal_target(target.mean, target.cov)
    else:
        result = _build_named_target(["the result"], [target])
    if names is not None and len(names) != len(result.names):
        raise GraderError(f"target has {len(result.names)} parameters, but names is {names!r}")
    return replace(result, names=list(names or result.names), named=False)


def _build_named_target(names: list[str], parts: list[Any]) -> Target:
    """Tabulate `parts`: a distribution for each of `names`, or reference draws for each."""
    if all(hasattr(part, "ppf") for part in parts):
        return _build_independent_target(names, parts)
    try:
        draws = np.array([np.ravel(part) for part in parts], dtype=float)
    except (TypeError, ValueError) as error:
        raise GraderError(
            "target must be a frozen SciPy distribution, a dict of them, a Grid, or reference "
            f"draws of equal length, not {', '.join(map(describe, parts))}"
        ) from error
    if draws.shape[1] < MIN_REFERENCE_DRAWS or not np.isfinite(draws).all():
        raise GraderError(
            f"target must be at least {MIN_REFERENCE_DRAWS:,} reference draws, all finite, but "
            f"{np.isfinite(draws).all(axis=0).sum():,} of its {draws.shape[1]:,} are finite"
        )
    return _build_empirical_target(names, draws)


def _build_independent_target(names: list[str], distributions: list[Any]) -> Target:
    marginals = [_tabulate_distribution(distribution) for distribution in distributions]

    def tabulate_pair(i: int, j: int) -> JointScores:
        first, second = np.meshgrid(marginals[i].scores, marginals[j].scores, indexing="ij")
        weights = np.outer(marginals[i].weights, marginals[j].weights)
        return first.ravel(), second.ravel(), weights.ravel()

    def find_impossible_parameter(columns: list[FloatArray]) -> int | None:
        for i, (draws, distribution) in enumerate(zip(columns, distributions, strict=True)):
            low, high = distribution.support()
            tolerance = SUPPORT_TOLERANCE_SD * marginals[i].scale
            if draws.min() < low - tolerance or draws.max() > high + tolerance:
                return i
            if marginals[i].discrete and np.isneginf(distribution.logpmf(np.unique(draws))).any():
                return i
        return None

    return Target(names, marginals, tabulate_pair, find_impossible_parameter)


def _tabulate_distribution(distribution: Any) -> Marginal:
    if shape := np.shape(distribution.support()[0]):
        raise GraderError(f"target must have scalar parameters, not parameters of shape {shape}")
    quantiles = np.asarray(distribution.ppf(LEVELS), dtype=float)
    if not np.isfinite(quantiles).all():
        raise GraderError(f"target has invalid parameters: its quantiles are {describe(quantiles)}")
    if not hasattr(distribution, "pmf"):
        return Marginal.from_quantiles(quantiles)
    values = np.unique(quantiles)
    return Marginal.from_weights(
        values, np.diff(distribution.cdf(values[:-1]), prepend=0, append=1)
    )


def _build_normal_target(mean: FloatArray, cov: FloatArray) -> Target:
    sd = np.sqrt(np.diag(cov))

    def tabulate_pair(i: int, j: int) -> JointScores:
        r = cov[i, j] / (sd[i] * sd[j])
        first, noise = (axis.ravel() for axis in np.meshgrid(SCORES, SCORES))
        second = (r * first + np.sqrt(max(0, 1 - r**2)) * noise).clip(SCORES[0], SCORES[-1])
        return first, second, np.outer(SCORE_WEIGHTS, SCORE_WEIGHTS).ravel()

    marginals = [Marginal.from_quantiles(m + s * SCORES) for m, s in zip(mean, sd, strict=True)]
    return Target([f"component {i}" for i in range(len(mean))], marginals, tabulate_pair)


def _build_empirical_target(names: list[str], draws: FloatArray) -> Target:
    """Tabulate the reference `draws`, which have a row for each of `names`."""
    draw_count = draws.shape[1]
    marginals = [_tabulate_draws(column) for column in draws]

    def tabulate_pair(i: int, j: int) -> JointScores:
        return (
            marginals[i].compute_scores(draws[i]),
            marginals[j].compute_scores(draws[j]),
            np.full(draw_count, 1 / draw_count),
        )

    def find_impossible_parameter(columns: list[FloatArray]) -> int | None:
        fractional = (m.discrete and np.any(c % 1) for m, c in zip(marginals, columns, strict=True))
        return next((i for i, is_fractional in enumerate(fractional) if is_fractional), None)

    return Target(names, marginals, tabulate_pair, find_impossible_parameter, draw_count=draw_count)


def _tabulate_draws(draws: FloatArray) -> Marginal:
    """Tabulate the reference `draws` of one parameter; whole numbers are discrete."""
    values, counts = np.unique(draws, return_counts=True)
    if not np.any(values % 1):
        return Marginal.from_weights(values, counts / draws.size)
    ordered = np.repeat(values, counts)
    quantiles = ordered[(LEVELS * draws.size).astype(int)]
    if counts.max() == 1:
        return Marginal.from_quantiles(quantiles)
    # A value that repeats may span several levels, so each knot gets the weight that
    # interpolation assigns to it.
    knots = np.unique(quantiles)
    scores = ndtri(
        (np.searchsorted(ordered, knots) + np.searchsorted(ordered, knots, side="right"))
        / (2 * draws.size)
    ).clip(SCORES[0], SCORES[-1])
    position = np.interp(values, knots, np.arange(knots.size))
    lower_knot, fraction = position.astype(int), position % 1
    weights = np.bincount(lower_knot, counts * (1 - fraction), knots.size + 1)
    weights += np.bincount(lower_knot + 1, counts * fraction, knots.size + 1)
    return Marginal(knots, scores, weights[:-1] / draws.size, allows_repeats=True)
