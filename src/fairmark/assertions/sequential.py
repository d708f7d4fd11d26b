"""The sequential test that decides whether a random answer is wrong.

Each run is reduced to z-scores, each of which is at worst standard normal if the answer is right.
docs/monte-carlo.md derives the error rate.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, ndtri

from fairmark.assertions.arrays import FloatArray
from fairmark.errors import GraderError

DEFAULT_BUDGET = 1e-8
MAX_RUNS = 6
RERUN_RATE = 0.09  # at most this fraction of right answers needs a second run
# These share the budget: every run is extreme, their mean is biased, their variance is high.
REJECTION_RULE_COUNT = 3
VARIANCE_MARGIN = 1.5  # a factor on the variance test, which is the most sensitive to heavy tails


class ScoredRun(Protocol):
    """One run of an answer, reduced to test statistics."""

    @property
    def z(self) -> FloatArray:
        """The z-score of each statistic."""


RunT = TypeVar("RunT", bound=ScoredRun)


@dataclass
class Rejection(Generic[RunT]):
    """The distinct `runs` of a wrong answer, and the statistics that reject it.

    `biased` flags each statistic whose mean is wrong, and `noisy` each whose variance is too high.
    """

    runs: list[RunT]
    biased: NDArray[np.bool_]
    noisy: NDArray[np.bool_]

    @property
    def z(self) -> FloatArray:
        """The z-scores, shaped (runs, statistics)."""
        return np.array([run.z for run in self.runs])


def run_sequential_test(
    score_run: Callable[[np.random.Generator], RunT],
    generators: Iterator[np.random.Generator],
    estimate_shared_variance: Callable[[Sequence[RunT]], FloatArray | float],
    budget: float,
) -> Rejection[RunT] | None:
    """Run an answer until it is accepted or rejected. Return the rejection, or None.

    `score_run` runs the answer once, with the next of `generators`. `estimate_shared_variance`
    bounds the fraction of their variance that two or more runs have in common. `budget` is the
    maximum probability of rejecting a right answer.
    """
    if not 0 < budget < 1:
        raise GraderError(f"budget must be a probability between 0 and 1, not {budget!r}")
    runs: list[RunT] = []
    for attempt in range(1, MAX_RUNS + 1):
        run = score_run(next(generators))
        if not any(np.allclose(run.z, other.z, rtol=0, atol=1e-9) for other in runs):
            runs.append(run)
        z = np.array([run.z for run in runs])
        if not _needs_rerun(z).any():
            return None
        threshold = compute_rejection_threshold(run.z.size, budget)
        always_extreme = np.all(z > threshold, axis=0) | np.all(z < -threshold, axis=0)
        if attempt >= 2 and always_extreme.any():
            return Rejection(runs, always_extreme, np.zeros_like(always_extreme))
        if attempt >= 3 and len(runs) == 1:
            return None  # a fixed seed: more runs would add no evidence
    biased, noisy = _test_pooled_runs(z, estimate_shared_variance(runs), budget)
    return Rejection(runs, biased, noisy) if (biased | noisy).any() else None


def compute_rerun_threshold(statistic_count: int) -> float:
    """Return the |z| above which any of `statistic_count` statistics causes another run."""
    return max(2.5, -float(ndtri(RERUN_RATE / (2 * max(statistic_count, 1)))))


def compute_rejection_threshold(statistic_count: int, budget: float) -> float:
    """Return the |z| at which one of `statistic_count` statistics rejects, within `budget`.

    It follows from Chernoff's bound, P(Z > z) <= exp(-z² / 2).
    """
    return math.sqrt(2 * math.log(2 * statistic_count * REJECTION_RULE_COUNT / budget))


def compute_pooled_variance(shared_fraction: FloatArray | float, run_count: int) -> FloatArray:
    """Return the variance of the mean of `run_count` runs of unit variance.

    The runs have `shared_fraction` of their variance in common.
    """
    return np.asarray(shared_fraction + (1 - shared_fraction) / run_count)


def _needs_rerun(z: FloatArray) -> NDArray[np.bool_]:
    """Flag each column of `z` whose median magnitude exceeds the rerun threshold.

    The median keeps one outlying run of a heavy-tailed answer from rejecting it.
    """
    return np.asarray(np.median(np.abs(z), axis=0) > compute_rerun_threshold(z.shape[1]))


def _test_pooled_runs(
    z: FloatArray, shared_fraction: FloatArray | float, budget: float
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Flag the columns of `z` whose mean is biased, and those whose variance is too high."""
    run_count, statistic_count = z.shape
    standard_error = np.sqrt(compute_pooled_variance(shared_fraction, run_count))
    threshold = compute_rejection_threshold(statistic_count, budget) * standard_error
    biased = np.abs(z.mean(axis=0)) > threshold
    tail_probability = budget / (statistic_count * REJECTION_RULE_COUNT)
    variance_threshold = VARIANCE_MARGIN * chdtri(run_count - 1, tail_probability)
    noisy = run_count * z.var(axis=0) > variance_threshold
    return biased & _needs_rerun(z), noisy & _needs_rerun(z)
