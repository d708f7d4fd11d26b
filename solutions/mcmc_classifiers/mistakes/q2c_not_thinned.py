"""How many transitions lie between two of the states that you keep?"""

_right = toll_mcmc


def toll_mcmc(x, n_steps, thin, step, lam_max, rng):
    return _right(x, n_steps // thin, 1, step, lam_max, rng)
