"""The prior is centred on zero, but the data are not. Which mean do you simulate them with?"""


def coverage(mu, kappa0s, n, n_sims, rng):
    totals = rng.normal(0, np.sqrt(n), size=(n_sims, 1))
    return np.mean(np.abs(totals / (kappa0s + n) - mu) <= 1.96 / np.sqrt(kappa0s + n), axis=0)
