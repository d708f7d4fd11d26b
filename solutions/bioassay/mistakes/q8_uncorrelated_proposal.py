"""Do the draws in estimate_posterior_mean come from the whole prior, correlation included?"""


def estimate_posterior_mean(data, n_draws, rng):
    return posterior_mean(rng.normal(0, 2, n_draws), rng.normal(10, 10, n_draws), data)
