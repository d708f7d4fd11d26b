"""Bioassay: Monte Carlo error and importance sampling.

Deaths y_j ~ Binomial(n_j, logistic(alpha + beta x_j)). The handout, README.md, has the details.
Every `data` is a table with columns x, n and y; `alpha` and `beta` are arrays of equal length.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import special, stats


# %% q1
def prior_parameters(
    sd_alpha: float = 2.0, sd_beta: float = 10.0, corr: float = 0.6
) -> tuple[np.ndarray, np.ndarray]:
    """The mean vector and the 2 x 2 covariance matrix of the prior for (alpha, beta).

    The mean is always (0, 10), and cov(alpha, beta) = corr * sd_alpha * sd_beta.
    """
    raise NotImplementedError  # replace this line with your code


# %% q2
def mcse_mean(values: np.ndarray) -> float:
    """The Monte Carlo standard error of the mean of S independent draws: sd / sqrt(S)."""
    raise NotImplementedError  # replace this line with your code


def mcse_quantile(values: np.ndarray, p: float) -> float:
    """The Monte Carlo standard error of the p-quantile of S independent draws.

    Half the gap between the order statistics at ranks S * u (counted from 1), where u is the
    15.87% and the 84.13% point of Beta(S p + 1, S (1 - p) + 1).
    """
    raise NotImplementedError  # replace this line with your code


def summarize(values: np.ndarray) -> dict[str, float]:
    """The mean and the 5% and 95% quantiles of the draws, with their MCSEs.

    The keys are mean, q5, q95, mcse_mean, mcse_q5 and mcse_q95.
    """
    raise NotImplementedError  # replace this line with your code


def report(value: float, mcse: float) -> str:
    """`value` rounded to the decimals that come before the first non-zero digit of `mcse`.

    No decimals if mcse >= 0.1, and trailing zeros are kept: report(2.345678, 0.0012) is "2.35",
    report(0.98, 0.015) is "1.0" and report(19.34, 0.24) is "19".
    """
    raise NotImplementedError  # replace this line with your code


q2_written = r"""
"""  # your answer goes between the quotes


# %% q3
def log_importance_weights(alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame) -> np.ndarray:
    """One log weight for each draw: the log likelihood without binomial coefficients.

    log w = sum over j of y_j log p_j + (n_j - y_j) log(1 - p_j), p_j = logistic(alpha + beta x_j).
    It must stay accurate to 1e-6 for logits alpha + beta x_j up to +-100.
    """
    raise NotImplementedError  # replace this line with your code


q3_written = r"""
"""  # your answer goes between the quotes


# %% q4
def normalized_importance_weights(
    alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame
) -> np.ndarray:
    """The importance weights, scaled to sum to one: w_s / sum(w).

    It must work even when every log weight is near -2,000 or lower.
    """
    raise NotImplementedError  # replace this line with your code


q4_written = r"""
"""  # your answer goes between the quotes


# %% q5
def sample_prior(n_draws: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Independent draws from the bivariate normal prior, as (alpha, beta), each n_draws long."""
    raise NotImplementedError  # replace this line with your code


def plot_weights(weights: np.ndarray) -> Figure:
    """A histogram of the weights, with both axes labelled."""
    raise NotImplementedError  # replace this line with your code


# %% q6
def s_eff(alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame) -> float:
    """The effective sample size: 1 / sum of the squared normalised weights."""
    raise NotImplementedError  # replace this line with your code


# %% q7
q7_written = r"""
"""  # your answer goes between the quotes


# %% q8
def posterior_mean(alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame) -> tuple[float, float]:
    """The posterior means of alpha and of beta: sum(w * theta), with normalised weights w."""
    raise NotImplementedError  # replace this line with your code


def posterior_mean_mcse(
    alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame
) -> tuple[float, float]:
    """The MCSEs of those two means: sqrt(sum(w * (theta - mean)**2) / s_eff)."""
    raise NotImplementedError  # replace this line with your code


def estimate_posterior_mean(
    data: pd.DataFrame, n_draws: int, rng: np.random.Generator
) -> tuple[float, float]:
    """The posterior means of alpha and of beta, estimated from n_draws new draws from the prior."""
    raise NotImplementedError  # replace this line with your code


q8_written = r"""
"""  # your answer goes between the quotes

# %% report
if __name__ == "__main__":
    posterior = pd.read_csv("data/bioassay_posterior.csv")
    print("From the supplied posterior draws")
    for name in ["alpha", "beta"]:
        summary = summarize(posterior[name].to_numpy())
        for key in ["mean", "q5", "q95"]:
            value, mcse = summary[key], summary[f"mcse_{key}"]
            print(f"  {name:5} {key:4} {value:8.4f}, MCSE {mcse:.4f}: {report(value, mcse)}")

    bioassay = pd.read_csv("data/bioassay.csv")
    alpha, beta = sample_prior(4000, np.random.default_rng(1986))
    print(f"From 4,000 prior draws, worth {s_eff(alpha, beta, bioassay):.0f} from the posterior")
    means = posterior_mean(alpha, beta, bioassay)
    mcses = posterior_mean_mcse(alpha, beta, bioassay)
    for name, value, mcse in zip(["alpha", "beta"], means, mcses, strict=True):
        print(f"  {name:5} mean {value:8.4f}, MCSE {mcse:.4f}: {report(value, mcse)}")

    plot_weights(normalized_importance_weights(alpha, beta, bioassay))
    plt.show()
