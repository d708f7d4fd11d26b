"""With few rows the priors matter. Do you sample the model of q2e, priors included?"""


def sample_price(x, y, rng):
    *line, sigma_hat = fit_mle(x, y)
    design = np.column_stack([np.ones_like(x), x])
    sigma = sigma_hat * np.sqrt(len(y) / rng.chisquare(len(y) - 3, 8000))
    noise = rng.multivariate_normal([0, 0], np.linalg.inv(design.T @ design), 8000)
    intercept, slope = (line + sigma[:, None] * noise).T
    return {"intercept": intercept, "slope": slope, "sigma": sigma}
