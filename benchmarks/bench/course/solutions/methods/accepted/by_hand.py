"""Model-written, with SciPy's distributions and no scikit-learn."""

import numpy as np
from scipy import special, stats


def beta_posterior(a, b, successes, n):
    return stats.beta.stats(a + successes, b + n - successes)


def coverage(n, level, repeats, rng):
    samples = rng.standard_normal((n, repeats))
    return np.mean(stats.ttest_1samp(samples, 0).pvalue > 1 - level)


def expected_maximum(n, rate, repeats, rng):
    return np.mean(-np.log(rng.random((n, repeats)).min(axis=0))) / rate


def lda_probabilities(x, y, new):
    means = np.array([x[y == 0].mean(axis=0), x[y == 1].mean(axis=0)])
    spread = x - means[y]
    slope = np.linalg.solve(spread.T @ spread / len(y), means[1] - means[0])
    return special.expit((new - means.mean(axis=0)) @ slope + special.logit(y.mean()))


def knn_predict(x, y, new, k):
    nearest = np.linalg.norm(new[:, None] - x, axis=2).argsort(axis=1)[:, :k]
    return (y[nearest].mean(axis=1) > 0.5).astype(int)


def metropolis(shape, step, size, rng):
    draws = [shape]
    for move, threshold in zip(rng.normal(0, step, size), -rng.exponential(size=size)):
        now, new = draws[-1], draws[-1] + move
        accept = new > 0 and threshold < (shape - 1) * np.log(new / now) - move
        draws.append(new if accept else now)
    return draws[1:]
