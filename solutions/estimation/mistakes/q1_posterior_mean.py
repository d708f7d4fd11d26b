"""The MAP is where the posterior peaks. Have you computed its mean instead?"""


def map_uniform(k, n, low, high):
    return np.clip((k + 1) / (n + 2), low, high)
