"""Model-written: whole-array NumPy, exact rejection sampling, and n_eff by Fourier transform."""

import numpy as np
import pandas as pd
from scipy import stats


def adults(howell):
    return howell.query("age >= 18").reset_index(drop=True)


def describe_heights(heights):
    return np.array([heights.mean(), heights.std(ddof=1)])


def simulate_heights(heights, size, rng):
    return stats.norm(*describe_heights(heights)).rvs(size, random_state=rng)


def standardize(values):
    return stats.zscore(values, ddof=1)


def log_prior(location, scale, weight_coeff=7):
    return -(((location - 183) / 120) ** 2 + (scale / 20) ** 2 + ((weight_coeff - 7) / 10) ** 2) / 2


def regression_model(heights, z):
    def model(*, location, scale, weight_coeff=0):
        if scale <= 0:
            return -np.inf
        likelihood = stats.norm.logpdf(heights, location + weight_coeff * z, scale).sum()
        return likelihood + log_prior(location, scale, weight_coeff)

    return model


def height_model(heights):
    return regression_model(heights, 0)


def weight_model(heights, weights):
    return regression_model(heights, standardize(weights))


def exact_draws(heights, columns, rng, size=8000):
    """Draw from the posterior under flat priors, then keep each with the prior's probability."""
    design = np.column_stack(list(columns.values()))
    n, k = design.shape
    estimate, (squares,), *_ = np.linalg.lstsq(design, heights)
    scale = np.sqrt(squares / rng.chisquare(n - k - 1, size))
    noise = rng.multivariate_normal(np.zeros(k), np.linalg.inv(design.T @ design), size)
    draws = dict(zip(columns, (estimate + scale[:, None] * noise).T), scale=scale)
    kept = np.log(rng.random(size)) < log_prior(**draws)
    return {name: values[kept] for name, values in draws.items()}


def sample_heights(heights, rng):
    return exact_draws(heights, {"location": np.ones(len(heights))}, rng)


def sample_weight_model(heights, weights, rng):
    columns = {"location": np.ones(len(heights)), "weight_coeff": standardize(weights)}
    return exact_draws(heights, columns, rng)


def diagnostics(chains):
    """Geyer's initial positive sequence and the classical R-hat, on split chains."""
    n = chains.shape[1] // 2
    halves = np.vstack([chains[:, :n], chains[:, -n:]])
    power = np.abs(np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * n)) ** 2
    autocovariance = np.fft.irfft(power)[:, :n].mean(axis=0) / n
    within = halves.var(axis=1, ddof=1).mean()
    total = within * (n - 1) / n + halves.mean(axis=1).var(ddof=1)
    rho = 1 - (within - autocovariance) / total
    pairs = rho[: n - n % 2].reshape(-1, 2).sum(axis=1)
    tau = 2 * pairs[np.logical_and.accumulate(pairs > 0)].sum() - 1
    return halves.size / tau, np.sqrt(total / within)


def fit_summary(draws):
    table = pd.DataFrame(
        [
            [c.mean(), c.std(), *np.percentile(c, [2.5, 50, 97.5]), *diagnostics(c)]
            for c in draws.values()
        ],
        index=list(draws),
        columns=["mean", "sd", "q2.5", "q50", "q97.5", "n_eff", "rhat"],
    )
    return table.assign(se_mean=table["sd"] / table["n_eff"] ** 0.5)


def constant_error(heights, draws):
    return np.linalg.norm(heights - draws["location"].mean(), 1)


def regression_error(heights, weights, draws):
    return constant_error(heights - draws["weight_coeff"].mean() * standardize(weights), draws)


def cm_per_kg(weights, draws):
    return (draws["weight_coeff"] / weights.std(ddof=1)).mean()


def predict_height(new_weight, weights, draws, rng):
    z = stats.zmap([new_weight], weights, ddof=1)
    a, b, sd = (draws[name].flatten("F") for name in ("location", "weight_coeff", "scale"))
    return a + b * z + sd * rng.standard_normal(a.size)
