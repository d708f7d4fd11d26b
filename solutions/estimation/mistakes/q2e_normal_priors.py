"""A Student-t with one degree of freedom has far heavier tails than a normal. Which is yours?"""


def price_model(x, y):
    def log_posterior(intercept, slope, sigma):
        log_prior = -(intercept**2 + slope**2) / 200 - sigma**2 / 50
        return log_prior - neg_log_likelihood((intercept, slope, sigma), x, y)

    return log_posterior
