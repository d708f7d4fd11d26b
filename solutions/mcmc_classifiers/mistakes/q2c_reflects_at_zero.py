"""What should happen to a proposal that falls outside the prior?"""

_right = _propose


def _propose(lam, m, step, rng):
    new_lam, new_m, hastings = _right(lam, m, step, rng)
    return abs(new_lam), new_m, hastings
