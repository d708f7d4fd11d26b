"""An optimiser may try a sigma of zero or less. What should it hear back?"""


def neg_log_likelihood(params, x, y):
    intercept, slope, sigma = params
    return np.sum(np.log(2 * np.pi * sigma**2) + (y - intercept - slope * x) ** 2 / sigma**2) / 2
