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
    # BEGIN SOLUTION
    covariance = corr * sd_alpha * sd_beta
    return np.array([0.0, 10.0]), np.array([[sd_alpha**2, covariance], [covariance, sd_beta**2]])
    # END SOLUTION


# %% q2
def mcse_mean(values: np.ndarray) -> float:
    """The Monte Carlo standard error of the mean of S independent draws: sd / sqrt(S)."""
    # BEGIN SOLUTION
    return float(np.std(values, ddof=1) / np.sqrt(len(values)))
    # END SOLUTION


def mcse_quantile(values: np.ndarray, p: float) -> float:
    """The Monte Carlo standard error of the p-quantile of S independent draws.

    Half the gap between the order statistics at ranks S * u (counted from 1), where u is the
    15.87% and the 84.13% point of Beta(S p + 1, S (1 - p) + 1).
    """
    # BEGIN SOLUTION
    size = len(values)
    u = stats.beta.ppf([0.1587, 0.8413], size * p + 1, size * (1 - p) + 1)
    ranks = np.clip(np.round(size * u).astype(int), 1, size)
    low, high = np.sort(values)[ranks - 1]
    return float(high - low) / 2
    # END SOLUTION


def summarize(values: np.ndarray) -> dict[str, float]:
    """The mean and the 5% and 95% quantiles of the draws, with their MCSEs.

    The keys are mean, q5, q95, mcse_mean, mcse_q5 and mcse_q95.
    """
    # BEGIN SOLUTION
    return {
        "mean": float(np.mean(values)),
        "q5": float(np.quantile(values, 0.05)),
        "q95": float(np.quantile(values, 0.95)),
        "mcse_mean": mcse_mean(values),
        "mcse_q5": mcse_quantile(values, 0.05),
        "mcse_q95": mcse_quantile(values, 0.95),
    }
    # END SOLUTION


def report(value: float, mcse: float) -> str:
    """`value` rounded to the decimals that come before the first non-zero digit of `mcse`.

    No decimals if mcse >= 0.1, and trailing zeros are kept: report(2.345678, 0.0012) is "2.35",
    report(0.98, 0.015) is "1.0" and report(19.34, 0.24) is "19".
    """
    # BEGIN SOLUTION
    first_digit = -int(np.floor(np.log10(mcse)))  # its decimal place: 3 for 0.0012
    return f"{value:.{max(first_digit - 1, 0)}f}"
    # END SOLUTION


# BEGIN SOLUTION
q2_written = """
An estimate made from random draws would come out a little differently with other draws. Its
Monte Carlo standard error is the standard deviation of that variation. It measures the error of
the computation and shrinks like 1 / sqrt(S), unlike the posterior standard deviation, which
measures what the data leave unknown and does not shrink with more draws.

Digits at or after the MCSE's first non-zero digit would change in another run, so I drop them.
For alpha the three MCSEs are 0.01 to 0.05, which allows one decimal: the mean is 1.0 and the 90%
interval [-0.4, 2.6]. For beta the mean and the 5% quantile have MCSEs near 0.08, so they are 10.6
and 4.2. The 95% quantile lies in the long tail, where draws are sparse: its MCSE is 0.2, which
allows only 19.
"""
# END SOLUTION


# %% q3
def log_importance_weights(alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame) -> np.ndarray:
    """One log weight for each draw: the log likelihood without binomial coefficients.

    log w = sum over j of y_j log p_j + (n_j - y_j) log(1 - p_j), p_j = logistic(alpha + beta x_j).
    It must stay accurate to 1e-6 for logits alpha + beta x_j up to +-100.
    """
    # BEGIN SOLUTION
    x, n, y = data[["x", "n", "y"]].to_numpy().T
    logits = alpha[:, None] + beta[:, None] * x  # a row for each draw, a column for each dose
    return special.log_expit(logits) @ y + special.log_expit(-logits) @ (n - y)
    # END SOLUTION


# BEGIN SOLUTION
q3_written = """
A likelihood is a product of many probabilities, so it soon falls below the smallest positive
floating-point number (about exp(-745)) and becomes exactly 0. Its logarithm is a sum of numbers
of ordinary size. Only ratios of weights matter, and on the log scale they are differences, so we
can subtract the largest log weight before exponentiating and lose nothing.
"""
# END SOLUTION


# %% q4
def normalized_importance_weights(
    alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame
) -> np.ndarray:
    """The importance weights, scaled to sum to one: w_s / sum(w).

    It must work even when every log weight is near -2,000 or lower.
    """
    # BEGIN SOLUTION
    log_weights = log_importance_weights(alpha, beta, data)
    weights = np.exp(log_weights - log_weights.max())  # the shift cancels in the next line
    return weights / weights.sum()
    # END SOLUTION


# BEGIN SOLUTION
q4_written = """
Exponentiating turns the log weights back into ratios of the target density to the proposal
density. We know them only up to a constant factor, because the posterior's normalising constant
and the binomial coefficients were left out. Dividing by the sum cancels every such factor, and
leaves a probability distribution over the draws that approximates the posterior. The price is a
small bias, which vanishes as the number of draws grows.
"""
# END SOLUTION


# %% q5
def sample_prior(n_draws: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Independent draws from the bivariate normal prior, as (alpha, beta), each n_draws long."""
    # BEGIN SOLUTION
    mean, cov = prior_parameters()
    alpha, beta = rng.multivariate_normal(mean, cov, size=n_draws).T
    return alpha, beta
    # END SOLUTION


def plot_weights(weights: np.ndarray) -> Figure:
    """A histogram of the weights, with both axes labelled."""
    # BEGIN SOLUTION
    figure, axes = plt.subplots()
    axes.hist(weights, bins=40)
    axes.set(xlabel="Normalised importance weight", ylabel="Number of draws")
    return figure
    # END SOLUTION


# %% q6
def s_eff(alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame) -> float:
    """The effective sample size: 1 / sum of the squared normalised weights."""
    # BEGIN SOLUTION
    weights = normalized_importance_weights(alpha, beta, data)
    return float(1 / np.sum(weights**2))
    # END SOLUTION


# %% q7
# BEGIN SOLUTION
q7_written = """
The effective sample size is roughly the number of independent draws from the posterior itself
that would give estimates as precise as our weighted draws do. It is S when all the weights are
equal and 1 when one draw has all the weight. Here 4,000 prior draws are worth about 1,140.

The histogram shows why. About half of the draws are in the bar next to zero: the data all
but rule them out, and they add almost nothing. The rest have weights spread up to about 0.0016.
No weight stands far above the others, since the likelihood is bounded, so the estimate is stable.
"""
# END SOLUTION


# %% q8
def posterior_mean(alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame) -> tuple[float, float]:
    """The posterior means of alpha and of beta: sum(w * theta), with normalised weights w."""
    # BEGIN SOLUTION
    weights = normalized_importance_weights(alpha, beta, data)
    return float(weights @ alpha), float(weights @ beta)
    # END SOLUTION


def posterior_mean_mcse(
    alpha: np.ndarray, beta: np.ndarray, data: pd.DataFrame
) -> tuple[float, float]:
    """The MCSEs of those two means: sqrt(sum(w * (theta - mean)**2) / s_eff)."""
    # BEGIN SOLUTION
    weights = normalized_importance_weights(alpha, beta, data)
    draws = np.column_stack([alpha, beta])
    variances = weights @ (draws - weights @ draws) ** 2
    alpha_mcse, beta_mcse = np.sqrt(variances / s_eff(alpha, beta, data))
    return float(alpha_mcse), float(beta_mcse)
    # END SOLUTION


def estimate_posterior_mean(
    data: pd.DataFrame, n_draws: int, rng: np.random.Generator
) -> tuple[float, float]:
    """The posterior means of alpha and of beta, estimated from n_draws new draws from the prior."""
    # BEGIN SOLUTION
    alpha, beta = sample_prior(n_draws, rng)
    return posterior_mean(alpha, beta, data)
    # END SOLUTION


# BEGIN SOLUTION
q8_written = """
I drew 4,000 pairs from the prior and weighted each by posterior over proposal, which here is the
likelihood. The weighted averages, with weights that sum to one, estimate the posterior means. Each
MCSE is the weighted standard deviation over the square root of the effective sample size.

The MCSE for alpha is about 0.03, which allows one decimal: its mean is 1.0. The MCSE for beta is
about 0.14, which allows none: its mean is 11 (another run may well give 10).
"""
# END SOLUTION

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
