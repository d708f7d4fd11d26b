"""Would your answer change if the prior were not equal?"""


def discrete_posterior(thetas, prior, n, x):
    likelihood = stats.binom.pmf(x, n, thetas)
    return likelihood / likelihood.sum()
