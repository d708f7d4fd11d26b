"""Do you return two long arrays, (alpha, beta), or many short rows?"""


def sample_prior(n_draws, rng):
    return rng.multivariate_normal(*prior_parameters(), size=n_draws)
