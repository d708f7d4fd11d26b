"""An equal-tailed 95% interval leaves out 5% in all. How much is that in each tail?"""


def credible_interval(y, kappa0):
    return stats.norm.ppf([0.05, 0.95], *posterior_params(y, kappa0))
