"""Model-written. Whole-array NumPy, closed forms, and independent draws in place of MCMC."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats


def map_uniform(k, n, low, high):
    return float(np.median([low, k / n, high]))


def prepare_avocado(raw):
    columns = raw[["AveragePrice", "Total Volume"]]
    return columns.set_axis(["average_price", "total_volume_sold"], axis=1)


def plot_prices(avocado):
    x, y = np.log(avocado.total_volume_sold), avocado.average_price
    _, ax = plt.subplots()
    ax.plot(x, y, ".", color="silver")
    ax.plot(*np.polynomial.Polynomial.fit(x, y, 1).linspace(), color="black")
    ax.set(xlabel="log volume", ylabel="price")
    return ax


def neg_log_likelihood(params, x, y):
    intercept, slope, sigma = params
    return -stats.norm.logpdf(y, intercept + slope * x, sigma).sum() if sigma > 0 else np.inf


def fit_mle(x, y):
    line, (rss,), *_ = np.linalg.lstsq(np.vander(x, 2, increasing=True), y)
    return np.append(line, np.sqrt(rss / len(y)))


def plot_mle_line(avocado, intercept, slope):
    ax = plot_prices(avocado)
    ax.axline((10, intercept + 10 * slope), slope=slope, color="red")
    return ax


def log_prior(intercept, slope, sigma):
    line = stats.t.logpdf([intercept, slope], df=1, scale=10).sum(axis=0)
    return line + stats.halfnorm.logpdf(sigma, scale=5)


def price_model(x, y):
    def log_posterior(intercept, slope, sigma):
        params = intercept, slope, sigma
        return log_prior(*params) - neg_log_likelihood(params, x, y)

    return log_posterior


def sample_price(x, y, rng):
    """Draw from the flat-prior posterior, and accept in proportion to the prior."""
    *line, sigma_hat = fit_mle(x, y)
    design = np.vander(x, 2, increasing=True)
    sigma = sigma_hat * np.sqrt(len(y) / rng.chisquare(len(y) - 3, 200_000))
    noise = rng.multivariate_normal([0, 0], np.linalg.inv(design.T @ design), sigma.size)
    intercept, slope = (line + sigma[:, None] * noise).T
    log_weights = log_prior(intercept, slope, sigma)
    kept = np.flatnonzero(np.log(rng.random(sigma.size)) < log_weights - log_weights.max())[:8000]
    return {"intercept": intercept[kept], "slope": slope[kept], "sigma": sigma[kept]}


def tidy_draws(draws):
    index = pd.MultiIndex.from_product(
        map(range, next(iter(draws.values())).shape), names=["chain", "draw"]
    )
    wide = pd.DataFrame({name: chains.ravel() for name, chains in draws.items()}, index=index)
    return wide.melt(var_name="parameter", ignore_index=False).reset_index()


def hdi(values, mass=0.95):
    ordered, gap = np.sort(values), int(mass * len(values))
    start = np.argmin(ordered[gap:] - ordered[:-gap])
    return ordered[[start, start + gap]]


def summarize(draws):
    return (
        tidy_draws(draws)
        .groupby("parameter")["value"]
        .agg(mean="mean", sd="std", hdi_low=lambda v: hdi(v)[0], hdi_high=lambda v: hdi(v)[1])
    )


q2g_choice = "negative"


def flat_price_model(x, y):
    return lambda intercept, slope, sigma: -neg_log_likelihood((intercept, slope, sigma), x, y)


def flat_prior_mode(x, y):
    return fit_mle(x, y)


def kof_counts(kof):
    counts = kof.groupby("condition")["response"].agg(["sum", "size"])
    return counts.loc[["Condition 0", "Condition 1"]].to_numpy().ravel()


def kof_model(k0, n0, k1, n1):
    posterior = stats.beta([k0 + 1, k1 + 1], [n0 - k0 + 1, n1 - k1 + 1])
    return lambda theta0, theta1: posterior.logpdf([theta0, theta1]).sum()


def sample_kof(k0, n0, k1, n1, rng):
    theta0 = rng.beta(k0 + 1, n0 - k0 + 1, size=(4, 2000))
    theta1 = rng.beta(k1 + 1, n1 - k1 + 1, size=(4, 2000))
    return {"theta0": theta0, "theta1": theta1, "delta": theta0 - theta1}


q3c_choice = "includes zero"
