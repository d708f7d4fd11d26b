"""The posterior is the likelihood times the priors. Where are the priors?"""


def height_model(heights):
    def log_posterior(location, scale):
        residuals = np.subtract.outer(heights, location)
        return np.where(scale > 0, _log_likelihood(residuals, scale), -np.inf)

    return log_posterior
