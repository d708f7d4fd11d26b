"""Model-written. A beginner's loops and lists, pyplot, a grid search and a Metropolis sampler."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.optimize import minimize


def map_uniform(k, n, low, high):
    best, best_likelihood = low, -1
    for i in range(2001):
        theta = low + (high - low) * i / 2000
        likelihood = theta**k * (1 - theta) ** (n - k)
        if likelihood > best_likelihood:
            best, best_likelihood = theta, likelihood
    return best


def prepare_avocado(raw):
    raw["average_price"] = raw["AveragePrice"]
    raw["total_volume_sold"] = raw["Total Volume"]
    return raw


def plot_prices(avocado):
    x = [math.log(volume) for volume in avocado["total_volume_sold"]]
    y = list(avocado["average_price"])
    slope, intercept = np.polyfit(x, y, 1)
    plt.figure()
    plt.scatter(x, y)
    plt.plot(x, [intercept + slope * value for value in x], "r")
    plt.xlabel("log volume")
    plt.ylabel("price")
    return plt.gcf()


def neg_log_likelihood(params, x, y):
    if params[2] <= 0:
        return float("inf")
    total = 0
    for i in range(len(x)):
        z = (y[i] - params[0] - params[1] * x[i]) / params[2]
        total += 0.5 * math.log(2 * math.pi) + math.log(params[2]) + 0.5 * z * z
    return total


def fit_mle(x, y):
    guess = [1, 0, 1]
    for _ in range(3):
        guess = minimize(neg_log_likelihood, guess, args=(x, y), method="Nelder-Mead").x
    return guess[0], guess[1], guess[2]


def plot_mle_line(avocado, intercept, slope):
    figure = plot_prices(avocado)
    plt.plot([0, 20], [intercept, intercept + slope * 20], "g")
    return figure


def price_model(x, y):
    def log_posterior(intercept, slope, sigma):
        if sigma <= 0:
            return float("-inf")
        total = -len(y) * math.log(sigma) - np.sum((y - intercept - slope * x) ** 2) / 2 / sigma**2
        total += math.log(1 / (math.pi * 10 * (1 + intercept**2 / 100)))
        total += math.log(1 / (math.pi * 10 * (1 + slope**2 / 100)))
        return total - sigma**2 / 50

    return log_posterior


def metropolis(model, start, steps, rng):
    """Four chains, each keeping every third of 6,000 states after 1,000 of warm-up."""
    chains = []
    for _ in range(4):
        state, current, chain = start, model(*start), []
        for i in range(7000):
            proposal = [value + rng.normal(0, step) for value, step in zip(state, steps)]
            proposed = model(*proposal)
            if math.log(rng.random()) < proposed - current:
                state, current = proposal, proposed
            if i >= 1000 and i % 3 == 0:
                chain.append(state)
        chains.append(chain)
    return np.array(chains)


def sample_price(x, y, rng):
    model = price_model(x, y)
    _, slope, sigma = fit_mle(x, y)
    x_mean = np.mean(x)

    def centred(level, slope, sigma):
        return model(level - slope * x_mean, slope, sigma)

    step = 1.4 * sigma / math.sqrt(len(y))
    chains = metropolis(
        centred, [np.mean(y), slope, sigma], [step, step / np.std(x), step * 0.7], rng
    )
    return {
        "intercept": chains[:, :, 0] - chains[:, :, 1] * x_mean,
        "slope": chains[:, :, 1],
        "sigma": chains[:, :, 2],
    }


def tidy_draws(draws):
    rows = []
    for name in draws:
        for c in range(len(draws[name])):
            for d in range(len(draws[name][c])):
                rows.append({"parameter": name, "value": draws[name][c][d], "chain": c, "draw": d})
    return pd.DataFrame(rows)


def hdi(values, mass=0.95):
    values = sorted(values)
    count = round(mass * len(values))
    best = (values[0], values[-1])
    for i in range(len(values) - count + 1):
        if values[i + count - 1] - values[i] <= best[1] - best[0]:
            best = (values[i], values[i + count - 1])
    return best


def summarize(draws):
    table = pd.DataFrame(columns=["mean", "hdi_low", "hdi_high"])
    for name in draws:
        values = []
        for chain in draws[name]:
            values.extend(chain)
        low, high = hdi(values)
        table.loc[name] = [sum(values) / len(values), low, high]
    return table


q2g_choice = "negative"


def flat_price_model(x, y):
    def log_posterior(intercept, slope, sigma):
        return -neg_log_likelihood([intercept, slope, sigma], x, y)

    return log_posterior


def flat_prior_mode(x, y):
    return list(fit_mle(x, y))


def kof_counts(kof):
    k0 = n0 = k1 = n1 = 0
    for _, row in kof.iterrows():
        if row["condition"] == "Condition 0":
            n0 += 1
            k0 += row["response"]
        if row["condition"] == "Condition 1":
            n1 += 1
            k1 += row["response"]
    return k0, n0, k1, n1


def kof_model(k0, n0, k1, n1):
    def log_posterior(theta0, theta1):
        if theta0 <= 0 or theta0 >= 1 or theta1 <= 0 or theta1 >= 1:
            return float("-inf")
        first = k0 * math.log(theta0) + (n0 - k0) * math.log(1 - theta0)
        second = k1 * math.log(theta1) + (n1 - k1) * math.log(1 - theta1)
        return first + second

    return log_posterior


def sample_kof(k0, n0, k1, n1, rng):
    chains = metropolis(kof_model(k0, n0, k1, n1), [0.5, 0.5], [0.06, 0.04], rng)
    draws = {"theta0": chains[:, :, 0], "theta1": chains[:, :, 1]}
    draws["delta"] = draws["theta0"] - draws["theta1"]
    return draws


q3c_choice = "includes zero"
