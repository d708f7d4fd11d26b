"""How many draws do you return when `thin` does not divide `n_steps`?"""

_right = toll_mcmc


def toll_mcmc(x, n_steps, thin, step, lam_max, rng):
    lam_draws, m_draws = _right(x, n_steps, 1, step, lam_max, rng)
    return lam_draws[::thin], m_draws[::thin]
