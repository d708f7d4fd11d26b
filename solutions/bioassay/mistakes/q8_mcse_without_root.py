"""Is your answer a standard error or a variance?"""

_mcse = posterior_mean_mcse


def posterior_mean_mcse(alpha, beta, data):
    return np.square(_mcse(alpha, beta, data))
