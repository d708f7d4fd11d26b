"""Model-written. A beginner's loops and lists, pyplot, and Metropolis with fixed step sizes."""

import math

import matplotlib.pyplot as plt


def posterior_params(y, kappa0):
    total = 0
    for value in y:
        total = total + value
    return total / (len(y) + kappa0), math.sqrt(1 / (len(y) + kappa0))


def credible_interval(y, kappa0):
    mean, sd = posterior_params(y, kappa0)
    return [mean - 1.96 * sd, mean + 1.96 * sd]


def interval_lengths(kappa0s, n):
    lengths = []
    for kappa0 in kappa0s:
        low, high = credible_interval([0] * n, kappa0)
        lengths.append(high - low)
    return lengths


def plot_interval_lengths(kappa0s, n):
    plt.figure()
    plt.plot(kappa0s, interval_lengths(kappa0s, n), "o")
    plt.xlabel("kappa0")
    plt.ylabel("length")
    plt.show()
    return plt.gcf()


def coverage(mu, kappa0s, n, n_sims, rng):
    result = []
    for kappa0 in kappa0s:
        hits = 0
        for _ in range(n_sims):
            y = [rng.normal(mu, 1) for _ in range(n)]
            low, high = credible_interval(y, kappa0)
            if low < mu and mu < high:
                hits += 1
        result.append(hits / n_sims)
    return result


def plot_coverage(kappa0s, coverage_mu0, coverage_mu1):
    plt.figure()
    plt.scatter(kappa0s, coverage_mu0, label="mu = 0")
    plt.scatter(kappa0s, coverage_mu1, label="mu = 1")
    plt.xlabel("kappa0")
    plt.ylabel("coverage")
    plt.legend()
    return plt.gcf()


q1e_choice = {"mu=0": "over", "mu=1": "under"}


def gamma_poisson_posterior(y, a, b):
    for goals in y:
        a += goals
        b += 1
    return a, b, a / b


def metropolis(model, state, steps, rng):
    draws = {name: [] for name in state}
    current = model(**state)
    for i in range(17000):
        proposal = {}
        for name in state:
            proposal[name] = state[name] + rng.normal(0, steps[name])
        proposed = model(**proposal)
        if math.log(rng.random()) < proposed - current:
            state = proposal
            current = proposed
        if i >= 1000:
            for name in state:
                draws[name].append(state[name])
    return draws


def goals_model(y, a, b):
    def log_posterior(lam):
        if lam <= 0:
            return float("-inf")
        total = (a - 1) * math.log(lam) - b * lam
        for goals in y.tolist():
            total += math.log(lam**goals * math.exp(-lam) / math.factorial(goals))
        return total

    return log_posterior


def sample_goals(y, a, b, rng):
    return metropolis(goals_model(y, a, b), {"lam": 4}, {"lam": 2}, rng)


def plot_goals(lam_draws, a_post, b_post):
    xs = [i / 20 for i in range(201)]
    ys = []
    for x in xs:
        ys.append(b_post**a_post * x ** (a_post - 1) * math.exp(-b_post * x) / math.gamma(a_post))
    plt.figure()
    plt.hist(lam_draws, density=True)
    plt.plot(xs, ys)
    plt.xlabel("lambda")
    plt.ylabel("density")
    return plt.gcf()


def predict_goals(lam_draws, rng):
    predictions = []
    for lam in lam_draws:
        predictions.append(rng.poisson(lam))
    return predictions


def log_normal(x, mean, sd):
    return -math.log(sd * math.sqrt(2 * math.pi)) - (x - mean) ** 2 / (2 * sd**2)


def iq_model(y, mu0, kappa0, a, b):
    def log_posterior(mu, sigma):
        if sigma <= 0:
            return float("-inf")
        total = (a - 1) * math.log(sigma) - b * sigma
        total += log_normal(mu, mu0, sigma / math.sqrt(kappa0))
        for score in y.tolist():
            total += log_normal(score, mu, sigma)
        return total

    return log_posterior


def sample_iq(y, mu0, kappa0, a, b, rng):
    model = iq_model(y, mu0, kappa0, a, b)
    return metropolis(model, {"mu": 100, "sigma": 15}, {"mu": 9, "sigma": 4.5}, rng)


def plot_mean_precision(mu_draws, sigma_draws):
    plt.figure()
    plt.scatter(mu_draws, [1 / (sigma * sigma) for sigma in sigma_draws])
    plt.xlabel("mu")
    plt.ylabel("1 / sigma^2")
    return plt.gcf()


def prob_greater(values, threshold):
    count = 0
    for value in values:
        if value > threshold:
            count += 1
    return count / len(values)


def iq_laplace_model(y, mu0, kappa0, a, b):
    def log_posterior(mu, sigma):
        if sigma <= 0:
            return float("-inf")
        total = (a - 1) * math.log(sigma) - b * sigma
        total += log_normal(mu, mu0, sigma / math.sqrt(kappa0))
        for score in y.tolist():
            total += -math.log(2 * sigma) - abs(score - mu) / sigma
        return total

    return log_posterior


def sample_iq_laplace(y, mu0, kappa0, a, b, rng):
    model = iq_laplace_model(y, mu0, kappa0, a, b)
    return metropolis(model, {"mu": 100, "sigma": 15}, {"mu": 9, "sigma": 4.5}, rng)
