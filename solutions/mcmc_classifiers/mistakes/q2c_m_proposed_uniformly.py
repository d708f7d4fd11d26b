"""From m = 8, which values of m does the set proposal offer?"""


def _propose(lam, m, step, rng):
    return lam + rng.uniform(-step, step), int(rng.integers(8, 11)), 1
