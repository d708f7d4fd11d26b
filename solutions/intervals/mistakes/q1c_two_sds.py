"""Your intervals cover a little too often. Are they the 95% intervals of q1a?"""


def coverage(mu, kappa0s, n, n_sims, rng):
    totals = rng.normal(n * mu, np.sqrt(n), size=(n_sims, 1))
    return np.mean(np.abs(totals / (kappa0s + n) - mu) <= 2 / np.sqrt(kappa0s + n), axis=0)
