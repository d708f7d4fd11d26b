"""The precision is one over the variance. Is your second number a standard deviation?"""


def posterior_params(y, kappa0):
    return np.sum(y) / (kappa0 + len(y)), 1 / (kappa0 + len(y))
