"""Where is the prior for beta centred?"""


def sample_prior(n_draws, rng):
    _, cov = prior_parameters()
    return np.linalg.cholesky(cov) @ rng.standard_normal((2, n_draws))
