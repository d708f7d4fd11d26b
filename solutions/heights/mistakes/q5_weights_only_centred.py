"""Is your weight_coeff in cm per kg, or in cm per standard deviation of weight?"""


def weight_model(heights, weights):
    def log_posterior(location, weight_coeff, scale):
        slopes = np.multiply.outer(weights - np.mean(weights), weight_coeff)
        log_prior = _log_prior(location, scale) - ((weight_coeff - 7) / 10) ** 2 / 2
        return log_prior + _log_likelihood(np.subtract.outer(heights, location) - slopes, scale)

    return log_posterior
