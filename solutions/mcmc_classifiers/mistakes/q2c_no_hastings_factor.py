"""Is a move from 8 to 9 proposed as often as the move back? What corrects for that?"""

_right = _propose


def _propose(lam, m, step, rng):
    new_lam, new_m, _ = _right(lam, m, step, rng)
    return new_lam, new_m, 1
