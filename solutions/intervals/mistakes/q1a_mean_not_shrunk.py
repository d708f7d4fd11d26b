"""The prior pulls the estimate towards zero. Does your mean depend on kappa0?"""


def posterior_params(y, kappa0):
    return np.mean(y), 1 / np.sqrt(kappa0 + len(y))
