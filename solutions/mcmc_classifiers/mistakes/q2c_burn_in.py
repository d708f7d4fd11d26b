"""Do the draws that you return begin where the chain begins, with no burn-in?"""

_right = toll_mcmc


def toll_mcmc(x, n_steps, thin, step, lam_max, rng):
    lam_draws, m_draws = _right(x, n_steps + 500 * thin, thin, step, lam_max, rng)
    return lam_draws[500:], m_draws[500:]
