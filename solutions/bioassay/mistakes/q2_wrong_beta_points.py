"""Which two points of the Beta distribution lie one standard deviation from its middle?"""


def mcse_quantile(values, p):
    size = len(values)
    u = stats.beta.ppf([0.05, 0.95], size * p + 1, size * (1 - p) + 1)
    low, high = np.sort(values)[np.round(size * u).astype(int) - 1]
    return (high - low) / 2
