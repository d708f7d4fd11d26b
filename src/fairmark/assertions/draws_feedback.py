"""Explains to the student why a sampler was rejected, on the target's standardised scale."""

import numpy as np

from fairmark.assertions.arrays import FloatArray
from fairmark.assertions.describe import format_magnitude
from fairmark.assertions.mismatch import Mismatch
from fairmark.assertions.sample import ScoredSample, compute_fingerprint
from fairmark.assertions.sequential import Rejection
from fairmark.assertions.statistics import TestStatistic, compute_correlation
from fairmark.assertions.targets import Target
from fairmark.model.result import DrawsHistogram

# A wrong mean or spread also shifts the later statistics, so the earliest kind is reported.
PRECEDENCE = {"proportion": 0, "mean": 1, "spread": 1, "correlation": 2, "ridge": 2, "skew": 3}
MIN_DISTINCT_DRAWS = 10
HISTOGRAM_EDGES = np.linspace(-4, 4, 25)


class DrawsFeedback:
    """Explains the `rejection` of draws that were tested against `target` on `statistics`.

    `ess` is the required effective sample size, and `is_chain` is whether the draws are from MCMC.
    Each `_explain` method returns the index of a parameter and a summary, or None if it does not
    apply.
    """

    def __init__(
        self,
        rejection: Rejection[ScoredSample],
        target: Target,
        statistics: list[TestStatistic],
        *,
        ess: float,
        is_chain: bool,
    ) -> None:
        self.rejection, self.target, self.statistics = rejection, target, statistics
        self.ess, self.is_chain = ess, is_chain
        self.sd_name = "posterior sd" if is_chain else "sd"
        self.z = rejection.z.mean(axis=0)
        self.runs = rejection.runs

    def create_mismatch(self) -> Mismatch:
        """Create the Mismatch for the first explanation that applies."""
        poor_mixing = self._explain_stuck_chain() or self._explain_low_ess()
        i, summary = poor_mixing or self._explain_bias() or self._explain_variance()
        # With poor mixing the moments are so uncertain that they would match any known mistake's.
        mixing = {"mixes poorly": (float(poor_mixing is not None), 0.1)}
        return Mismatch(
            summary,
            got=self._describe_location_and_scale(i, *self._average_location_and_scale(i)),
            expected=self._describe_location_and_scale(i, 0, 1),
            fingerprint=compute_fingerprint(self.runs, self.target.names, self.ess) | mixing,
            draws=self._build_histogram(i),
        )

    def _describe_location_and_scale(self, i: int, shift: float, ratio: float) -> str:
        """Convert the standardised `shift` and `ratio` to text in the units of parameter `i`."""
        name, marginal = self.target.names[i], self.target.marginals[i]
        centre, scale = ("median", "robust sd") if marginal.heavy_tailed else ("mean", "sd")
        decimals = max(0, 2 - int(np.floor(np.log10(marginal.scale))))
        return (
            f"{centre} {marginal.centre + shift * marginal.scale:z.{decimals}f} and "
            f"{scale} {ratio * marginal.scale:.{decimals}f} for {name}"
        )

    def _average_location_and_scale(self, i: int) -> FloatArray:
        return np.asarray(np.mean([run.compute_location_and_scale(i) for run in self.runs], axis=0))

    def _compute_median_ess(self, i: int) -> float:
        return float(np.median([run.get_ess(i) for run in self.runs]))

    def _explain_stuck_chain(self) -> tuple[int, str] | None:
        min_kish_ess = min(MIN_DISTINCT_DRAWS, self.ess / 10)
        for i, name in enumerate(self.target.names):
            draws = self.runs[0].standardised[i]
            if self.target.marginals[i].discrete:
                continue
            if np.ptp(draws) == 0 or self.runs[0].repeat_ess[i].ess < min_kish_ess:
                prefix = "the chain has hardly moved: " if self.is_chain else ""
                return i, f"{prefix}the draws of {name} are nearly all the same"
            narrow = self._average_location_and_scale(i)[1] < 0.3
            if self.is_chain and narrow and compute_correlation(draws[1:], draws[:-1]) > 0.9:
                return i, f"the chain has hardly moved: {name} covers a small part of its range"
        return None

    def _explain_low_ess(self) -> tuple[int, str] | None:
        # Slow mixing also causes extreme moments, which may reject the answer first.
        evidence = np.reshape(self.rejection.z[:, len(self.statistics) :], (len(self.runs), 2, -1))
        rejected = np.reshape(self.rejection.biased[len(self.statistics) :], (2, -1))
        slow, repeated = rejected | (evidence.min(axis=0) > 4)
        if not (slow | repeated).any():
            return None
        i = min(map(int, np.flatnonzero(slow | repeated)), key=self._compute_median_ess)
        name, ess = self.target.names[i], self._compute_median_ess(i)
        if slow[i]:
            cause = "the chain mixes slowly, has not warmed up, or disagrees with the others"
        else:
            cause = "too many values are repeated"
        return i, (
            f"{cause}: the draws of {name} are worth at most about {format_magnitude(ess)} "
            f"independent ones, and {self.ess:,.0f} are needed"
        )

    def _explain_bias(self) -> tuple[int, str] | None:
        biased = np.flatnonzero(self.rejection.biased[: len(self.statistics)])
        if not biased.size:
            return None
        k = min(biased, key=lambda k: (PRECEDENCE.get(self.statistics[k].kind, 4), -abs(self.z[k])))
        statistic = self.statistics[k]
        return statistic.parameters[0], self._describe_statistic(statistic, self.z[k] > 0)

    def _explain_variance(self) -> tuple[int, str]:
        k = int(np.argmax(self.rejection.z.std(axis=0) * self.rejection.noisy))
        if k < len(self.statistics):
            i = self.statistics[k].parameters[0]
        else:
            i = (k - len(self.statistics)) % len(self.target.names)
        return i, (
            f"the draws of {self.target.names[i]} change more from run to run than "
            f"{self.ess:,.0f} independent draws would"
        )

    def _describe_statistic(self, statistic: TestStatistic, high: bool) -> str:
        """Say what it means that `statistic` is too `high`, or else too low."""
        names = [self.target.names[i] for i in statistic.parameters]
        match statistic.kind:
            case "mean" | "spread":
                return self._describe_moments(statistic, high)
            case "proportion":
                return f"{names[0]} is {statistic.detail:g} too {'often' if high else 'rarely'}"
            case "skew":
                side = "right" if high else "left"
                other = "left" if high else "right"
                return (
                    f"the skew of {names[0]} is wrong: its {side} tail is too long, or its "
                    f"{other} tail too short"
                )
            case "kurtosis":
                tails = "heavy" if high else "light"
                return f"the shape is wrong: the tails of {names[0]} are too {tails}"
            case "funnel":
                return (
                    f"the dependence is wrong: the spread of {names[0]} does not change with "
                    f"{names[1]} as it should"
                )
        got, expected = self._average_correlation(*statistic.parameters), statistic.detail
        if abs(got) < min(0.1, abs(expected) / 2):
            problem = "are uncorrelated, but should not be"
        elif abs(expected) < 0.05:
            problem = "are correlated, but should not be"
        elif got * expected < 0:
            problem = "are correlated with the wrong sign"
        else:
            problem = f"are too {'strongly' if abs(got) > abs(expected) else 'weakly'} correlated"
        return f"the dependence is wrong: {names[0]} and {names[1]} {problem}"

    def _describe_moments(self, statistic: TestStatistic, high: bool) -> str:
        i = statistic.parameters[0]
        name = self.target.names[i]
        shift, ratio = self._average_location_and_scale(i)
        heavy_tailed = self.target.marginals[i].heavy_tailed
        centre, scale = ("median", "spread") if heavy_tailed else ("mean", "sd")
        standard_error = 1 / np.sqrt(self.ess)
        problems = []
        if abs(shift) > 3 * standard_error * max(ratio, 1):
            unit = "robust sd" if heavy_tailed else self.sd_name
            direction = "high" if shift > 0 else "low"
            size = format_magnitude(abs(shift))
            problems.append(f"the {centre} of {name} is {size} {unit} too {direction}")
        if ratio >= 2:
            problems.append(
                f"the {scale} of {name} is {format_magnitude(ratio)} times what it should be"
            )
        elif abs(ratio - 1) > 2.5 * standard_error:
            direction = "large" if ratio > 1 else "small"
            problems.append(f"the {scale} of {name} is {abs(ratio - 1):.0%} too {direction}")
        if problems:
            return ", and ".join(problems)
        regions = {"mean": ("low", "high"), "spread": ("near its middle", "far out in its tails")}
        region = regions[statistic.kind][int(high)]
        return f"the shape is wrong: too many draws of {name} lie {region}"

    def _average_correlation(self, i: int, j: int) -> float:
        return float(
            np.mean([compute_correlation(run.scores[i], run.scores[j]) for run in self.runs])
        )

    def _build_histogram(self, i: int) -> DrawsHistogram:
        """Bin the draws and the target of parameter `i`. The outer bins include the tails."""
        marginal = self.target.marginals[i]
        values = (marginal.values - marginal.centre) / marginal.scale
        inner_edges = HISTOGRAM_EDGES[1:-1]
        cumulative = np.cumsum(marginal.weights)
        if marginal.discrete:
            cdf = np.append(0, cumulative)[np.searchsorted(values, inner_edges)]
        else:
            cdf = np.interp(inner_edges, values, cumulative - marginal.weights / 2, left=0, right=1)
        bins = np.searchsorted(inner_edges, self.runs[0].standardised[i], side="right")
        return DrawsHistogram(
            parameter=self.target.names[i],
            edges=HISTOGRAM_EDGES.round(3).tolist(),
            drawn=(np.bincount(bins, minlength=inner_edges.size + 1) / bins.size).round(3).tolist(),
            target=np.diff(cdf, prepend=0, append=1).round(3).tolist(),
        )
