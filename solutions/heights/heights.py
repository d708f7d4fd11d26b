"""Heights: a normal model and a regression for !Kung adults.

Model 1: height ~ Normal(location, scale).
Model 2: height ~ Normal(location + weight_coeff * standardised weight, scale).
Priors:  location ~ Normal(183, 120), weight_coeff ~ Normal(7, 10), scale ~ half-Normal(20).

`heights` (cm) and `weights` (kg) are flat arrays. The handout, README.md, has the details.
"""

# %%
from collections.abc import Callable
from pathlib import Path

import emcee
import numpy as np
import pandas as pd
from arviz_stats.base import array_stats

Model = Callable[..., float]  # a pair (stan_source, data_dict) or a pymc.Model also serves
Draws = dict[str, np.ndarray]  # for each parameter, an array shaped (chains, draws)


def run_sampler(
    model: Model, start: dict[str, float], rng: np.random.Generator, vectorize: bool = False
) -> Draws:
    """Sample a Python model with emcee: 48 chains of 500 draws, after 200 steps of warm-up.

    `start` gives each parameter a rough estimate. If the model also takes arrays of parameters,
    `vectorize=True` is faster. This function is complete: call it, or use any other sampler.
    """
    names = list(start)
    walkers = rng.normal(list(start.values()), 0.1, size=(48, len(names)))
    sampler = emcee.EnsembleSampler(
        *walkers.shape,
        lambda points: model(**dict(zip(names, points.T, strict=True))),
        moves=emcee.moves.DEMove(),
        vectorize=vectorize,
    )
    sampler.random_state = np.random.RandomState(rng.integers(2**32)).get_state()
    sampler.run_mcmc(walkers, 200 + 500)
    return dict(zip(names, sampler.get_chain(discard=200).T, strict=True))


# %% q1
def adults(howell: pd.DataFrame) -> pd.DataFrame:
    """The rows of the census whose `age` is 18 or more, with all their columns."""
    # BEGIN SOLUTION
    return howell[howell["age"] >= 18]
    # END SOLUTION


def describe_heights(heights: np.ndarray) -> tuple[float, float]:
    """The mean and the standard deviation, which divides by n - 1."""
    # BEGIN SOLUTION
    return float(np.mean(heights)), float(np.std(heights, ddof=1))
    # END SOLUTION


def simulate_heights(heights: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """`size` independent draws from the normal distribution with that mean and sd."""
    # BEGIN SOLUTION
    mean, sd = describe_heights(heights)
    return rng.normal(mean, sd, size)
    # END SOLUTION


# %% q2
# BEGIN SOLUTION
# These drop constants, and take a parameter either as a number or as an array with one per chain.
def _log_prior(location: float, scale: float) -> float:
    log_density = -(((location - 183) / 120) ** 2) / 2 - (scale / 20) ** 2 / 2
    return np.where(scale > 0, log_density, -np.inf)


def _log_likelihood(residuals: np.ndarray, scale: float) -> float:
    """Of independent Normal(0, scale) residuals, with a row for each person."""
    variance = np.maximum(scale**2, np.finfo(float).eps)  # the prior rules out a scale of 0
    return -len(residuals) * np.log(variance) / 2 - np.sum(residuals**2, axis=0) / (2 * variance)


# END SOLUTION
def height_model(heights: np.ndarray) -> Model:
    """Model 1: a function of the keywords `location` and `scale` that gives the log posterior.

    Up to a constant, it is the sum of log Normal(height_i | location, scale),
    log Normal(location | 183, 120) and log Normal(scale | 0, 20); and -inf if scale <= 0.
    """

    # BEGIN SOLUTION
    def log_posterior(location: float, scale: float) -> float:
        residuals = np.subtract.outer(heights, location)
        return _log_prior(location, scale) + _log_likelihood(residuals, scale)

    return log_posterior
    # END SOLUTION


def sample_heights(heights: np.ndarray, rng: np.random.Generator) -> Draws:
    """Posterior draws of `location` and `scale`: at least 4,000, worth 1,000 independent ones."""
    # BEGIN SOLUTION
    start = {"location": np.mean(heights), "scale": np.std(heights)}
    return run_sampler(height_model(heights), start, rng, vectorize=True)
    # END SOLUTION


# %% q3
def fit_summary(draws: Draws) -> pd.DataFrame:
    """A row for each parameter, indexed by its name.

    The columns are mean, se_mean, sd, q2.5, q50, q97.5, n_eff and rhat (the split R-hat), where
    se_mean = sd / sqrt(n_eff). `array_stats.ess` and `array_stats.rhat` take (chains, draws).
    """
    # BEGIN SOLUTION
    rows = {}
    for name, chains in draws.items():
        sd, n_eff = np.std(chains, ddof=1), float(array_stats.ess(chains))
        low, median, high = np.quantile(chains, [0.025, 0.5, 0.975])
        rows[name] = {
            "mean": np.mean(chains),
            "se_mean": sd / np.sqrt(n_eff),
            "sd": sd,
            "q2.5": low,
            "q50": median,
            "q97.5": high,
            "n_eff": n_eff,
            "rhat": float(array_stats.rhat(chains)),
        }
    return pd.DataFrame.from_dict(rows, orient="index")
    # END SOLUTION


# %% q4
def constant_error(heights: np.ndarray, draws: Draws) -> float:
    """The sum of |height_i - m|, where m is the mean of all the `location` draws."""
    # BEGIN SOLUTION
    return float(np.sum(np.abs(heights - draws["location"].mean())))
    # END SOLUTION


# %% q5
def standardize(values: np.ndarray) -> np.ndarray:
    """(values - mean) / sd, where the sd divides by n - 1."""
    # BEGIN SOLUTION
    return (values - np.mean(values)) / np.std(values, ddof=1)
    # END SOLUTION


def weight_model(heights: np.ndarray, weights: np.ndarray) -> Model:
    """Model 2: the log posterior over `location`, `weight_coeff` and `scale`.

    As model 1, with mean location + weight_coeff * z_i for the standardised weights z, and with
    the further term log Normal(weight_coeff | 7, 10). `weights` arrive in kg.
    """
    # BEGIN SOLUTION
    z = standardize(weights)

    def log_posterior(location: float, weight_coeff: float, scale: float) -> float:
        residuals = np.subtract.outer(heights, location) - np.multiply.outer(z, weight_coeff)
        log_prior = _log_prior(location, scale) - ((weight_coeff - 7) / 10) ** 2 / 2
        return log_prior + _log_likelihood(residuals, scale)

    return log_posterior
    # END SOLUTION


def sample_weight_model(
    heights: np.ndarray, weights: np.ndarray, rng: np.random.Generator
) -> Draws:
    """Posterior draws of `location`, `weight_coeff` and `scale`, as many as in q2."""
    # BEGIN SOLUTION
    start = {"location": np.mean(heights), "weight_coeff": 0.0, "scale": np.std(heights)}
    return run_sampler(weight_model(heights, weights), start, rng, vectorize=True)
    # END SOLUTION


# %% q6
def regression_error(heights: np.ndarray, weights: np.ndarray, draws: Draws) -> float:
    """The sum of |height_i - (a + b z_i)|, for the standardised weights z.

    a and b are the means of all the `location` draws and of all the `weight_coeff` draws.
    """
    # BEGIN SOLUTION
    line = draws["location"].mean() + draws["weight_coeff"].mean() * standardize(weights)
    return float(np.sum(np.abs(heights - line)))
    # END SOLUTION


# %% q7
def cm_per_kg(weights: np.ndarray, draws: Draws) -> float:
    """The posterior mean slope in cm per kg: `weight_coeff` is in cm per sd of `weights`."""
    # BEGIN SOLUTION
    return float(draws["weight_coeff"].mean() / np.std(weights, ddof=1))
    # END SOLUTION


# BEGIN SOLUTION
q7_written = """
The weights are centred, so `location` is the expected height of an adult of average weight
(45 kg): 154.6 cm, give or take 0.3. `weight_coeff` is the difference in expected height between
adults whose weights differ by one standard deviation (6.46 kg): 5.8 cm, with a 95% interval of
5.3 to 6.4, or about 0.9 cm for each kilogram. That compares different people. It does not say that
someone who gains a kilogram grows taller.
"""
# END SOLUTION


# %% q8
def predict_height(
    new_weight: float, weights: np.ndarray, draws: Draws, rng: np.random.Generator
) -> np.ndarray:
    """A flat array with one predicted height for each draw, for a person of `new_weight` kg.

    Draw s gives Normal(location_s + weight_coeff_s * z, scale_s), where z is `new_weight`
    standardised by the mean and the sd of `weights`.
    """
    # BEGIN SOLUTION
    z = (new_weight - np.mean(weights)) / np.std(weights, ddof=1)
    return rng.normal(draws["location"] + draws["weight_coeff"] * z, draws["scale"]).ravel()
    # END SOLUTION


# BEGIN SOLUTION
q8_written = """
For 55 kg the 95% predictive interval is about 154 to 174 cm. Nearly all of that width is `scale`,
the variation between people of the same weight, so more rows would hardly narrow it: it takes a
better predictor. I would add sex next. Men are taller than women, and the two groups are probably
why the heights are flatter at the top than one normal curve. I would give `male` a coefficient with
a Normal(0, 15) prior, and compare the models by their errors on people left out of the fit,
because the error on the fitted data nearly always falls when a predictor is added.
"""
# END SOLUTION

# %% report
if __name__ == "__main__":
    import matplotlib.pyplot as plt

    real = Path("data/real/Howell1.csv")
    people = adults(pd.read_csv(real if real.exists() else "data/Howell1.csv", sep=";"))
    heights, weights = people["height"].to_numpy(), people["weight"].to_numpy()
    rng = np.random.default_rng(1969)
    mean, sd = describe_heights(heights)
    print(f"{len(people)} adults: mean height {mean:.2f} cm, sd {sd:.2f} cm")

    constant = sample_heights(heights, rng)
    print(f"\nModel 1\n{fit_summary(constant).round(3).to_string()}")
    print(f"Absolute error: {constant_error(heights, constant):.0f} cm")

    regression = sample_weight_model(heights, weights, rng)
    print(f"\nModel 2\n{fit_summary(regression).round(3).to_string()}")
    print(f"Absolute error: {regression_error(heights, weights, regression):.0f} cm")
    print(f"Slope: {cm_per_kg(weights, regression):.2f} cm per kg")
    low, high = np.quantile(predict_height(55, weights, regression, rng), [0.025, 0.975])
    print(f"95% predictive interval at 55 kg: {low:.0f} to {high:.0f} cm")

    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.5), layout="constrained")
    simulated = simulate_heights(heights, 10_000, rng)
    bins = np.arange(126, 186, 3)
    left.hist(heights, bins, density=True, alpha=0.6, label="Adults")
    left.hist(simulated, bins, density=True, histtype="step", label="Simulated from a normal")
    left.set(xlabel="Height (cm)", ylabel="Density")
    left.legend(loc="upper left", fontsize="small")

    grid = np.linspace(weights.min(), weights.max(), 12)
    predictions = [predict_height(weight, weights, regression, rng) for weight in grid]
    lower, median, upper = np.quantile(predictions, [0.025, 0.5, 0.975], axis=1)
    right.fill_between(grid, lower, upper, alpha=0.2, label="95% predictive interval")
    right.plot(grid, median, label="Predicted height")
    right.scatter(weights, heights, s=8, color="black", label="Adults")
    right.set(xlabel="Weight (kg)", ylabel="Height (cm)")
    right.legend(loc="upper left", fontsize="small")
    plt.show()
