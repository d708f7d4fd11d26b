"""Credible intervals, a Gamma-Poisson model and IQ scores. README.md is the handout."""

# %%
from collections.abc import Callable

import emcee
import matplotlib.pyplot as plt
import numpy as np
from arviz_stats.base import array_stats
from emcee.moves import DEMove
from matplotlib.figure import Figure
from scipy import stats

Model = Callable[..., float]  # parameters by keyword -> log posterior density, up to a constant
Draws = dict[str, np.ndarray]  # parameter name -> array shaped (chains, draws)


def run_sampler(model: Model, start: dict[str, float], rng: np.random.Generator) -> Draws:
    """Sample a model with emcee, and return 32 chains of 250 draws for each parameter.

    `start` gives each parameter a value in the bulk of the posterior, such as a rough estimate.
    This function is complete: call it, or use any other sampler.
    """
    names = list(start)
    walkers = rng.normal(list(start.values()), 1e-3, size=(32, len(names)))
    sampler = emcee.EnsembleSampler(
        *walkers.shape, lambda point: model(**point), parameter_names=names, moves=DEMove()
    )
    sampler.random_state = np.random.RandomState(rng.integers(2**32)).get_state()
    sampler.run_mcmc(walkers, 700)
    return dict(zip(names, sampler.get_chain(discard=200, thin=2).T, strict=True))


def print_diagnostics(draws: Draws) -> None:
    """Print each parameter's mean, standard deviation, effective sample size and R-hat."""
    for name, chains in draws.items():
        ess, rhat = array_stats.ess(chains), array_stats.rhat(chains)
        print(
            f"  {name}: {chains.mean():.4f} ± {chains.std():.4f}, ESS {ess:.0f}, R-hat {rhat:.2f}"
        )


# %% q1a
def posterior_params(y: np.ndarray, kappa0: float) -> tuple[float, float]:
    """Return the posterior (mean, sd) of mu: sum(y) / (kappa0 + n) and 1 / sqrt(kappa0 + n)."""
    raise NotImplementedError  # replace this line with your code


def credible_interval(y: np.ndarray, kappa0: float) -> tuple[float, float]:
    """Return the equal-tailed 95% interval (low, high) for mu: mean ± 1.96 sd."""
    raise NotImplementedError  # replace this line with your code


q1a_written = r"""
"""  # your answer goes between the quotes


# %% q1b
def interval_lengths(kappa0s: np.ndarray, n: int) -> np.ndarray:
    """Return the length high - low of the 95% interval from n observations, for each kappa0."""
    raise NotImplementedError  # replace this line with your code


def plot_interval_lengths(kappa0s: np.ndarray, n: int) -> Figure:
    """Plot the interval's length (y) against kappa0 (x), with both axes labelled."""
    raise NotImplementedError  # replace this line with your code


q1b_written = r"""
"""  # your answer goes between the quotes


# %% q1c
def coverage(
    mu: float, kappa0s: np.ndarray, n: int, n_sims: int, rng: np.random.Generator
) -> np.ndarray:
    """Return, for each kappa0, the share of simulated data sets whose 95% interval holds mu.

    Simulate n_sims data sets, each of n observations from Normal(mu, 1).
    """
    raise NotImplementedError  # replace this line with your code


# %% q1d
def plot_coverage(
    kappa0s: np.ndarray, coverage_mu0: np.ndarray, coverage_mu1: np.ndarray
) -> Figure:
    """Plot both curves of coverage (y, as given) against kappa0 (x), with both axes labelled."""
    raise NotImplementedError  # replace this line with your code


# %% q1e
# For large kappa0: {"mu=0": ..., "mu=1": ...}, each "over", "under" or "nominal".
q1e_choice = ...  # replace the dots with your choice

q1e_written = r"""
"""  # your answer goes between the quotes


# %% q2a
def gamma_poisson_posterior(y: np.ndarray, a: float, b: float) -> tuple[float, float, float]:
    """Return (a_post, b_post, mean): shape a + sum(y), rate b + n, and that Gamma's mean."""
    raise NotImplementedError  # replace this line with your code


# %% q2b
def goals_model(y: np.ndarray, a: float, b: float) -> Model:
    """Return the model over `lam`: y_i ~ Poisson(lam), lam ~ Gamma(shape a, rate b)."""
    raise NotImplementedError  # replace this line with your code


def sample_goals(y: np.ndarray, a: float, b: float, rng: np.random.Generator) -> Draws:
    """Return at least 4,000 posterior draws of `lam`, worth at least 1,000 independent ones."""
    raise NotImplementedError  # replace this line with your code


# %% q2c
def plot_goals(lam_draws: np.ndarray, a_post: float, b_post: float) -> Figure:
    """Plot a density histogram of the draws under the Gamma(a_post, rate b_post) density."""
    raise NotImplementedError  # replace this line with your code


q2c_written = r"""
"""  # your answer goes between the quotes


# %% q2d
def predict_goals(lam_draws: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return the goals of the next game: one Poisson(lam) count for each draw of lam."""
    raise NotImplementedError  # replace this line with your code


# %% q3a
def iq_model(y: np.ndarray, mu0: float, kappa0: float, a: float, b: float) -> Model:
    """Return the model over `mu` and `sigma`.

    y_i ~ Normal(mu, sigma), mu ~ Normal(mu0, sigma / sqrt(kappa0)), sigma ~ Gamma(a, rate b).
    """

    raise NotImplementedError  # replace this line with your code


def sample_iq(
    y: np.ndarray, mu0: float, kappa0: float, a: float, b: float, rng: np.random.Generator
) -> Draws:
    """Return posterior draws of `mu` and `sigma` under the normal model."""
    raise NotImplementedError  # replace this line with your code


def plot_mean_precision(mu_draws: np.ndarray, sigma_draws: np.ndarray) -> Figure:
    """Scatter every draw, with mu on x and the precision 1 / sigma² on y."""
    raise NotImplementedError  # replace this line with your code


q3a_written = r"""
"""  # your answer goes between the quotes


# %% q3b
def prob_greater(values: np.ndarray, threshold: float) -> float:
    """Return the share of the values that lie strictly above the threshold."""
    raise NotImplementedError  # replace this line with your code


# %% q3c
def iq_laplace_model(y: np.ndarray, mu0: float, kappa0: float, a: float, b: float) -> Model:
    """Return iq_model with y_i ~ Laplace(mu, sigma): density exp(-|y - mu| / sigma) / (2 sigma)."""

    raise NotImplementedError  # replace this line with your code


def sample_iq_laplace(
    y: np.ndarray, mu0: float, kappa0: float, a: float, b: float, rng: np.random.Generator
) -> Draws:
    """Return posterior draws of `mu` and `sigma` under the Laplace model."""
    raise NotImplementedError  # replace this line with your code


q3c_written = r"""
"""  # your answer goes between the quotes

# %% report
if __name__ == "__main__":
    rng = np.random.default_rng(1)

    print("Problem 1")
    kappa0s = np.arange(1, 26)
    lengths = interval_lengths(kappa0s, 10)
    at_zero, at_one = (coverage(mu, kappa0s, 10, 1000, rng) for mu in (0, 1))
    print("  kappa0  length  coverage at mu = 0, 1")
    for i in (0, 4, 9, 24):
        print(f"  {kappa0s[i]:6}  {lengths[i]:.4f}  {at_zero[i]:.3f}  {at_one[i]:.3f}")
    plot_interval_lengths(kappa0s, 10)
    plot_coverage(kappa0s, at_zero, at_one)

    print("Problem 2")
    goals = np.array([4, 7, 3, 2, 3])
    a_post, b_post, mean = gamma_poisson_posterior(goals, 1, 0.25)
    print(f"  exact: Gamma({a_post}, {b_post}), mean {mean:.4f}")
    draws = sample_goals(goals, 1, 0.25, rng)
    print_diagnostics(draws)
    predicted = predict_goals(draws["lam"].ravel(), rng)
    print(f"  next game: mean {np.mean(predicted):.2f}, variance {np.var(predicted):.2f}")
    plot_goals(draws["lam"].ravel(), a_post, b_post)

    print("Problem 3, normal")
    scores = np.array([70, 85, 111, 111, 115, 120, 123])
    draws = sample_iq(scores, 100, 1, 15, 1, rng)
    print_diagnostics(draws)
    print(f"  P(mu > 100) = {prob_greater(draws['mu'].ravel(), 100):.2f}")
    plot_mean_precision(draws["mu"].ravel(), draws["sigma"].ravel())

    print("Problem 3, Laplace")
    draws = sample_iq_laplace(scores, 100, 1, 15, 1, rng)
    print_diagnostics(draws)
    print(f"  P(mu > 100) = {prob_greater(draws['mu'].ravel(), 100):.2f}")
    plt.show()
