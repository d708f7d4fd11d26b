"""kappa0 multiplies the precision of mu. What does that do to its standard deviation?"""


def iq_model(y, mu0, kappa0, a, b):
    def log_posterior(mu, sigma):
        if sigma <= 0:
            return -np.inf
        squares = ((y - mu) ** 2).sum() + (kappa0 * (mu - mu0)) ** 2
        return (a - 2 - len(y)) * np.log(sigma) - b * sigma - squares / (2 * sigma**2)

    return log_posterior
