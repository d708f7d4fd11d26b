"""After df, SciPy's t takes a location and only then a scale. Where has your 10 gone?"""


def price_model(x, y):
    def log_posterior(intercept, slope, sigma):
        log_prior = stats.t.logpdf([intercept, slope], 1, 10).sum() - sigma**2 / 50
        return log_prior - neg_log_likelihood((intercept, slope, sigma), x, y)

    return log_posterior
