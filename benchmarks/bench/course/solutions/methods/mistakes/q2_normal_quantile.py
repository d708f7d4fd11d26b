"""The standard deviation is estimated. Which distribution gives the quantile?"""


def coverage(n, level, repeats, rng):
    samples = rng.normal(size=(repeats, n))
    reach = stats.norm.ppf((1 + level) / 2) * samples.std(axis=1, ddof=1) / math.sqrt(n)
    return float(np.mean(np.abs(samples.mean(axis=1)) < reach))
