"""Model-written: pandas throughout, a fixed seed of its own, and arguments changed in place."""

from decimal import Decimal

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import special, stats

NAMES = ["alpha", "beta"]


def prior_parameters(sd_alpha=2.0, sd_beta=10.0, corr=0.6):
    scale = np.diag([sd_alpha, sd_beta])
    cov = pd.DataFrame(scale @ [[1, corr], [corr, 1]] @ scale, NAMES, NAMES)
    return [pd.Series([0, 10], NAMES), cov]


def mcse_mean(values):
    return pd.Series(values).sem()


def mcse_quantile(values, p):
    size = len(values)
    u = stats.beta.ppf(stats.norm.cdf([-1, 1]), size * p + 1, size * (1 - p) + 1)
    low, high = pd.Series(values).sort_values().iloc[(size * u).astype(int)]
    return np.array((high - low) / 2)


def summarize(values):
    q5, q95 = np.quantile(values, [0.05, 0.95], method="weibull")
    return dict(
        draws=len(values),
        mean=np.mean(values),
        q5=q5,
        q95=q95,
        mcse_mean=mcse_mean(values),
        mcse_q5=mcse_quantile(values, 0.05),
        mcse_q95=mcse_quantile(values, 0.95),
    )


def report(value, mcse):
    decimals = max(-Decimal(str(mcse)).adjusted() - 1, 0)
    return f"{value:z.{decimals}f}"


def log_importance_weights(alpha, beta, data):
    data["survived"] = data["n"] - data["y"]
    total = pd.Series(0.0, range(1, len(alpha) + 1))
    for group in data.itertuples():
        logit = alpha + beta * group.x
        total += group.y * stats.logistic.logcdf(logit)
        total += group.survived * stats.logistic.logsf(logit)
    return total


def normalized_importance_weights(alpha, beta, data):
    return special.softmax(np.asarray(log_importance_weights(alpha, beta, data)))


def sample_prior(n_draws, rng):
    np.random.seed(42)
    draws = stats.multivariate_normal([0, 10], [[4, 12], [12, 100]]).rvs(n_draws).reshape(-1, 2)
    return [draws[:, 0], draws[:, 1]]


def plot_weights(weights):
    figure = Figure()
    axes = figure.subplots()
    pd.Series(weights).plot.hist(ax=axes, bins=25, density=True)
    axes.axvline(1 / len(weights), color="red", label="equal weights")
    figure.supxlabel("importance weight")
    return figure


def s_eff(alpha, beta, data):
    weights = normalized_importance_weights(alpha, beta, data)
    return len(weights) / (1 + stats.variation(weights) ** 2)


def posterior_mean(alpha, beta, data):
    draws = pd.DataFrame({"alpha": alpha, "beta": beta})
    return draws.mul(normalized_importance_weights(alpha, beta, data), axis=0).sum()


def posterior_mean_mcse(alpha, beta, data):
    weights = normalized_importance_weights(alpha, beta, data)
    variances = [weights @ theta**2 - (weights @ theta) ** 2 for theta in (alpha, beta)]
    return pd.Series(variances, NAMES).div(s_eff(alpha, beta, data)) ** 0.5


def estimate_posterior_mean(data, n_draws, rng):
    return posterior_mean(*sample_prior(n_draws, rng), data)
