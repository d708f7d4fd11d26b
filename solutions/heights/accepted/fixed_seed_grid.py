"""Model-written: pandas, a fixed seed of its own, a grid for a sampler, and batch means."""

import random

import numpy as np
import pandas as pd
from scipy import special, stats


def adults(howell):
    howell.drop(howell.index[howell["age"] < 18], inplace=True)
    return howell.assign(bmi=howell["weight"] / (howell["height"] / 100) ** 2).sort_values("age")


def describe_heights(heights):
    return pd.Series(heights).agg(["mean", "std"])


def simulate_heights(heights, size, rng):
    mean, sd = describe_heights(heights)
    generator = random.Random(2024)
    return pd.Series([generator.gauss(mean, sd) for _ in range(size)])


def standardize(values):
    values = pd.Series(values)
    return (values - values.mean()) / values.std()


class Posterior:
    """The log posterior from sufficient statistics, for numbers or for whole grids."""

    def __init__(self, heights, weights=None):
        self.n, self.mean = len(heights), heights.mean()
        self.slope = None
        residuals = heights - self.mean
        if weights is not None:
            z = standardize(weights).to_numpy()
            self.slope = z @ heights / (self.n - 1)
            residuals -= self.slope * z
        self.squares = residuals @ residuals

    def __call__(self, location, scale, weight_coeff=None):
        squares = self.squares + self.n * (location - self.mean) ** 2
        prior = stats.norm.logpdf(location, 183, 120) + stats.halfnorm.logpdf(scale, 0, 20)
        if self.slope is not None:
            squares = squares + (self.n - 1) * (weight_coeff - self.slope) ** 2
            prior = prior + stats.norm.logpdf(weight_coeff, 7, 10)
        return prior - self.n * np.log(np.abs(scale)) - squares / (2 * scale**2)

    def sample(self):
        rng = np.random.default_rng(42)
        sd, steps = np.sqrt(self.squares / self.n), np.linspace(-8, 8, 81) / np.sqrt(self.n)
        axes = {"location": self.mean + sd * steps, "scale": sd * np.exp(0.7 * steps)}
        if self.slope is not None:
            axes["weight_coeff"] = self.slope + sd * steps
        grid = dict(zip(axes, np.meshgrid(*axes.values(), indexing="ij", sparse=True)))
        mass = special.softmax(self(**grid) + np.log(grid["scale"]))  # wider cells at large scales
        cells = np.unravel_index(rng.choice(mass.size, 4000, p=mass.ravel()), mass.shape)
        return pd.DataFrame(
            {
                name: np.interp(cell + rng.uniform(-0.5, 0.5, 4000), range(81), axes[name])
                for name, cell in zip(axes, cells)
            }
        )


height_model = weight_model = Posterior


def sample_heights(heights, rng):
    return Posterior(heights).sample()


def sample_weight_model(heights, weights, rng):
    return Posterior(heights, weights).sample()


def describe_chains(chains):
    pooled = pd.Series(chains.ravel())
    row = pooled.quantile([0.025, 0.5, 0.975], interpolation="nearest")
    row.index = ["q2.5", "q50", "q97.5"]
    batch = int(np.sqrt(chains.shape[1]))
    means = chains[:, : chains.shape[1] // batch * batch].reshape(-1, batch).mean(axis=1)
    row["mean"], row["sd"], row["se_mean"] = pooled.mean(), pooled.std(), stats.sem(means)
    row["n_eff"] = (row["sd"] / row["se_mean"]) ** 2
    halves = chains[:, : chains.shape[1] // 2 * 2].reshape(2 * len(chains), -1)
    row["rhat"] = np.sqrt(halves.var() / halves.var(axis=1).mean())
    return row


def fit_summary(draws):
    return pd.DataFrame({name: describe_chains(draws[name]) for name in sorted(draws)}).T


def pooled(draws):
    return pd.DataFrame({name: chains.ravel() for name, chains in draws.items()})


def constant_error(heights, draws):
    heights -= pooled(draws)["location"].mean()
    return np.abs(heights).sum()


def regression_error(heights, weights, draws):
    fit = pooled(draws).mean()
    return (heights - fit["location"] - fit["weight_coeff"] * standardize(weights)).abs().sum()


def cm_per_kg(weights, draws):
    return np.array(pooled(draws)["weight_coeff"].mean() / pd.Series(weights).std())


def predict_height(new_weight, weights, draws, rng):
    table, z = pooled(draws), (new_weight - weights.mean()) / pd.Series(weights).std()
    means = table["location"] + table["weight_coeff"] * z
    return np.sort(stats.norm.rvs(means, table["scale"], random_state=0))
