"""Does one booth get all the vehicles, or only its share of them?"""


def toll_likelihood(x, lam, m):
    return stats.binom.pmf(x, m, 1 - math.exp(-lam / 240))
