"""Can your chain move lam by more than `step`? Which distribution should a jump have?"""

_right = _propose


def _propose(lam, m, step, rng):
    _, new_m, hastings = _right(lam, m, step, rng)
    return rng.normal(lam, step), new_m, hastings
