"""Calculates the probability that one run of a right Metropolis chain is rejected.

It is too small to simulate. Each chain has a standard normal target and is just long enough for its
mean to have an ESS of 1,000. The rate at which the probability of a given average falls with the
chain's length is the Legendre transform of the log of the tilted kernel's largest eigenvalue.
"""

import numpy as np
from scipy import optimize, special, stats

from fairmark.assertions.sequential import DEFAULT_BUDGET, compute_rejection_threshold
from fairmark.assertions.statistics import TestStatistic, build_statistics
from fairmark.assertions.targets import SCORE_WEIGHTS, SCORES, build_target

ESS = 1000
STATISTICS = build_statistics(build_target(stats.norm()))
# The two extra statistics are those for order and for repeats.
THRESHOLD = compute_rejection_threshold(len(STATISTICS) + 2, DEFAULT_BUDGET)


def build_metropolis_kernel(centres: np.ndarray, sd: float) -> np.ndarray:
    """Build the kernel for normal proposals with `centres` and `sd`, scaled to be symmetric."""
    proposal = stats.norm.pdf(SCORES, centres[:, None], sd) * (SCORES[1] - SCORES[0])
    flow = SCORE_WEIGHTS[:, None] * proposal
    flow = np.minimum(flow, flow.T)
    flow += np.diag(SCORE_WEIGHTS - flow.sum(axis=1))
    return flow / np.sqrt(np.outer(SCORE_WEIGHTS, SCORE_WEIGHTS))


def compute_autocorrelation_time(kernel: np.ndarray, values: np.ndarray) -> float:
    """Return the integrated autocorrelation time under `kernel` of the function with `values`."""
    eigenvalues, eigenvectors = np.linalg.eigh(kernel)
    loadings = (eigenvectors.T @ (np.sqrt(SCORE_WEIGHTS) * values))[
        :-1
    ] ** 2  # the last one is constant
    return np.average((1 + eigenvalues[:-1]) / (1 - eigenvalues[:-1]), weights=loadings)


def compute_tail_probability(
    kernel: np.ndarray, length: float, statistic: TestStatistic, side: int
) -> float:
    """Return the probability that `statistic` rejects `length` steps of `kernel` on this `side`."""
    values = statistic.function(SCORES)
    limit = optimize.brentq(
        lambda average: statistic.rate_function.compute_z(average, ESS) - side * THRESHOLD,
        values.min(),
        values.max(),
    )

    def compute_log_eigenvalue(tilt: float) -> float:
        weights = np.exp(side * tilt * (values - limit) / 2)
        return np.log(np.linalg.eigvalsh(weights[:, None] * kernel * weights)[-1])

    rate = -optimize.minimize_scalar(
        compute_log_eigenvalue, bounds=(0, 0.5), options={"xatol": 1e-6}
    ).fun
    return special.ndtr(-np.sqrt(2 * length * rate))


def main() -> None:
    kernels = {
        f"random walk, step {sd} sd": build_metropolis_kernel(SCORES, sd) for sd in (0.4, 1, 2.4, 8)
    }
    kernels["independence, twice as wide"] = build_metropolis_kernel(0 * SCORES, 2)
    print("| chain | draws | least ESS of any statistic | false failures |")
    print("| --- | --: | --: | --: |")
    for name, kernel in kernels.items():
        length = ESS * compute_autocorrelation_time(kernel, SCORES)
        min_ess = length / max(
            compute_autocorrelation_time(kernel, statistic.function(SCORES))
            for statistic in STATISTICS
        )
        probability = sum(
            compute_tail_probability(kernel, length, statistic, side)
            for statistic in STATISTICS
            for side in (-1, 1)
        )
        print(f"| {name} | {length:,.0f} | {min_ess:,.0f} | {probability:.0e} |")


if __name__ == "__main__":
    main()
