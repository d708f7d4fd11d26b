"""Model-written. Whole-array NumPy with no scikit-learn, and R's divisors and fixed priors."""

import matplotlib.pyplot as plt
import numpy as np
from scipy import special
from scipy.spatial.distance import cdist

CARS = (
    "Min.Price Price Max.Price MPG.city MPG.highway EngineSize Horsepower RPM Rev.per.mile "
    "Fuel.tank.capacity Length Wheelbase Width Turn.circle Weight"
).split()
q3d_choice = "lda"


def discrete_posterior(thetas, prior, n, x):
    return special.softmax(np.log(prior) + x * np.log(thetas) + (n - x) * np.log1p(-thetas))


def toll_log_likelihood(lam, x, m=10):
    rate = lam / (240 * m)
    return np.log(special.binom(m, x)) + x * np.log(-np.expm1(-rate)) - (m - x) * rate


def toll_likelihood(x, lam, m):
    return np.exp(toll_log_likelihood(lam, x, m))


def toll_log_posterior(lam, m, x, lam_max):
    if 0 < lam <= lam_max and 8 <= m <= 10:
        return toll_log_likelihood(lam, x, m) - m * np.log(2)
    return -np.inf


def toll_mcmc(x, n_steps, thin, step, lam_max, rng):
    jumps = rng.uniform(-step, step, n_steps)
    ends = rng.choice([8, 10], n_steps)
    thresholds = -rng.exponential(size=n_steps)
    chain = np.empty((n_steps, 2))
    state = (240.0 * x, 8)
    for i in range(n_steps):
        new = (state[0] + jumps[i], ends[i] if state[1] == 9 else 9)
        gain = toll_log_posterior(*new, x, lam_max) - toll_log_posterior(*state, x, lam_max)
        if thresholds[i] < gain + np.log(2) * (1 if state[1] == 9 else -1):
            state = new
        chain[i] = state
    return chain[thin - 1 :: thin].T


def marginal_m(m_draws):
    return np.bincount(m_draws, minlength=11)[8:] / m_draws.size


def plot_lambda_boxes(samples):
    ax = plt.figure().add_subplot(ylabel="lambda")
    ax.boxplot(np.column_stack(list(samples.values())), positions=list(samples), showfliers=False)
    return ax


def prepare_cars(raw):
    return raw[CARS].apply(np.log), raw.Origin


def confusion_table(truth, predicted, positive):
    cell = 2 * (predicted != positive) + (truth != positive)
    return np.bincount(cell, minlength=4).reshape(2, 2)


def classifier_metrics(table):
    rates = table / table.sum(axis=0)
    return np.r_[(table[0, 1] + table[1, 0]) / table.sum(), rates[:, 0] / rates[:, 1]]


def _is_positive(train, labels, test, share, pooled):
    groups = [train[labels], train[~labels]]
    covariances = [np.cov(group, rowvar=False) for group in groups]
    if pooled:
        covariances = 2 * [np.average(covariances, axis=0, weights=[len(g) - 1 for g in groups])]
    scores = []
    for group, covariance, prior in zip(groups, covariances, [share, 1 - share]):
        gaps = test - group.mean(axis=0)
        distances = np.sum(gaps * np.linalg.solve(covariance, gaps.T).T, axis=1)
        scores.append(2 * np.log(prior) - np.linalg.slogdet(covariance)[1] - distances)
    return scores[0] > scores[1]


def _evaluate(X, y, positive, pooled, leave_out):
    X, y = X.to_numpy(), (y == positive).to_numpy()
    if leave_out:
        folds = ~np.eye(len(y), dtype=bool)
        called = np.hstack([_is_positive(X[f], y[f], X[~f], y.mean(), pooled) for f in folds])
    else:
        called = _is_positive(X, y, X, y.mean(), pooled)
    return classifier_metrics(confusion_table(y, called, True))


def lda_metrics(X, y, positive):
    return _evaluate(X, y, positive, pooled=True, leave_out=False)


def qda_metrics(X, y, positive):
    return _evaluate(X, y, positive, pooled=False, leave_out=False)


def lda_loocv_metrics(X, y, positive):
    return _evaluate(X, y, positive, pooled=True, leave_out=True)


def qda_loocv_metrics(X, y, positive):
    return _evaluate(X, y, positive, pooled=False, leave_out=True)


def prepare_pima(raw):
    return raw.loc[:, "glu":"ped"], raw["type"].to_numpy()


def class_counts(y):
    return dict(zip(*np.unique(y, return_counts=True)))


def baseline_error(y):
    return min(class_counts(y).values()) / len(y)


def knn_loocv(k_list, X, y, positive):
    y = (y == positive).to_numpy()
    votes = y[cdist(X, X).argsort(axis=1)[:, 1:]].cumsum(axis=1)
    called = 2 * votes[:, k_list - 1] > k_list
    return np.vstack([classifier_metrics(confusion_table(y, c, True)) for c in called.T])


def knn_summary(k_list, metrics):
    best = np.lexsort([k_list, metrics[:, 0]])[0]
    finite = np.where(np.isfinite(metrics), metrics, np.nan)
    low, high = np.fmin.reduce(finite), np.fmax.reduce(finite)
    keys = ["best_k", "min_error", "lr_pos_min", "lr_neg_min", "lr_pos_max", "lr_neg_max"]
    return dict(zip(keys, [k_list[best], *low, *high[1:]]))


def plot_knn_error(k_list, errors, baseline):
    ax = plt.figure().add_subplot(xlabel="K", ylabel="error")
    ax.plot(k_list, np.column_stack([errors, np.full(len(errors), baseline)]))
    return ax


def standardize_features(X):
    return (X - X.mean()) / X.std(ddof=0)


def plot_feature_boxes(X):
    ax = plt.figure().add_subplot(ylabel="value")
    ax.boxplot(X.to_numpy(), notch=True, patch_artist=True)
    return ax


def toll_mle(x, m=10):
    return -240 * m * np.log1p(-x / m)


def plot_log_likelihood(x):
    lam = np.geomspace(10, 20_000, 300)
    ax = plt.figure().add_subplot(xlabel="lambda", ylabel="log L")
    ax.semilogx(lam, toll_log_likelihood(lam, x))
    return ax
