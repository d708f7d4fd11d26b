"""This question asks for the whole likelihood, constants included. Where is 2 pi?"""


def neg_log_likelihood(params, x, y):
    intercept, slope, sigma = params
    if sigma <= 0:
        return np.inf
    return len(y) * np.log(sigma) + np.sum((y - intercept - slope * x) ** 2) / (2 * sigma**2)
