"""Posterior probabilities sum to one. Do yours?"""


def discrete_posterior(thetas, prior, n, x):
    return prior * stats.binom.pmf(x, n, thetas)
