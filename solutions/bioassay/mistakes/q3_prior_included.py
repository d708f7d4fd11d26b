"""A weight is posterior over proposal. When the proposal is the prior, what cancels?"""

_log_likelihood = log_importance_weights


def log_importance_weights(alpha, beta, data):
    log_prior = stats.multivariate_normal(*prior_parameters()).logpdf(np.c_[alpha, beta])
    return _log_likelihood(alpha, beta, data) + log_prior
