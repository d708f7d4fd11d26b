"""Model-written: whole-array NumPy, with logsumexp and the divisor S."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.special import logsumexp
from scipy.stats import beta as beta_distribution


def prior_parameters(sd_alpha=2.0, sd_beta=10.0, corr=0.6):
    sd = np.array([sd_alpha, sd_beta])
    return np.array([0, 10]), np.outer(sd, sd) * np.array([[1, corr], [corr, 1]])


def mcse_mean(values):
    return values.std() / values.size**0.5


def mcse_quantile(values, p):
    s = values.size
    u = beta_distribution(s * p + 1, s * (1 - p) + 1).ppf([0.1587, 0.8413])
    return np.diff(np.quantile(values, u))[0] / 2


def summarize(values):
    summary = {"mean": values.mean(), "mcse_mean": mcse_mean(values)}
    for percent in (5, 95):
        summary[f"q{percent}"] = np.percentile(values, percent)
        summary[f"mcse_q{percent}"] = mcse_quantile(values, percent / 100)
    return summary


def report(value, mcse):
    return format(value, f".{max(0, int(np.ceil(-np.log10(mcse))) - 1)}f")


def log_importance_weights(alpha, beta, data):
    eta = alpha + np.outer(data.x, beta)
    return data.y.to_numpy() @ eta - data.n.to_numpy() @ np.logaddexp(0, eta)


def normalized_importance_weights(alpha, beta, data):
    log_w = log_importance_weights(alpha, beta, data)
    return np.exp(log_w - logsumexp(log_w))


def sample_prior(n_draws, rng):
    mean, cov = prior_parameters()
    return mean[:, None] + np.linalg.cholesky(cov) @ rng.standard_normal((2, n_draws))


def plot_weights(weights):
    _, ax = plt.subplots()
    ax.stairs(*np.histogram(weights, bins=30), fill=True)
    ax.set(xlabel="weight", ylabel="count", yscale="log")
    return ax


def s_eff(alpha, beta, data):
    return np.linalg.norm(normalized_importance_weights(alpha, beta, data)) ** -2


def posterior_mean(alpha, beta, data):
    return np.stack([alpha, beta]) @ normalized_importance_weights(alpha, beta, data)


def posterior_mean_mcse(alpha, beta, data):
    w = normalized_importance_weights(alpha, beta, data)
    return np.sqrt(np.diag(np.cov(alpha, beta, aweights=w, ddof=0)) * (w @ w))


def estimate_posterior_mean(data, n_draws, rng):
    return posterior_mean(*sample_prior(n_draws, rng), data)
