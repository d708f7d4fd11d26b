"""In the ratio of proposal probabilities, which goes on top: the move, or the move back?"""

_right = _propose


def _propose(lam, m, step, rng):
    new_lam, new_m, hastings = _right(lam, m, step, rng)
    return new_lam, new_m, 1 / hastings
