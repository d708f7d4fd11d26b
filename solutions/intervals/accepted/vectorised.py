"""Model-written. Whole-array NumPy and SciPy, with independent draws in place of MCMC."""

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

Z = stats.norm.ppf(0.975)


def posterior_params(y, kappa0):
    return np.array([y.sum() / (y.size + kappa0), (y.size + kappa0) ** -0.5])


def credible_interval(y, kappa0):
    return stats.norm.interval(0.95, *posterior_params(y, kappa0))


def interval_lengths(kappa0s, n):
    return 2 * Z * (kappa0s + n) ** -0.5


def plot_interval_lengths(kappa0s, n):
    grid = np.linspace(kappa0s.min(), kappa0s.max(), 400)
    _, ax = plt.subplots()
    ax.plot(grid, interval_lengths(grid, n))
    ax.set(xlabel="kappa0", ylabel="length")
    return ax


def coverage(mu, kappa0s, n, n_sims, rng):
    means = mu + rng.standard_normal((n_sims, len(kappa0s))) / np.sqrt(n)
    return (np.abs(n * means / (n + kappa0s) - mu) < Z / np.sqrt(n + kappa0s)).mean(axis=0)


def plot_coverage(kappa0s, coverage_mu0, coverage_mu1):
    _, ax = plt.subplots()
    ax.plot(kappa0s, np.column_stack([coverage_mu0, coverage_mu1]))
    ax.set(xlabel="kappa0", ylabel="coverage")
    return ax


q1e_choice = {"mu=1": "under", "mu=0": "over"}


def gamma_poisson_posterior(y, a, b):
    return a + y.sum(), b + y.size, (a + y.sum()) / (b + y.size)


def goals_model(y, a, b):
    shape, rate, _ = gamma_poisson_posterior(y, a, b)
    return lambda lam: stats.gamma.logpdf(lam, shape, scale=1 / rate)


def sample_goals(y, a, b, rng):
    return {"lam": rng.gamma(a + y.sum(), 1 / (b + y.size), size=4000)}


def plot_goals(lam_draws, a_post, b_post):
    exact = stats.gamma(a_post, scale=1 / b_post)
    grid = np.linspace(*exact.ppf([0.001, 0.999]), 200)
    _, ax = plt.subplots()
    ax.stairs(*np.histogram(lam_draws, bins="auto", density=True), fill=True)
    ax.plot(grid, exact.pdf(grid))
    ax.set(xlabel="lam", ylabel="density")
    return ax


def predict_goals(lam_draws, rng):
    return stats.poisson.rvs(lam_draws, random_state=rng)


def location_scale_model(family, y, mu0, kappa0, a, b):
    def log_posterior(mu, sigma):
        mu, sigma = np.asarray(mu), np.asarray(sigma)
        if np.any(sigma <= 0):
            return -np.inf
        return (
            family.logpdf(y, mu[..., None], sigma[..., None]).sum(axis=-1)
            + stats.norm.logpdf(mu, mu0, sigma / np.sqrt(kappa0))
            + stats.gamma.logpdf(sigma, a, scale=1 / b)
        )

    return log_posterior


def resample(family, y, mu0, kappa0, a, b, rng):
    """Importance resampling from a wide box."""
    centre, spread = (y.sum() + kappa0 * mu0) / (y.size + kappa0), max(y.std(), a / b)
    mu = centre + spread * rng.uniform(-2.5, 2.5, 200_000)
    sigma = spread * rng.uniform(0.1, 3, 200_000)
    log_weights = location_scale_model(family, y, mu0, kappa0, a, b)(mu, sigma)
    weights = np.exp(log_weights - log_weights.max())
    kept = rng.choice(mu.size, size=(4, 1000), p=weights / weights.sum())
    return {"mu": mu[kept], "sigma": sigma[kept]}


def iq_model(y, mu0, kappa0, a, b):
    return location_scale_model(stats.norm, y, mu0, kappa0, a, b)


def sample_iq(y, mu0, kappa0, a, b, rng):
    return resample(stats.norm, y, mu0, kappa0, a, b, rng)


def plot_mean_precision(mu_draws, sigma_draws):
    _, ax = plt.subplots()
    ax.plot(mu_draws, sigma_draws**-2.0, ".")
    ax.set(xlabel="mu", ylabel="precision")
    return ax


def prob_greater(values, threshold):
    return np.count_nonzero(values > threshold) / values.size


def iq_laplace_model(y, mu0, kappa0, a, b):
    return location_scale_model(stats.laplace, y, mu0, kappa0, a, b)


def sample_iq_laplace(y, mu0, kappa0, a, b, rng):
    return resample(stats.laplace, y, mu0, kappa0, a, b, rng)
