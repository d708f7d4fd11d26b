"""Model-written: a beginner's loops, lists and the math module, one number at a time."""

import math

import matplotlib.pyplot as plt
import scipy.stats


def prior_parameters(sd_alpha=2.0, sd_beta=10.0, corr=0.6):
    c = corr * sd_alpha * sd_beta
    return [0, 10], [[sd_alpha * sd_alpha, c], [c, sd_beta * sd_beta]]


def mcse_mean(values):
    mean = sum(values) / len(values)
    total = 0
    for v in values:
        total += (v - mean) ** 2
    return math.sqrt(total / (len(values) - 1)) / math.sqrt(len(values))


def mcse_quantile(values, p):
    values.sort()
    size = len(values)
    u1 = scipy.stats.beta.ppf(0.1587, size * p + 1, size * (1 - p) + 1)
    u2 = scipy.stats.beta.ppf(0.8413, size * p + 1, size * (1 - p) + 1)
    return (values[math.ceil(size * u2)] - values[math.floor(size * u1) - 1]) / 2


def summarize(values):
    ordered = sorted(values)
    result = {}
    result["mean"] = sum(values) / len(values)
    result["q5"] = ordered[int(0.05 * len(values))]
    result["q95"] = ordered[int(0.95 * len(values)) - 1]
    result["mcse_mean"] = mcse_mean(values)
    result["mcse_q5"] = mcse_quantile(values, 0.05)
    result["mcse_q95"] = mcse_quantile(values, 0.95)
    return result


def report(value, mcse):
    decimals = 0
    while mcse < 0.1:
        mcse = mcse * 10
        decimals = decimals + 1
    return f"{value:.{decimals}f}"


def log_logistic(z):
    if z > 0:
        return -math.log(1 + math.exp(-z))
    else:
        return z - math.log(1 + math.exp(z))


def log_importance_weights(alpha, beta, data):
    rows = list(zip(data["x"], data["n"], data["y"]))
    result = []
    for s in range(len(alpha)):
        total = 0
        for x, n, y in rows:
            z = alpha[s] + beta[s] * x
            total += y * log_logistic(z) + (n - y) * log_logistic(-z)
        result.append(total)
    return result


def normalized_importance_weights(alpha, beta, data):
    logs = log_importance_weights(alpha, beta, data)
    biggest = max(logs)
    weights = [math.exp(v - biggest) for v in logs]
    total = sum(weights)
    return [w / total for w in weights]


def sample_prior(n_draws, rng):
    alphas = []
    betas = []
    for _ in range(n_draws):
        a = rng.normal(0, 2)
        alphas.append(a)
        betas.append(rng.normal(10 + 0.6 * 10 / 2 * a, 10 * math.sqrt(1 - 0.6**2)))
    return alphas, betas


def plot_weights(weights):
    plt.figure()
    plt.hist(weights)
    plt.xlabel("weights")
    plt.ylabel("frequency")
    plt.title("Histogram of the weights")
    return plt.gcf()


def s_eff(alpha, beta, data):
    total = 0
    for w in normalized_importance_weights(alpha, beta, data):
        total += w * w
    return 1 / total


def posterior_mean(alpha, beta, data):
    weights = normalized_importance_weights(alpha, beta, data)
    a = 0
    b = 0
    for s in range(len(weights)):
        a += weights[s] * alpha[s]
        b += weights[s] * beta[s]
    return a, b


def posterior_mean_mcse(alpha, beta, data):
    weights = normalized_importance_weights(alpha, beta, data)
    result = []
    for draws, mean in zip([alpha, beta], posterior_mean(alpha, beta, data)):
        variance = 0
        for s in range(len(weights)):
            variance += weights[s] * (draws[s] - mean) ** 2
        result.append(math.sqrt(variance / s_eff(alpha, beta, data)))
    return result


def estimate_posterior_mean(data, n_draws, rng):
    alpha, beta = sample_prior(n_draws, rng)
    print("drew", n_draws, "pairs")
    return posterior_mean(alpha, beta, data)
