"""The report uses ten observations, but other callers may not. Do you use the argument n?"""


def interval_lengths(kappa0s, n):
    return 2 * 1.96 / np.sqrt(kappa0s + 10)
