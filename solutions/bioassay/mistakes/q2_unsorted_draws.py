"""An order statistic is the k-th smallest draw. Is that the k-th entry of your array?"""


def mcse_quantile(values, p):
    size = len(values)
    u = stats.beta.ppf([0.1587, 0.8413], size * p + 1, size * (1 - p) + 1)
    low, high = values[np.round(size * u).astype(int) - 1]
    return (high - low) / 2
