"""The model was fitted to standardised weights. Which weights does your line use?"""


def regression_error(heights, weights, draws):
    line = draws["location"].mean() + draws["weight_coeff"].mean() * weights
    return np.sum(np.abs(heights - line))
