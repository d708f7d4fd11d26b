"""If cov = L @ L.T, which of L @ z and L.T @ z has that covariance?"""


def sample_prior(n_draws, rng):
    mean, cov = prior_parameters()
    return (mean + rng.standard_normal((n_draws, 2)) @ np.linalg.cholesky(cov)).T
