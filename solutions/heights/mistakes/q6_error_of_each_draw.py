"""Is the error of the average line the same as the average error of all the lines?"""


def regression_error(heights, weights, draws):
    lines = draws["location"][..., None] + draws["weight_coeff"][..., None] * standardize(weights)
    return np.abs(heights - lines).sum(axis=-1).mean()
