"""Two standard deviations hold 95.4% of a normal distribution. How many hold 95%?"""


def credible_interval(y, kappa0):
    mean, sd = posterior_params(y, kappa0)
    return mean - 2 * sd, mean + 2 * sd
