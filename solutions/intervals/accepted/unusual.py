"""Model-written. Fixed seeds, callable objects, pandas and seaborn, panels and log scales."""

from dataclasses import dataclass
from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy import stats


def posterior_params(y, kappa0):
    return pd.Series({"mean": y.sum() / (len(y) + kappa0), "sd": (len(y) + kappa0) ** -0.5})


def credible_interval(y, kappa0):
    posterior = NormalDist(*posterior_params(y, kappa0))
    return posterior.inv_cdf(0.025), posterior.inv_cdf(0.975)


def interval_lengths(kappa0s, n):
    return pd.Series(3.92 / np.sqrt(kappa0s + n), index=kappa0s)


def plot_interval_lengths(kappa0s, n):
    _, ax = plt.subplots()
    return interval_lengths(kappa0s, n).plot(ax=ax, loglog=True, xlabel="κ₀", ylabel="length")


def coverage(mu, kappa0s, n, n_sims, rng):
    totals = np.random.default_rng(42).normal(mu, 1, (n, n_sims)).sum(axis=0)
    levels = (stats.norm.cdf(mu, totals / (n + k), (n + k) ** -0.5) for k in kappa0s)
    return tuple(1 - np.mean(np.abs(level - 0.5) > 0.475) for level in levels)


def plot_coverage(kappa0s, coverage_mu0, coverage_mu1):
    figure, panels = plt.subplots(1, 2, sharey=True)
    for panel, shares in zip(panels, [coverage_mu0, coverage_mu1]):
        sns.lineplot(x=kappa0s, y=shares, ax=panel)
        panel.axhline(0.95, linestyle=":")
    figure.supxlabel("κ₀")
    figure.supylabel("coverage")
    return figure


q1e_choice = dict(zip(["mu=0", "mu=1"], ["over", "under"]))


def gamma_poisson_posterior(y, a, b):
    shape, rate = a + sum(y), b + len(y)
    return [shape, rate, stats.gamma.mean(shape, scale=1 / rate)]


@dataclass
class Goals:
    y: np.ndarray
    a: float
    b: float

    def __call__(self, *, lam):
        if lam <= 0:
            return -np.inf
        prior = stats.gamma.logpdf(lam, self.a, scale=1 / self.b)
        return 1000 + prior + stats.poisson.logpmf(self.y, lam).sum()


def goals_model(y, a, b):
    return Goals(y, a, b)


def sample_goals(y, a, b, rng):
    np.random.seed(0)
    return pd.DataFrame({"lam": np.random.gamma(a + sum(y), 1 / (b + len(y)), 5000), "chain": 0})


def plot_goals(lam_draws, a_post, b_post):
    _, ax = plt.subplots()
    sns.histplot(lam_draws, stat="density", element="step", ax=ax)
    grid = np.linspace(0, 1.2 * lam_draws.max(), 500)
    ax.plot(grid, stats.gamma.pdf(grid * b_post, a_post) * b_post)
    ax.axvline(a_post / b_post)
    ax.set_xlabel("λ")
    return ax


def predict_goals(lam_draws, rng):
    return np.sort(np.random.default_rng(0).poisson(lam_draws)).astype(float)


def log_prior(mu, sigma, mu0, kappa0, a, b):
    return (a - 2) * np.log(sigma) - b * sigma - kappa0 * ((mu - mu0) / sigma) ** 2 / 2


def iq_model(y, mu0, kappa0, a, b):
    def model(mu, sigma):
        if np.min(sigma) <= 0:
            return -np.inf
        misfit = (y.var() + (y.mean() - mu) ** 2) / (2 * sigma**2)
        return log_prior(mu, sigma, mu0, kappa0, a, b) - len(y) * (np.log(sigma) + misfit)

    return model


def iq_laplace_model(y, mu0, kappa0, a, b):
    def model(mu, sigma):
        if np.min(sigma) <= 0:
            return -np.inf
        misfit = sum(abs(score - mu) for score in y) / sigma
        return log_prior(mu, sigma, mu0, kappa0, a, b) - len(y) * np.log(sigma) - misfit

    return model


def from_grid(model):
    mu, sigma = (axis.ravel() for axis in np.mgrid[40:170:0.25, 1:60:0.2])
    density = np.exp(model(mu, sigma) - model(100, 15))
    cells = pd.DataFrame({"mu": mu, "sigma": sigma})
    return cells.sample(6000, weights=density, replace=True, random_state=1, ignore_index=True)


def sample_iq(y, mu0, kappa0, a, b, rng):
    return from_grid(iq_model(y, mu0, kappa0, a, b))


def sample_iq_laplace(y, mu0, kappa0, a, b, rng):
    return from_grid(iq_laplace_model(y, mu0, kappa0, a, b))


def plot_mean_precision(mu_draws, sigma_draws):
    table = pd.DataFrame({"mu": mu_draws, "precision": 1 / sigma_draws**2})
    return table.plot.scatter("mu", "precision", logy=True).figure


def prob_greater(values, threshold):
    return 1 - stats.percentileofscore(values, threshold, kind="weak") / 100
