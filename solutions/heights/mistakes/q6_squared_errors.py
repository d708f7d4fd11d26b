"""Does the handout ask for squared errors or absolute ones?"""


def regression_error(heights, weights, draws):
    line = draws["location"].mean() + draws["weight_coeff"].mean() * standardize(weights)
    return np.sum((heights - line) ** 2)
