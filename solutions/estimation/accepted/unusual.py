"""Model-written. Fixed seeds, emcee's default move, ArviZ's HDI, and seaborn on a log axis."""

from functools import partial

import emcee
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from arviz_stats.base import array_stats
from scipy import optimize, special


def map_uniform(k, n, low, high):
    def loss(theta):
        return -special.xlogy(k, theta) - special.xlog1py(n - k, -theta)

    return optimize.minimize_scalar(loss, bounds=(low, high), method="bounded").x


def prepare_avocado(raw):
    table = raw.rename(columns=lambda name: name.lower().replace(" ", "_"))
    table = table.rename(
        columns={"averageprice": "average_price", "total_volume": "total_volume_sold"}
    )
    return table.sort_values("total_volume_sold")


def plot_prices(avocado):
    _, ax = plt.subplots()
    ax.set_xscale("log")
    return sns.regplot(
        avocado, x="total_volume_sold", y="average_price", logx=True, n_boot=20, ax=ax
    )


def neg_log_likelihood(params, x, y):
    intercept, slope, sigma = params
    if not sigma > 0:
        return np.inf
    z = (y - np.polyval([slope, intercept], x)) / sigma
    return np.array(np.sum(z**2 + np.log(2 * np.pi) + 2 * np.log(sigma)) / 2)


def fit_mle(x, y):
    def loss(point):
        return neg_log_likelihood((*point[:2], np.exp(point[2])), x - x.mean(), y)

    level, slope, log_sigma = optimize.minimize(loss, [y.mean(), 0, np.log(y.std())], tol=1e-8).x
    return pd.Series({"a": level - slope * x.mean(), "b": slope, "s": np.exp(log_sigma)})


def plot_mle_line(avocado, intercept, slope):
    ax = plot_prices(avocado)
    volume = np.geomspace(*avocado["total_volume_sold"].agg(["min", "max"]), 100)
    ax.plot(volume, intercept + slope * np.log(volume), color="#aa3377")
    ax.axhline(avocado["average_price"].mean(), color="grey", linestyle=":")
    return ax.figure


def log_likelihood(x, y, intercept, slope, sigma):
    offset = y.mean() - intercept - slope * x.mean()
    (xx, xy), (_, yy) = np.cov(x, y, ddof=0)
    mean_square = offset**2 + yy - 2 * slope * xy + slope**2 * xx
    with np.errstate(all="ignore"):
        return np.where(sigma > 0, -len(y) * (np.log(sigma) + mean_square / 2 / sigma**2), -np.inf)


def log_posterior(x, y, intercept, slope, sigma):
    log_prior = -np.log((100 + intercept**2) * (100 + slope**2)) - 0.02 * sigma**2
    return log_prior + log_likelihood(x, y, intercept, slope, sigma)


def price_model(x, y):
    return partial(log_posterior, x, y)


def sample_price(x, y, rng):
    legacy = np.random.RandomState(2024)
    start = fit_mle(x, y).to_numpy() * legacy.normal(1, 0.01, size=(100, 3))
    sampler = emcee.EnsembleSampler(100, 3, lambda p: log_posterior(x, y, *p.T), vectorize=True)
    sampler.run_mcmc(emcee.State(start, random_state=legacy.get_state()), 1300)
    return dict(zip(["intercept", "slope", "sigma"], sampler.get_chain(discard=300, thin=10).T))


def tidy_draws(draws):
    stacked = pd.concat({name: pd.DataFrame(chains).stack() for name, chains in draws.items()})
    table = stacked.rename_axis(["parameter", "chain", "draw"]).reset_index(name="value")
    return table.astype({"parameter": "category"}).sample(frac=1, random_state=0)


def hdi(values, mass=0.95):
    return array_stats.hdi(np.asarray(values, dtype=float), mass)


def summarize(draws):
    columns = {name: [*hdi(draws[name].ravel()), draws[name].mean()] for name in sorted(draws)}
    return pd.DataFrame(columns, index=["hdi_low", "hdi_high", "mean"]).T


q2g_choice = "negative"


def flat_price_model(x, y):
    return partial(log_likelihood, x, y)


flat_prior_mode = fit_mle


def kof_counts(kof):
    table = pd.crosstab(kof["condition"], kof["response"].astype(int), margins=True)
    return [table.loc[f"Condition {c}", column] for c in (0, 1) for column in (1, "All")]


def kof_model(k0, n0, k1, n1):
    def model(**rates):
        theta = np.array([rates["theta0"], rates["theta1"]])
        if theta.min() < 0 or theta.max() > 1:
            return -np.inf
        return sum(special.xlogy([k0, k1], theta) + special.xlog1py([n0 - k0, n1 - k1], -theta))

    return model


def sample_kof(k0, n0, k1, n1, rng):
    rates = np.random.default_rng(0).beta([k0 + 1, k1 + 1], [n0 - k0 + 1, n1 - k1 + 1], (4000, 2))
    return pd.DataFrame(rates, columns=["theta0", "theta1"]).eval("delta = theta0 - theta1")


q3c_choice = "includes zero"
