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
    # BEGIN SOLUTION
    precision = kappa0 + len(y)
    return np.sum(y) / precision, 1 / np.sqrt(precision)
    # END SOLUTION


def credible_interval(y: np.ndarray, kappa0: float) -> tuple[float, float]:
    """Return the equal-tailed 95% interval (low, high) for mu: mean ± 1.96 sd."""
    # BEGIN SOLUTION
    mean, sd = posterior_params(y, kappa0)
    return mean - 1.96 * sd, mean + 1.96 * sd
    # END SOLUTION


# BEGIN SOLUTION
q1a_written = """
The posterior is proportional to likelihood times prior:

    exp(-sum((y_i - mu)^2) / 2) * exp(-kappa0 mu^2 / 2).

Expand, and drop the factors without mu, to get exp(-((kappa0 + n) mu^2 - 2 n ybar mu) / 2).
Completing the square turns this into a constant times exp(-(kappa0 + n) (mu - m)^2 / 2), where
m = n ybar / (kappa0 + n). That is the kernel of a normal density with mean m and variance
1 / (kappa0 + n): precisions add, and the mean is the precision-weighted average of 0 and ybar.
"""
# END SOLUTION


# %% q1b
def interval_lengths(kappa0s: np.ndarray, n: int) -> np.ndarray:
    """Return the length high - low of the 95% interval from n observations, for each kappa0."""
    # BEGIN SOLUTION
    return 2 * 1.96 / np.sqrt(kappa0s + n)
    # END SOLUTION


def plot_interval_lengths(kappa0s: np.ndarray, n: int) -> Figure:
    """Plot the interval's length (y) against kappa0 (x), with both axes labelled."""
    # BEGIN SOLUTION
    figure, axes = plt.subplots(layout="constrained")
    axes.plot(kappa0s, interval_lengths(kappa0s, n), marker="o")
    axes.set(xlabel=r"Prior precision $\kappa_0$", ylabel=f"Length of the 95% interval (n = {n})")
    return figure
    # END SOLUTION


# BEGIN SOLUTION
q1b_written = """
The length is 3.92 / sqrt(kappa0 + n), whatever the data. The prior carries as much information
as kappa0 extra observations at 0, so a larger kappa0 raises the posterior precision just as a
larger sample would. The interval shrinks because we claim to know more, not because we saw more.
"""
# END SOLUTION


# %% q1c
def coverage(
    mu: float, kappa0s: np.ndarray, n: int, n_sims: int, rng: np.random.Generator
) -> np.ndarray:
    """Return, for each kappa0, the share of simulated data sets whose 95% interval holds mu.

    Simulate n_sims data sets, each of n observations from Normal(mu, 1).
    """
    # BEGIN SOLUTION
    data_sets = rng.normal(mu, 1, size=(n_sims, n))
    shares = []
    for kappa0 in kappa0s:
        low, high = np.transpose([credible_interval(y, kappa0) for y in data_sets])
        shares.append(np.mean((low <= mu) & (mu <= high)))
    return np.array(shares)
    # END SOLUTION


# %% q1d
def plot_coverage(
    kappa0s: np.ndarray, coverage_mu0: np.ndarray, coverage_mu1: np.ndarray
) -> Figure:
    """Plot both curves of coverage (y, as given) against kappa0 (x), with both axes labelled."""
    # BEGIN SOLUTION
    figure, axes = plt.subplots(layout="constrained")
    axes.plot(kappa0s, coverage_mu0, marker="o", label=r"true $\mu = 0$")
    axes.plot(kappa0s, coverage_mu1, marker="s", label=r"true $\mu = 1$")
    axes.axhline(0.95, color="grey", linestyle="--", label="nominal 95%")
    axes.set(xlabel=r"Prior precision $\kappa_0$", ylabel="Share of intervals that hold the truth")
    axes.legend()
    return figure
    # END SOLUTION


# %% q1e
# For large kappa0: {"mu=0": ..., "mu=1": ...}, each "over", "under" or "nominal".
# BEGIN SOLUTION
q1e_choice = {"mu=0": "over", "mu=1": "under"}
q1e_written = """
Both curves are nearest 95% at kappa0 = 1 (0.960 and 0.950): a weak prior gives almost the usual
confidence interval. A larger kappa0 pulls the interval's centre towards 0. If mu = 0 that is a pull
towards the truth, and the centre's scatter falls faster than the length, so coverage rises to 1.
If mu = 1 it is a bias of kappa0 / (kappa0 + n), which grows while the interval shrinks, so coverage
falls to 0. A credible interval covers 95% on average over the prior, not at each fixed mu.
"""
# END SOLUTION


# %% q2a
def gamma_poisson_posterior(y: np.ndarray, a: float, b: float) -> tuple[float, float, float]:
    """Return (a_post, b_post, mean): shape a + sum(y), rate b + n, and that Gamma's mean."""
    # BEGIN SOLUTION
    a_post, b_post = a + np.sum(y), b + len(y)
    return a_post, b_post, a_post / b_post
    # END SOLUTION


# %% q2b
def goals_model(y: np.ndarray, a: float, b: float) -> Model:
    """Return the model over `lam`: y_i ~ Poisson(lam), lam ~ Gamma(shape a, rate b)."""
    # BEGIN SOLUTION
    total, games = np.sum(y), len(y)

    def log_posterior(lam: float) -> float:
        if lam <= 0:
            return -np.inf
        log_prior = (a - 1) * np.log(lam) - b * lam
        log_likelihood = total * np.log(lam) - games * lam
        return log_prior + log_likelihood

    return log_posterior
    # END SOLUTION


def sample_goals(y: np.ndarray, a: float, b: float, rng: np.random.Generator) -> Draws:
    """Return at least 4,000 posterior draws of `lam`, worth at least 1,000 independent ones."""
    # BEGIN SOLUTION
    return run_sampler(goals_model(y, a, b), {"lam": np.mean(y) + 0.5}, rng)
    # END SOLUTION


# %% q2c
def plot_goals(lam_draws: np.ndarray, a_post: float, b_post: float) -> Figure:
    """Plot a density histogram of the draws under the Gamma(a_post, rate b_post) density."""
    # BEGIN SOLUTION
    grid = np.linspace(lam_draws.min(), lam_draws.max(), 300)
    figure, axes = plt.subplots(layout="constrained")
    axes.hist(lam_draws, bins=40, density=True, alpha=0.5, label="draws")
    axes.plot(grid, stats.gamma.pdf(grid, a_post, scale=1 / b_post), label="exact posterior")
    axes.set(xlabel=r"Goals per game $\lambda$", ylabel="Density")
    axes.legend()
    return figure
    # END SOLUTION


# BEGIN SOLUTION
q2c_written = """
The histogram follows the Gamma(20, 5.25) density: the same peak near 3.6, the same spread and the
same slight skew to the right. The draws' mean is within about 0.02 of the exact 3.81. What differs
is Monte Carlo error, which shrinks with the square root of the effective sample size.
"""
# END SOLUTION


# %% q2d
def predict_goals(lam_draws: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return the goals of the next game: one Poisson(lam) count for each draw of lam."""
    # BEGIN SOLUTION
    return rng.poisson(lam_draws)
    # END SOLUTION


# %% q3a
def iq_model(y: np.ndarray, mu0: float, kappa0: float, a: float, b: float) -> Model:
    """Return the model over `mu` and `sigma`.

    y_i ~ Normal(mu, sigma), mu ~ Normal(mu0, sigma / sqrt(kappa0)), sigma ~ Gamma(a, rate b).
    """

    # BEGIN SOLUTION
    def log_posterior(mu: float, sigma: float) -> float:
        if sigma <= 0:
            return -np.inf
        log_prior_sigma = (a - 1) * np.log(sigma) - b * sigma
        log_prior_mu = -np.log(sigma) - kappa0 * (mu - mu0) ** 2 / (2 * sigma**2)
        log_likelihood = -len(y) * np.log(sigma) - ((y - mu) ** 2).sum() / (2 * sigma**2)
        return log_prior_sigma + log_prior_mu + log_likelihood

    return log_posterior
    # END SOLUTION


def sample_iq(
    y: np.ndarray, mu0: float, kappa0: float, a: float, b: float, rng: np.random.Generator
) -> Draws:
    """Return posterior draws of `mu` and `sigma` under the normal model."""
    # BEGIN SOLUTION
    return run_sampler(iq_model(y, mu0, kappa0, a, b), {"mu": np.mean(y), "sigma": a / b}, rng)
    # END SOLUTION


def plot_mean_precision(mu_draws: np.ndarray, sigma_draws: np.ndarray) -> Figure:
    """Scatter every draw, with mu on x and the precision 1 / sigma² on y."""
    # BEGIN SOLUTION
    figure, axes = plt.subplots(layout="constrained")
    axes.scatter(mu_draws, 1 / sigma_draws**2, s=6, alpha=0.3)
    axes.set(xlabel=r"Mean $\mu$", ylabel=r"Precision $1/\sigma^2$")
    return figure
    # END SOLUTION


# BEGIN SOLUTION
q3a_written = """
The cloud is an upturned funnel: wide at low precision and narrow at high precision. Given sigma,
mu is normal with sd sigma / sqrt(kappa0 + n), so the noisier the scores are, the less they say
about their mean. The centre of mu does not move with sigma, so the two are uncorrelated, but they
are not independent.
"""
# END SOLUTION


# %% q3b
def prob_greater(values: np.ndarray, threshold: float) -> float:
    """Return the share of the values that lie strictly above the threshold."""
    # BEGIN SOLUTION
    return np.mean(values > threshold)
    # END SOLUTION


# %% q3c
def iq_laplace_model(y: np.ndarray, mu0: float, kappa0: float, a: float, b: float) -> Model:
    """Return iq_model with y_i ~ Laplace(mu, sigma): density exp(-|y - mu| / sigma) / (2 sigma)."""

    # BEGIN SOLUTION
    def log_posterior(mu: float, sigma: float) -> float:
        if sigma <= 0:
            return -np.inf
        log_prior_sigma = (a - 1) * np.log(sigma) - b * sigma
        log_prior_mu = -np.log(sigma) - kappa0 * (mu - mu0) ** 2 / (2 * sigma**2)
        log_likelihood = -len(y) * np.log(sigma) - np.abs(y - mu).sum() / sigma
        return log_prior_sigma + log_prior_mu + log_likelihood

    return log_posterior
    # END SOLUTION


def sample_iq_laplace(
    y: np.ndarray, mu0: float, kappa0: float, a: float, b: float, rng: np.random.Generator
) -> Draws:
    """Return posterior draws of `mu` and `sigma` under the Laplace model."""
    # BEGIN SOLUTION
    start = {"mu": np.median(y), "sigma": a / b}
    return run_sampler(iq_laplace_model(y, mu0, kappa0, a, b), start, rng)
    # END SOLUTION


# BEGIN SOLUTION
q3c_written = """
P(mu > 100) rises from about 0.77 to about 0.94. The normal likelihood penalises squared distances,
so it centres mu on the mean, 105, which the scores 70 and 85 drag down. The Laplace likelihood
penalises absolute distances: its heavier tails make those two less surprising, and it centres mu
near the median, 111. The posterior sd stays near 6, so more of the mass lies above 100.
"""
# END SOLUTION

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
