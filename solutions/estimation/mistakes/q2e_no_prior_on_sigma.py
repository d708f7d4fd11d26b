"""There are three parameters. Does each of them have its prior?"""


def price_model(x, y):
    def log_posterior(intercept, slope, sigma):
        log_prior = -np.log1p((intercept / 10) ** 2) - np.log1p((slope / 10) ** 2)
        return log_prior - neg_log_likelihood((intercept, slope, sigma), x, y)

    return log_posterior
