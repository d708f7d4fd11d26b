"""In the prior, alpha and beta are correlated. Are they in your draws?"""


def sample_prior(n_draws, rng):
    return rng.normal(0, 2, n_draws), rng.normal(10, 10, n_draws)
