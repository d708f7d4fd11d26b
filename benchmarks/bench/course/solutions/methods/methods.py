"""Six methods. The handout is README.md."""

# %%
import math

import numpy as np
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier


# %% q1
def beta_posterior(a, b, successes, n):
    """The posterior mean and variance of a proportion, from a Beta(a, b) prior."""
    # BEGIN SOLUTION
    mean = (a + successes) / (a + b + n)
    return mean, mean * (1 - mean) / (a + b + n + 1)
    # END SOLUTION


# %% q2
def coverage(n, level, repeats, rng):
    """The share of t intervals, each from n standard normal values, that contain 0."""
    # BEGIN SOLUTION
    samples = rng.normal(size=(repeats, n))
    reach = stats.t.ppf((1 + level) / 2, n - 1) * samples.std(axis=1, ddof=1) / math.sqrt(n)
    return float(np.mean(np.abs(samples.mean(axis=1)) < reach))
    # END SOLUTION


# %% q3
def expected_maximum(n, rate, repeats, rng):
    """Estimate the mean of the largest of n exponential waiting times."""
    # BEGIN SOLUTION
    return float(rng.exponential(1 / rate, size=(repeats, n)).max(axis=1).mean())
    # END SOLUTION


# %% q4
def lda_probabilities(x, y, new):
    """For each new row, its probability of class 1 by linear discriminant analysis."""
    # BEGIN SOLUTION
    return LinearDiscriminantAnalysis().fit(x, y).predict_proba(new)[:, 1]
    # END SOLUTION


# %% q5
def knn_predict(x, y, new, k):
    """For each new row, the commonest class among its k nearest rows."""
    # BEGIN SOLUTION
    return KNeighborsClassifier(k).fit(x, y).predict(new)
    # END SOLUTION


# %% q6
def metropolis(shape, step, size, rng):
    """Random-walk draws from Gamma(shape, 1). Start at its mean; proposals have sd `step`."""
    # BEGIN SOLUTION
    now, draws = shape, []
    for _ in range(size):
        new = now + step * rng.normal()
        if new > 0 and rng.random() < (new / now) ** (shape - 1) * math.exp(now - new):
            now = new
        draws.append(now)
    return np.array(draws)
    # END SOLUTION
