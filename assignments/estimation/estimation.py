"""Maximum likelihood, MAP, regression and two proportions. README.md is the handout."""

# %%
from collections.abc import Callable, Sequence
from pathlib import Path

import emcee
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from arviz_stats.base import array_stats
from emcee.moves import DEMove
from matplotlib.figure import Figure
from scipy import optimize, stats

Model = Callable[..., float]  # parameters by keyword -> log posterior density, up to a constant
Draws = dict[str, np.ndarray]  # parameter name -> array shaped (chains, draws)
PARAMETERS = ("intercept", "slope", "sigma")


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
    sampler.run_mcmc(walkers, 950)
    return dict(zip(names, sampler.get_chain(discard=200, thin=3).T, strict=True))


def print_diagnostics(draws: Draws) -> None:
    """Print each parameter's mean, standard deviation, effective sample size and R-hat."""
    for name, chains in draws.items():
        ess, rhat = array_stats.ess(chains), array_stats.rhat(chains)
        print(
            f"  {name}: {chains.mean():.4f} ± {chains.std():.4f}, ESS {ess:.0f}, R-hat {rhat:.2f}"
        )


# %% q1
def map_uniform(k: int, n: int, low: float, high: float) -> float:
    """Return the MAP of theta for k ~ Binomial(n, theta) and theta ~ Uniform(low, high)."""
    raise NotImplementedError  # replace this line with your code


q1_written = r"""
"""  # your answer goes between the quotes


# %% q2a
def prepare_avocado(raw: pd.DataFrame) -> pd.DataFrame:
    """Return every row, with the columns `average_price` and `total_volume_sold`.

    In `raw` they are called `AveragePrice` and `Total Volume`. Other columns may stay.
    """
    raise NotImplementedError  # replace this line with your code


# %% q2b
def plot_prices(avocado: pd.DataFrame) -> Figure:
    """Scatter price (y) against the natural log of volume (x), with the least-squares line."""
    raise NotImplementedError  # replace this line with your code


# %% q2c
def neg_log_likelihood(params: Sequence[float], x: np.ndarray, y: np.ndarray) -> float:
    """Return n log(2 pi sigma²) / 2 + sum((y - intercept - slope x)²) / (2 sigma²).

    `params` is (intercept, slope, sigma). The result is `inf` for sigma <= 0.
    """
    raise NotImplementedError  # replace this line with your code


def fit_mle(x: np.ndarray, y: np.ndarray) -> tuple[float, float, float]:
    """Return the (intercept, slope, sigma) that minimise neg_log_likelihood, to within 1e-3."""
    raise NotImplementedError  # replace this line with your code


# %% q2d
def plot_mle_line(avocado: pd.DataFrame, intercept: float, slope: float) -> Figure:
    """Draw the plot of q2b, and add the line intercept + slope x in another colour."""
    raise NotImplementedError  # replace this line with your code


# %% q2e
def price_model(x: np.ndarray, y: np.ndarray) -> Model:
    """Return the model over `intercept`, `slope` and `sigma`.

    y_i ~ Normal(intercept + slope x_i, sigma), sigma ~ half-Normal(5), and intercept and slope
    each ~ Student-t(1 degree of freedom, centre 0, scale 10).
    """

    raise NotImplementedError  # replace this line with your code


# %% q2f
def sample_price(x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> Draws:
    """Return posterior draws of `intercept`, `slope` and `sigma` under price_model."""
    raise NotImplementedError  # replace this line with your code


# %% q2g
def tidy_draws(draws: Draws) -> pd.DataFrame:
    """Return one row a value, with columns `chain`, `draw` (both from 0), `parameter`, `value`."""
    raise NotImplementedError  # replace this line with your code


def hdi(values: np.ndarray, mass: float = 0.95) -> tuple[float, float]:
    """Return the shortest interval (low, high) that holds ceil(mass S) of the S values."""
    raise NotImplementedError  # replace this line with your code


def summarize(draws: Draws) -> pd.DataFrame:
    """Return a table indexed by parameter: `mean`, `hdi_low`, `hdi_high` (95%, chains pooled)."""
    raise NotImplementedError  # replace this line with your code


# The slope is credibly "negative", "positive" or "unclear".
q2g_choice = ...  # replace the dots with your choice

q2g_written = r"""
"""  # your answer goes between the quotes


# %% q2h
def flat_price_model(x: np.ndarray, y: np.ndarray) -> Model:
    """Return price_model with flat priors: on all intercepts and slopes, and on sigma > 0."""

    raise NotImplementedError  # replace this line with your code


def flat_prior_mode(x: np.ndarray, y: np.ndarray) -> tuple[float, float, float]:
    """Return the (intercept, slope, sigma) at which flat_price_model peaks, to within 1e-3."""
    raise NotImplementedError  # replace this line with your code


q2h_written = r"""
"""  # your answer goes between the quotes


# %% q3a
def kof_counts(kof: pd.DataFrame) -> tuple[int, int, int, int]:
    """Return (k0, n0, k1, n1): the "true" answers and all answers in Conditions 0 and 1."""
    raise NotImplementedError  # replace this line with your code


# %% q3b
def kof_model(k0: int, n0: int, k1: int, n1: int) -> Model:
    """Return the model over `theta0`, `theta1`: k ~ Binomial(n, theta), theta ~ Beta(1, 1)."""

    raise NotImplementedError  # replace this line with your code


# %% q3c
def sample_kof(k0: int, n0: int, k1: int, n1: int, rng: np.random.Generator) -> Draws:
    """Return posterior draws of `theta0`, `theta1` and, draw by draw, `delta` = theta0 - theta1."""
    raise NotImplementedError  # replace this line with your code


# The 95% interval for delta "includes zero" or "excludes zero".
q3c_choice = ...  # replace the dots with your choice

q3c_written = r"""
"""  # your answer goes between the quotes

# %% report
if __name__ == "__main__":
    rng = np.random.default_rng(1)

    def read_data(name: str) -> pd.DataFrame:
        real = Path("data/real", name)  # where `fairmark data` puts the real file
        return pd.read_csv(real if real.exists() else Path("data", name))

    avocado = prepare_avocado(read_data("avocado.csv"))
    x = np.log(avocado["total_volume_sold"].to_numpy())
    y = avocado["average_price"].to_numpy()
    mle = fit_mle(x, y)
    print(f"Avocado prices: {len(avocado):,} rows")
    print(pd.DataFrame({"MLE": mle, "flat-prior mode": flat_prior_mode(x, y)}, index=PARAMETERS))
    plot_prices(avocado)
    plot_mle_line(avocado, mle[0], mle[1])

    print("\nPosterior of the regression")
    draws = sample_price(x, y, rng)
    print_diagnostics(draws)
    print(tidy_draws(draws).head(), summarize(draws), sep="\n")

    counts = kof_counts(read_data("king_of_france.csv"))
    print(f"\nThe King of France: (k0, n0, k1, n1) = {counts}")
    draws = sample_kof(*counts, rng)
    print_diagnostics(draws)
    print(summarize(draws))
    plt.show()
