"""For skewed draws, is the interval with equal tails the shortest one?"""


def hdi(values, mass=0.95):
    return tuple(np.quantile(values, [(1 - mass) / 2, (1 + mass) / 2]))
