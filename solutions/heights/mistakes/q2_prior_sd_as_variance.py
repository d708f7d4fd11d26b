"""In Normal(183, 120), is 120 a variance or a standard deviation?"""


def height_model(heights):
    def log_posterior(location, scale):
        log_prior = -((location - 183) ** 2) / (2 * 120) - scale**2 / (2 * 20)
        residuals = np.subtract.outer(heights, location)
        return np.where(scale > 0, log_prior + _log_likelihood(residuals, scale), -np.inf)

    return log_posterior
