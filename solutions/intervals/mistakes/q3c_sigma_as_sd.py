"""Here sigma is the Laplace distribution's scale, not its sd. Have you converted it needlessly?"""


def iq_laplace_model(y, mu0, kappa0, a, b):
    def log_posterior(mu, sigma):
        if sigma <= 0:
            return -np.inf
        misfit = np.sqrt(2) * np.abs(y - mu).sum() / sigma + kappa0 * ((mu - mu0) / sigma) ** 2 / 2
        return (a - 2 - len(y)) * np.log(sigma) - b * sigma - misfit

    return log_posterior
