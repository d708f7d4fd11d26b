"""A mean of n values varies less than one value does. What is the sd of your simulated means?"""


def coverage(mu, kappa0s, n, n_sims, rng):
    totals = n * rng.normal(mu, 1, size=(n_sims, 1))
    return np.mean(np.abs(totals / (kappa0s + n) - mu) <= 1.96 / np.sqrt(kappa0s + n), axis=0)
