"""Computes the test statistics of one run of a sampler."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.mismatch import Mismatch
from fairmark.assertions.mixing import (
    EssEstimate,
    ValueCounts,
    compute_paired_correlation,
    deinterleave_chains,
    estimate_batch_means_ess,
    estimate_outlier_ess,
    is_sorted,
)
from fairmark.assertions.sequential import compute_pooled_variance
from fairmark.assertions.statistics import TestStatistic, compute_correlation
from fairmark.assertions.targets import Target

UNOBSERVED_SHARED_VARIANCE = 0.2  # the fraction that runs may share undetectably
MAX_DISTANCE = 1e6  # from the target's centre, in multiples of its width
MAX_HEAVY_TAILED_DISTANCE = 1e60
# If one value of a discrete parameter is this probable, its batch means are uninformative.
MAX_MODE_PROBABILITY = 0.9


class ScoredSample:
    """One run's draws, `columns`, scored against `target` at the required effective size `ess`.

    `z` holds the z-scores of `statistics`, then each parameter's for `order_ess`, then each
    parameter's for `repeat_ess`. The order of the draws is tested only if they are `ordered`. Draws
    outside the support raise a Mismatch.
    """

    def __init__(
        self,
        columns: list[FloatArray],
        target: Target,
        statistics: list[TestStatistic],
        *,
        ess: float,
        ordered: bool,
    ) -> None:
        _reject_impossible_draws(columns, target)
        marginals = self._marginals = target.marginals
        self.scores = [
            marginal.compute_scores(column)
            for marginal, column in zip(marginals, columns, strict=True)
        ]
        self.standardised = [
            (column - marginal.centre) / marginal.scale
            for marginal, column in zip(marginals, columns, strict=True)
        ]
        self.value_counts = {
            i: ValueCounts(columns[i])
            for i, marginal in enumerate(marginals)
            if not marginal.allows_repeats
        }
        if any(counts.is_on_lattice() for counts in self.value_counts.values()):
            self.value_counts = {}
        self.repeat_ess = [
            self.value_counts[i].estimate_kish_ess(ess) if i in self.value_counts else EssEstimate()
            for i in range(len(columns))
        ]
        self.order_ess = (
            self._estimate_order_ess(ess) if ordered else [EssEstimate()] * len(columns)
        )
        for i, marginal in enumerate(marginals):
            if ordered and not marginal.discrete:
                low, high = (marginal.values[[0, -1]] - marginal.centre) / marginal.scale
                outlier_ess = estimate_outlier_ess(self.standardised[i], low, high, ess)
                self.order_ess[i] = outlier_ess if outlier_ess.z else self.order_ess[i]
        # Reference draws have an error of their own, the same in every run.
        n = 1 / (1 / ess + 1 / target.draw_count)
        self.reference_variance_fraction = n / target.draw_count
        self.z = np.array(
            [statistic.compute_z(self.scores, n) for statistic in statistics]
            + [estimate.z for estimate in self.order_ess + self.repeat_ess]
        )

    def _estimate_order_ess(self, ess: float) -> list[EssEstimate]:
        """Test each parameter's batch means against `ess`, unless the draws are sorted."""
        chains = list(zip(self._marginals, deinterleave_chains(self.scores), strict=True))
        if any(is_sorted(scores, discrete=marginal.discrete) for marginal, scores in chains):
            return [EssEstimate()] * len(chains)
        return [
            estimate_batch_means_ess(scores, ess)
            if marginal.weights.max() < MAX_MODE_PROBABILITY
            else EssEstimate()
            for marginal, scores in chains
        ]

    def compute_location_and_scale(self, i: int) -> tuple[float, float]:
        """Return the location and scale of parameter `i`, where the target's are 0 and 1."""
        draws = self.standardised[i]
        if self._marginals[i].heavy_tailed:
            low, median, high = np.quantile(draws, [0.25, 0.5, 0.75])
            return float(median), float(high - low) / 1.349
        return float(draws.mean()), float(draws.std())

    def get_ess(self, i: int) -> float:
        """Return the lower of the ESS estimates of parameter `i`."""
        return min(self.order_ess[i].ess, self.repeat_ess[i].ess)

    def compute_moments(self, names: Sequence[str], ess: float) -> dict[str, tuple[float, float]]:
        """Return the moments of the parameters `names`, with standard errors for at most `ess`.

        Unlike the clipped scores, moments distinguish samplers that are all far from the target.
        """
        moments = {}
        effective_sizes = [max(1, min(ess, self.get_ess(i))) for i in range(len(names))]
        for i, (name, n) in enumerate(zip(names, effective_sizes, strict=True)):
            shift, ratio = self.compute_location_and_scale(i)
            ratio = max(ratio, 1e-6)
            residuals = (self.standardised[i] - shift) / ratio
            heavy_tailed = self._marginals[i].heavy_tailed
            kurtosis = (
                11 if heavy_tailed else max(3, float(np.mean(np.square(residuals * residuals))))
            )
            cubes = residuals.clip(-3, 3) ** 3
            moments[f"mean of {name}"] = shift, ratio * (1.5 if heavy_tailed else 1) / n**0.5
            moments[f"log sd of {name}"] = np.log(ratio), np.sqrt((kurtosis - 1) / (4 * n))
            moments[f"skew of {name}"] = cubes.mean(), max(cubes.std(), 1) / n**0.5
            # About zero for every sampler that mixes well enough, whatever its kind.
            moments[f"log ESS shortfall of {name}"] = np.log(ess / n), 0.5
        for i, j in combinations(range(len(names)), 2):
            r = np.clip(compute_correlation(self.scores[i], self.scores[j]), -0.9999, 0.9999)
            error = 1.2 / np.sqrt(min(effective_sizes[i], effective_sizes[j]))
            moments[f"correlation of {names[i]} and {names[j]}"] = np.arctanh(r), error
        return moments

    def estimate_shared_fraction(self, other: "ScoredSample") -> float:
        """Estimate the randomness shared with `other`, from correlation and from common values."""
        correlations = map(compute_paired_correlation, self.scores, other.scores)
        indices = self.value_counts.keys() & other.value_counts.keys()
        return max(
            *correlations,
            *(self.value_counts[i].compute_overlap(other.value_counts[i]) for i in indices),
            0,
        )


def estimate_shared_variance(samples: Sequence[ScoredSample]) -> FloatArray:
    """Bound, for each statistic, the fraction of its variance that `samples` have in common."""
    observed = np.mean([a.estimate_shared_fraction(b) for a, b in pairwise(samples)])
    shared = min(
        1, UNOBSERVED_SHARED_VARIANCE + samples[0].reference_variance_fraction + float(observed)
    )
    is_constant = np.ptp([sample.z for sample in samples], axis=0) < 1e-6
    return np.where(is_constant, 1.0, shared)


def compute_fingerprint(
    samples: Sequence[ScoredSample], names: Sequence[str], ess: float
) -> dict[str, tuple[float, float]]:
    """Average the moments of `names` over `samples`, with standard errors for at most `ess`."""
    shared = estimate_shared_variance(samples).min() if len(samples) > 1 else 1
    shrinkage = np.sqrt(compute_pooled_variance(shared, len(samples)))
    runs = [sample.compute_moments(names, ess) for sample in samples]
    fingerprint = {}
    for key in runs[0]:
        values, errors = np.transpose([run[key] for run in runs])
        fingerprint[key] = float(values.mean()), float(shrinkage * max(errors.mean(), values.std()))
    return fingerprint


def _reject_impossible_draws(columns: list[FloatArray], target: Target) -> None:
    """Raise a Mismatch if a draw in `columns` is outside the support of `target`, or extreme."""
    for name, marginal, draws in zip(target.names, target.marginals, columns, strict=True):
        width = max(float(np.ptp(marginal.values)), marginal.scale)
        max_distance = width * (
            MAX_HEAVY_TAILED_DISTANCE if marginal.heavy_tailed else MAX_DISTANCE
        )
        if (
            draws.min() < marginal.centre - max_distance
            or draws.max() > marginal.centre + max_distance
        ):
            raise Mismatch(f"some draws of {name} are absurdly far off", got=_describe_range(draws))
    if (i := target.find_impossible_parameter(columns)) is not None:
        is_fractional = target.marginals[i].discrete and np.any(columns[i] % 1)
        problem = "not whole numbers" if is_fractional else "outside its support"
        raise Mismatch(
            f"some draws of {target.names[i]} are {problem}", got=_describe_range(columns[i])
        )


def _describe_range(draws: FloatArray) -> str:
    return f"draws from {draws.min():.6g} to {draws.max():.6g}"
