"""The draws already come from the prior. Should their weights include it again?"""


def estimate_posterior_mean(data, n_draws, rng):
    draws = np.column_stack(sample_prior(n_draws, rng))
    log_prior = stats.multivariate_normal(*prior_parameters()).logpdf(draws)
    return special.softmax(log_importance_weights(*draws.T, data) + log_prior) @ draws
