"""Model-written: a beginner's loops, and a Metropolis sampler with steps tuned by hand."""

import math
import statistics

import numpy as np
import pandas as pd


def adults(howell):
    keep = []
    for age in howell["age"]:
        keep.append(not age < 18)
    return howell[keep]


def describe_heights(heights):
    return statistics.mean(heights), statistics.stdev(heights)


def simulate_heights(heights, size, rng):
    mean, sd = describe_heights(heights)
    return [rng.normal(mean, sd) for _ in range(size)]


def standardize(values):
    mean, sd = describe_heights(values)
    return [(v - mean) / sd for v in values]


def log_normal(x, mean, sd):
    return -0.5 * math.log(2 * math.pi) - math.log(sd) - (x - mean) ** 2 / (2 * sd**2)


def height_model(heights):
    def model(location, scale):
        if scale <= 0:
            return float("-inf")
        total = log_normal(location, 183, 120) + math.log(2) + log_normal(scale, 0, 20)
        return total + log_normal(heights, location, scale).sum()

    return model


def weight_model(heights, weights):
    z = np.array(standardize(weights))

    def model(location, weight_coeff, scale):
        if scale <= 0:
            return float("-inf")
        total = log_normal(location, 183, 120) + math.log(2) + log_normal(scale, 0, 20)
        total += log_normal(weight_coeff, 7, 10)
        return total + log_normal(heights, location + weight_coeff * z, scale).sum()

    return model


def metropolis(model, start, step, rng):
    draws = {name: [] for name in start}
    for _ in range(4):
        current = start
        current_log = model(**current)
        chain = []
        for _ in range(9000):
            proposal = {name: current[name] + step * rng.normal() for name in current}
            proposal_log = model(**proposal)
            if math.log(rng.random()) < proposal_log - current_log:
                current = proposal
                current_log = proposal_log
            chain.append(current)
        for name in start:
            draws[name].append([state[name] for state in chain[1000:]])
    return draws


def sample_heights(heights, rng):
    return metropolis(height_model(heights), {"location": 155, "scale": 8}, 0.6, rng)


def sample_weight_model(heights, weights, rng):
    start = {"location": 155, "weight_coeff": 6, "scale": 5}
    return metropolis(weight_model(heights, weights), start, 0.35, rng)


def effective_size(chains):
    total = 0
    for chain in chains:
        tau = 1
        for lag in range(1, len(chain) // 2):
            rho = np.corrcoef(chain[:-lag], chain[lag:])[0, 1]
            if rho < 0.05:
                break
            tau += 2 * rho
        total += len(chain) / tau
    return total


def split_rhat(chains):
    n = len(chains[0]) // 2
    means = []
    variances = []
    for chain in chains:
        for half in [chain[:n], chain[n : 2 * n]]:
            means.append(np.mean(half))
            variances.append(np.var(half, ddof=1))
    w = np.mean(variances)
    b = n * np.var(means, ddof=1)
    return math.sqrt(((n - 1) / n * w + b / n) / w)


def fit_summary(draws):
    rows = []
    for name in draws:
        values = sorted(draws[name].flatten())
        row = {"parameter": name, "mean": np.mean(values), "sd": np.std(values, ddof=1)}
        row["q2.5"] = values[int(0.025 * len(values))]
        row["q50"] = statistics.median(values)
        row["q97.5"] = values[int(0.975 * len(values))]
        row["n_eff"] = round(effective_size(draws[name]))
        row["se_mean"] = row["sd"] / math.sqrt(row["n_eff"])
        row["rhat"] = split_rhat(draws[name])
        rows.append(row)
    return pd.DataFrame(rows).set_index("parameter")


def constant_error(heights, draws):
    total = 0
    for height in heights:
        total += abs(height - np.mean(draws["location"]))
    return total


def regression_error(heights, weights, draws):
    z = standardize(weights)
    total = 0
    for i in range(len(heights)):
        prediction = np.mean(draws["location"]) + np.mean(draws["weight_coeff"]) * z[i]
        total += abs(heights[i] - prediction)
    return total


def cm_per_kg(weights, draws):
    return np.mean(draws["weight_coeff"]) / statistics.stdev(weights)


def predict_height(new_weight, weights, draws, rng):
    z = (new_weight - statistics.mean(weights)) / statistics.stdev(weights)
    predictions = []
    for c in range(len(draws["location"])):
        for d in range(len(draws["location"][c])):
            mean = draws["location"][c][d] + draws["weight_coeff"][c][d] * z
            predictions.append(rng.normal(mean, draws["scale"][c][d]))
    return predictions
