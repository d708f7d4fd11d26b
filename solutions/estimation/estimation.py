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
    # BEGIN SOLUTION
    # The likelihood rises up to k / n and falls after it.
    return np.clip(k / n, low, high)
    # END SOLUTION


# BEGIN SOLUTION
q1_written = """
By Bayes' rule p(theta | y) = p(y | theta) p(theta) / p(y). Outside [a, b] the prior, and so the
posterior, is 0, and the maximum cannot lie there. Inside, p(theta) = 1 / (b - a), so the posterior
is the likelihood times 1 / ((b - a) p(y)), which is positive and free of theta. A positive factor
does not move a maximum. Hence the MAP is the theta in [a, b] with the largest likelihood.
"""
# END SOLUTION


# %% q2a
def prepare_avocado(raw: pd.DataFrame) -> pd.DataFrame:
    """Return every row, with the columns `average_price` and `total_volume_sold`.

    In `raw` they are called `AveragePrice` and `Total Volume`. Other columns may stay.
    """
    # BEGIN SOLUTION
    names = {"AveragePrice": "average_price", "Total Volume": "total_volume_sold"}
    return raw.rename(columns=names)
    # END SOLUTION


# %% q2b
def plot_prices(avocado: pd.DataFrame) -> Figure:
    """Scatter price (y) against the natural log of volume (x), with the least-squares line."""
    # BEGIN SOLUTION
    x, y = np.log(avocado["total_volume_sold"]), avocado["average_price"]
    line = stats.linregress(x, y)
    ends = np.array([x.min(), x.max()])
    figure, axes = plt.subplots(layout="constrained")
    axes.scatter(x, y, s=4, color="grey", alpha=0.2)
    axes.plot(ends, line.intercept + line.slope * ends, linewidth=3, label="least squares")
    axes.set(xlabel="Log of the number of avocados sold", ylabel="Average price (dollars)")
    axes.legend()
    return figure
    # END SOLUTION


# %% q2c
def neg_log_likelihood(params: Sequence[float], x: np.ndarray, y: np.ndarray) -> float:
    """Return n log(2 pi sigma²) / 2 + sum((y - intercept - slope x)²) / (2 sigma²).

    `params` is (intercept, slope, sigma). The result is `inf` for sigma <= 0.
    """
    # BEGIN SOLUTION
    intercept, slope, sigma = params
    if sigma <= 0:
        return np.inf
    residuals = y - intercept - slope * x
    return len(y) * np.log(2 * np.pi * sigma**2) / 2 + residuals @ residuals / (2 * sigma**2)
    # END SOLUTION


def fit_mle(x: np.ndarray, y: np.ndarray) -> tuple[float, float, float]:
    """Return the (intercept, slope, sigma) that minimise neg_log_likelihood, to within 1e-3."""
    # BEGIN SOLUTION
    return _minimize(lambda params: neg_log_likelihood(params, x, y), [np.mean(y), 0, np.std(y)])
    # END SOLUTION


# BEGIN SOLUTION
def _minimize(loss: Callable[[np.ndarray], float], start: Sequence[float]) -> tuple[float, ...]:
    """Run Nelder-Mead, and restart it: its simplex can collapse short of the minimum."""
    for _ in range(3):
        start = optimize.minimize(loss, start, method="Nelder-Mead", tol=1e-7).x
    return tuple(start)


# END SOLUTION


# %% q2d
def plot_mle_line(avocado: pd.DataFrame, intercept: float, slope: float) -> Figure:
    """Draw the plot of q2b, and add the line intercept + slope x in another colour."""
    # BEGIN SOLUTION
    figure = plot_prices(avocado)
    axes = plt.gca()
    ends = np.log(avocado["total_volume_sold"].agg(["min", "max"]))
    axes.plot(ends, intercept + slope * ends, "--", color="orange", label="maximum likelihood")
    axes.legend()
    return figure
    # END SOLUTION


# %% q2e
def price_model(x: np.ndarray, y: np.ndarray) -> Model:
    """Return the model over `intercept`, `slope` and `sigma`.

    y_i ~ Normal(intercept + slope x_i, sigma), sigma ~ half-Normal(5), and intercept and slope
    each ~ Student-t(1 degree of freedom, centre 0, scale 10).
    """

    # BEGIN SOLUTION
    def log_posterior(intercept: float, slope: float, sigma: float) -> float:
        log_prior_line = -np.log1p((intercept / 10) ** 2) - np.log1p((slope / 10) ** 2)
        log_prior_sigma = -((sigma / 5) ** 2) / 2
        log_likelihood = -neg_log_likelihood((intercept, slope, sigma), x, y)
        return log_prior_line + log_prior_sigma + log_likelihood

    return log_posterior
    # END SOLUTION


# %% q2f
def sample_price(x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> Draws:
    """Return posterior draws of `intercept`, `slope` and `sigma` under price_model."""
    # BEGIN SOLUTION
    start = dict(zip(PARAMETERS, fit_mle(x, y), strict=True))
    return run_sampler(price_model(x, y), start, rng)
    # END SOLUTION


# %% q2g
def tidy_draws(draws: Draws) -> pd.DataFrame:
    """Return one row a value, with columns `chain`, `draw` (both from 0), `parameter`, `value`."""
    # BEGIN SOLUTION
    rows = [
        (chain, draw, name, value)
        for name, chains in draws.items()
        for (chain, draw), value in np.ndenumerate(chains)
    ]
    return pd.DataFrame(rows, columns=["chain", "draw", "parameter", "value"])
    # END SOLUTION


def hdi(values: np.ndarray, mass: float = 0.95) -> tuple[float, float]:
    """Return the shortest interval (low, high) that holds ceil(mass S) of the S values."""
    # BEGIN SOLUTION
    ordered = np.sort(values)
    count = int(np.ceil(mass * len(ordered)))
    lows, highs = ordered[: len(ordered) - count + 1], ordered[count - 1 :]
    shortest = np.argmin(highs - lows)
    return lows[shortest], highs[shortest]
    # END SOLUTION


def summarize(draws: Draws) -> pd.DataFrame:
    """Return a table indexed by parameter: `mean`, `hdi_low`, `hdi_high` (95%, chains pooled)."""
    # BEGIN SOLUTION
    rows = {name: (chains.mean(), *hdi(chains.ravel())) for name, chains in draws.items()}
    return pd.DataFrame.from_dict(rows, orient="index", columns=["mean", "hdi_low", "hdi_high"])
    # END SOLUTION


# The slope is credibly "negative", "positive" or "unclear".
# BEGIN SOLUTION
q2g_choice = "negative"
q2g_written = """
The slope's posterior mean is -0.102, and its 95% HDI, about [-0.104, -0.100], lies far from zero.
Given the model, twice the volume goes with a price lower by 0.102 log(2), or about 7 cents. This is
an association, not an effect: low prices may raise sales, and organic avocados are both dearer
and sold in smaller numbers.
"""
# END SOLUTION


# %% q2h
def flat_price_model(x: np.ndarray, y: np.ndarray) -> Model:
    """Return price_model with flat priors: on all intercepts and slopes, and on sigma > 0."""

    # BEGIN SOLUTION
    def log_posterior(intercept: float, slope: float, sigma: float) -> float:
        return -neg_log_likelihood((intercept, slope, sigma), x, y)

    return log_posterior
    # END SOLUTION


def flat_prior_mode(x: np.ndarray, y: np.ndarray) -> tuple[float, float, float]:
    """Return the (intercept, slope, sigma) at which flat_price_model peaks, to within 1e-3."""
    # BEGIN SOLUTION
    log_posterior = flat_price_model(x, y)
    return _minimize(lambda params: -log_posterior(*params), [np.mean(y), 0, np.std(y)])
    # END SOLUTION


# BEGIN SOLUTION
q2h_written = """
They are the maximum likelihood estimates of q2c, 2.565, -0.102 and 0.327, and the first two are
the least-squares line of q2b. With flat priors the posterior is proportional to the likelihood, so
as in q1 its mode is the MLE; and for any sigma the normal likelihood is largest where the sum of
squared residuals is least.
"""
# END SOLUTION


# %% q3a
def kof_counts(kof: pd.DataFrame) -> tuple[int, int, int, int]:
    """Return (k0, n0, k1, n1): the "true" answers and all answers in Conditions 0 and 1."""
    # BEGIN SOLUTION
    implied = kof.loc[kof["condition"] == "Condition 0", "response"]
    asserted = kof.loc[kof["condition"] == "Condition 1", "response"]
    return int(implied.sum()), len(implied), int(asserted.sum()), len(asserted)
    # END SOLUTION


# %% q3b
def kof_model(k0: int, n0: int, k1: int, n1: int) -> Model:
    """Return the model over `theta0`, `theta1`: k ~ Binomial(n, theta), theta ~ Beta(1, 1)."""

    # BEGIN SOLUTION
    def log_likelihood(theta: float, k: int, n: int) -> float:
        return k * np.log(theta) + (n - k) * np.log1p(-theta)

    def log_posterior(theta0: float, theta1: float) -> float:
        if not (0 < theta0 < 1 and 0 < theta1 < 1):
            return -np.inf
        return log_likelihood(theta0, k0, n0) + log_likelihood(theta1, k1, n1)

    return log_posterior
    # END SOLUTION


# %% q3c
def sample_kof(k0: int, n0: int, k1: int, n1: int, rng: np.random.Generator) -> Draws:
    """Return posterior draws of `theta0`, `theta1` and, draw by draw, `delta` = theta0 - theta1."""
    # BEGIN SOLUTION
    start = {"theta0": (k0 + 1) / (n0 + 2), "theta1": (k1 + 1) / (n1 + 2)}
    draws = run_sampler(kof_model(k0, n0, k1, n1), start, rng)
    return {**draws, "delta": draws["theta0"] - draws["theta1"]}
    # END SOLUTION


# The 95% interval for delta "includes zero" or "excludes zero".
# BEGIN SOLUTION
q3c_choice = "includes zero"
q3c_written = """
The posterior mean of delta is about 0.05, and its 95% HDI, about [-0.03, 0.14], includes zero. The
data lean towards more "true" answers when the king is only presupposed, but do not establish a
difference. Nor do they show that there is none: with only ten "true" answers in all, a gap of ten
percentage points is still credible.
"""
# END SOLUTION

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
