"""Estimates the effective sample size (ESS) of a run, and the randomness that two runs share.

No estimate needs to know how chains or walkers were laid out, and each errs in favour of the
sampler.
"""

from dataclasses import dataclass

import numpy as np

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.statistics import compute_correlation

# Many batches detect slow mixing; a few long ones detect drift, and chains that disagree.
BATCH_COUNTS = (64, 22, 8)
MIN_ESS_PER_BATCH = 8  # with fewer, batch means are too far from normal
BATCH_VARIANCE_MARGIN = 1.3  # a factor that allows for the remaining skew of batch means
REPEAT_Z_PER_HALVING = 6
LIGHT_TAILED_WIDTH = 16  # in sd: a normal's central 99.99% spans 8
OUTLIER_Z = 12
PERIOD_WINDOW = 4000  # draws searched for the number of walkers


@dataclass
class EssEstimate:
    """An effective sample size `ess`, and the z-score of the evidence that it is too low."""

    ess: float = np.inf
    z: float = 0


def estimate_batch_means_ess(scores: FloatArray, min_ess: float) -> EssEstimate:
    """Estimate the ESS of `scores`, in the order given, by the method of batch means.

    If the ESS is `min_ess` and no two batches are negatively correlated, the scaled variance of the
    batch means is at most chi-squared, however the chains are interleaved.
    """
    variance = scores.var()
    worst = EssEstimate()
    for max_batch_count in BATCH_COUNTS:
        batch_count = min(max_batch_count, int(min_ess / MIN_ESS_PER_BATCH), scores.size)
        if batch_count < 4 or variance < 1e-12:
            continue
        variance_ratio = max(
            _compute_batch_means(scores, batch_count).var(ddof=1) / variance, 1e-12
        )
        ess = batch_count / variance_ratio
        # Wilson and Hilferty: the cube root of a chi-squared variable is close to normal.
        root_variance = 2 / (9 * (batch_count - 1))
        z = (np.cbrt(min_ess / ess / BATCH_VARIANCE_MARGIN) - 1 + root_variance) / np.sqrt(
            root_variance
        )
        worst = EssEstimate(min(worst.ess, ess), max(worst.z, z))
    return worst


def estimate_outlier_ess(draws: FloatArray, low: float, high: float, min_ess: float) -> EssEstimate:
    """Detect retained warm-up: too few draws to move any score, but enough to double the sd.

    `draws` and the target's range, `low` to `high`, are standardised by the target's mean and sd.
    The estimate is `min_ess` divided by the factor by which the outliers inflate the variance.
    """
    width = high - low
    outliers = draws[(draws < low - width) | (draws > high + width)]
    inflation = 1 + float(outliers @ outliers) / draws.size
    mostly_inside = np.mean((low < draws) & (draws < high)) > 0.9
    if width > LIGHT_TAILED_WIDTH or inflation < 4 or not mostly_inside:
        return EssEstimate()
    return EssEstimate(max(1, min_ess / inflation), OUTLIER_Z)


def is_sorted(scores: FloatArray, *, discrete: bool) -> bool:
    """Return whether `scores` are sorted, as after systematic resampling; grouped, if `discrete`.

    The order of such draws is no evidence about mixing.
    """
    if discrete:
        change_count = np.count_nonzero(np.diff(scores))
        return bool(0 < change_count < np.unique(scores).size)
    means = _compute_batch_means(scores, min(BATCH_COUNTS[0], scores.size))
    if means.var() <= max(0.8 * scores.var(), 1e-12):
        return False
    steps = np.diff(means)
    return bool(min(np.mean(steps > 1e-9), np.mean(steps < -1e-9)) < 0.15)


def deinterleave_chains(parameters: list[FloatArray]) -> list[FloatArray]:
    """Reorder the draws of each of `parameters` by walker, if the walkers are interleaved.

    Interleaving, as by emcee's `flat=True`, hides slow mixing. It is detected as a high
    autocorrelation at a lag of the number of walkers, together with a low one at lag 1.
    """
    head = np.array([scores[:PERIOD_WINDOW] for scores in parameters])
    head -= head.mean(axis=1, keepdims=True)
    length, sum_of_squares = head.shape[1], np.sum(head * head, axis=1)
    if length < 16 or sum_of_squares.min() < 1e-9:
        return parameters
    lag_one = np.sum(head[:, 1:] * head[:, :-1], axis=1) / sum_of_squares
    # Quasi-random draws are periodic too, but consecutive ones are negatively correlated.
    if lag_one.min() < -0.25 or lag_one.mean() > 0.5:
        return parameters
    power = np.abs(np.fft.rfft(head)) ** 2 / sum_of_squares[:, None]
    autocorrelation = np.fft.irfft(power.mean(axis=0), length)[1 : length // 4]
    walker_count = 1 + int(autocorrelation.argmax())
    if autocorrelation.max() < max(0.3, autocorrelation[0] + 0.2):
        return parameters
    draw_count = parameters[0].size // walker_count * walker_count
    return [scores[:draw_count].reshape(-1, walker_count).T.ravel() for scores in parameters]


def _compute_batch_means(scores: FloatArray, batch_count: int) -> FloatArray:
    edges = np.arange(batch_count + 1) * scores.size // batch_count
    return np.asarray(np.add.reduceat(scores, edges[:-1]) / np.diff(edges))


class ValueCounts:
    """The distinct values among the `draws` of a continuous parameter, and their frequencies."""

    def __init__(self, draws: FloatArray) -> None:
        self.values, counts = np.unique(draws, return_counts=True)
        self._proportions = counts / draws.size

    def estimate_kish_ess(self, min_ess: float) -> EssEstimate:
        """Test Kish's ESS against `min_ess`. A repeated value is one draw, in any order."""
        ess = 1 / float(self._proportions @ self._proportions)
        return EssEstimate(ess, max(0, REPEAT_Z_PER_HALVING * np.log2(min_ess / ess)))

    def is_on_lattice(self) -> bool:
        """Return whether the values are evenly spaced. A grid sampler loses no ESS by repeats."""
        gaps = np.diff(self.values)
        if gaps.size < 7:
            return False
        # Between random points, adjacent gaps are this similar 9% of the time.
        is_similar = np.abs(np.diff(gaps)) < 0.09 * (gaps[1:] + gaps[:-1])
        return bool(is_similar.mean() > 0.5)

    def compute_overlap(self, other: "ValueCounts") -> float:
        """Return the fraction of the smaller set of values that this and `other` both have."""
        common = np.intersect1d(self.values, other.values, assume_unique=True)
        return common.size / min(self.values.size, other.values.size)


def compute_paired_correlation(first: FloatArray, second: FloatArray) -> float:
    """Correlate the runs `first` and `second` draw by draw, to detect common random numbers."""
    length = min(first.size, second.size)
    return max(0.0, compute_correlation(first[:length], second[:length]))
