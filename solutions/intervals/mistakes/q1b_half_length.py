"""The interval reaches out on both sides of the mean. Have you measured both?"""


def interval_lengths(kappa0s, n):
    return 1.96 / np.sqrt(kappa0s + n)
