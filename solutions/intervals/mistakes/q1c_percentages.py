"""A share lies between 0 and 1. Are you returning percentages?"""


def coverage(mu, kappa0s, n, n_sims, rng):
    totals = rng.normal(n * mu, np.sqrt(n), size=(n_sims, 1))
    covered = np.abs(totals / (kappa0s + n) - mu) <= 1.96 / np.sqrt(kappa0s + n)
    return 100 * covered.mean(axis=0)
