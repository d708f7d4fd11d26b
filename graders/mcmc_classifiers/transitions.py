"""The exact transition kernel of the toll sampler, and z scores for a chain against it.

Correct long-run frequencies do not prove that a sampler uses the specified proposal. But given the
state, each kind of move has a known probability, so a chain can be compared with the kernel
directly, however slowly it mixes.
"""

from functools import cache

import numpy as np
from scipy import special

PRIOR = {8: 4 / 7, 9: 2 / 7, 10: 1 / 7}
PROPOSAL = {(8, 9): 1, (9, 8): 1 / 2, (9, 10): 1 / 2, (10, 9): 1}
QUARTER_COUNT = 4  # of the interval (-step, step)
NODE_COUNT = 40  # of the midpoint rule, in each quarter
EVENT_NAMES = [
    *(f"the number of moves from m = {m} to {new_m}" for m, new_m in PROPOSAL),
    *(f"the number of {size} falls in lam" for size in ["big", "small"]),
    *(f"the number of {size} rises in lam" for size in ["small", "big"]),
    "the number of jumps longer than step / 2",
    "the number of moves from near an edge of the prior",
    "the number of moves from well inside the prior",
]


def compute_log_posterior(lam, m, x, lam_max):
    """Return the log posterior at `lam` and `m`, for the count `x` and the bound `lam_max`."""
    inside = (lam > 0) & (lam < lam_max)
    rate = np.where(inside, lam, 1) / (240 * m)
    log_likelihood = np.log(special.comb(m, x)) + x * np.log(-np.expm1(-rate)) - (m - x) * rate
    return np.where(inside, np.log(PRIOR[m]) + log_likelihood, -np.inf)


@cache
def compute_kernel(x, step, lam_max):
    """Return a grid of lam, and on it P(move of m, quarter of lam's jump | lam, m).

    `x`, `step` and `lam_max` are the sampler's arguments.
    """
    grid = lam_max * np.linspace(0.001, 0.9999, 300) ** 2
    jump_count = QUARTER_COUNT * NODE_COUNT
    jumps = step * ((np.arange(jump_count) + 0.5) / (jump_count / 2) - 1)
    proposed = {m: compute_log_posterior(grid[:, None] + jumps, m, x, lam_max) for m in PRIOR}
    probabilities = {}
    for (m, new_m), forward in PROPOSAL.items():
        ratio = np.exp(proposed[new_m] - compute_log_posterior(grid[:, None], m, x, lam_max))
        accepted = np.minimum(forward, ratio * PROPOSAL[new_m, m])
        probabilities[m, new_m] = (
            accepted.reshape(-1, QUARTER_COUNT, NODE_COUNT).mean(axis=2).T / QUARTER_COUNT
        )
    return grid, probabilities


def compute_move_probabilities(lam, m, x, step, lam_max):
    """Return each move's probability from the states (`lam`, `m`), as (move, quarter, state)."""
    grid, probabilities = compute_kernel(x, step, lam_max)
    return np.array(
        [
            [(m == origin) * np.interp(lam, grid, probability) for probability in quarters]
            for (origin, _), quarters in probabilities.items()
        ]
    )


def compute_z_scores(occurred, probabilities):
    """Return z scores for how often events `occurred`, given their `probabilities` at every step.

    The scale is that of Freedman's inequality, so that the scores of rare events are not
    heavy-tailed.
    """
    excess = np.sum(occurred - probabilities, axis=-1)
    variance = np.sum(probabilities * (1 - probabilities), axis=-1) + 1
    deviation = np.abs(excess)
    exponent = (variance + deviation) * np.log1p(deviation / variance) - deviation
    return np.sign(excess) * np.sqrt(2 * exponent)


def compute_move_z_scores(lam, m, x, step, lam_max):
    """Return a z score for each of `EVENT_NAMES` in the unthinned chain (`lam`, `m`)."""
    probabilities = compute_move_probabilities(lam[:-1], m[:-1], x, step, lam_max)
    moves = np.array([(m[:-1] == origin) & (m[1:] == new_m) for origin, new_m in PROPOSAL])
    quarter = np.floor((np.diff(lam) / step + 1) * QUARTER_COUNT / 2)
    occurred = moves[:, None] & (quarter == np.arange(QUARTER_COUNT)[:, None])
    near_edge = np.minimum(lam[:-1], lam_max - lam[:-1]) < step / 2

    def sum_by_event(table):
        by_m, by_quarter = table.sum(axis=1), table.sum(axis=0)
        moved = by_m.sum(axis=0)
        far = by_quarter[0] + by_quarter[-1]
        return np.vstack([by_m, by_quarter, far, moved * near_edge, moved * ~near_edge])

    return compute_z_scores(sum_by_event(occurred), sum_by_event(probabilities))


def compute_repeat_z_score(lam, m, x, thin, step, lam_max):
    """Return the z score of the repeats in (`lam`, `m`): `thin` consecutive rejections each."""
    rejection = 1 - compute_move_probabilities(lam[:-1], m[:-1], x, step, lam_max).sum(axis=(0, 1))
    return compute_z_scores(np.diff(lam) == 0, rejection**thin)
