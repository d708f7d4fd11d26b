"""Do your proposals reach a whole `step` on either side of lam?"""

_right = _propose


def _propose(lam, m, step, rng):
    return _right(lam, m, step / 2, rng)
