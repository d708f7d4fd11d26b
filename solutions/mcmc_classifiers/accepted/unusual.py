"""Model-written. Legitimate but unusual: its own fixed seed, pandas everywhere, seaborn plots."""

import math
import random
from collections import Counter
from itertools import islice

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from scipy import optimize, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix, pairwise_distances
from sklearn.preprocessing import StandardScaler

q3d_choice = "lda"


def discrete_posterior(thetas, prior, n, x):
    weights = pd.Series(prior * stats.beta.pdf(thetas, x + 1, n - x + 1), index=thetas)
    return weights / weights.sum()


def toll_likelihood(x, lam, m):
    return math.comb(m, x) * math.expm1(lam / 240 / m) ** x * math.exp(-lam / 240)


def toll_log_posterior(lam, m, x, lam_max):
    possible = m in range(8, 11) and 0 < lam < lam_max
    return math.log2(toll_likelihood(x, lam, m) / 2**m) * math.log(2) + x if possible else -math.inf


def _states(x, step, lam_max):
    """The chain, its start included. Halving the height at m = 9 is the Hastings factor."""
    dice = random.Random(42)
    state = (240 * x, 8)

    def height(lam, m):
        return math.exp(toll_log_posterior(lam, m, x, lam_max)) / (2 if m == 9 else 1)

    while True:
        yield state
        lam, m = state
        proposal = (dice.uniform(lam - step, lam + step), dice.choice((8, 10)) if m == 9 else 9)
        if dice.random() * height(*state) < height(*proposal):
            state = proposal


def toll_mcmc(x, n_steps, thin, step, lam_max, rng):
    kept = islice(_states(x, step, lam_max), 0, n_steps // thin * thin, thin)
    chain = pd.DataFrame(kept, columns=["lam", "m"])
    return [chain.lam, chain.m]


def marginal_m(m_draws):
    return pd.Series(m_draws).value_counts(normalize=True).reindex([8, 9, 10], fill_value=0)


def plot_lambda_boxes(samples):
    ax = sns.boxplot(pd.DataFrame(samples), orient="h", ax=Figure().subplots())
    ax.set(xscale="log", xlabel="vehicles an hour")
    return ax


def prepare_cars(raw):
    others = ["Passengers", "Rear.seat.room", "Luggage.room"]
    cars = raw.set_index("Make")
    return [np.log(cars.select_dtypes("number").drop(columns=others)), cars["Origin"]]


def confusion_table(truth, predicted, positive):
    table = confusion_matrix(predicted == positive, truth == positive, labels=[True, False])
    return pd.DataFrame(table, index=["called +", "called -"], columns=["is +", "is -"])


def classifier_metrics(table):
    table = pd.DataFrame(np.asarray(table))
    ratios = (table[0] / table[0].sum()) / (table[1] / table[1].sum())
    error = 1 - np.trace(table) / table.sum().sum()
    return pd.Series([error, *ratios], index=["error", "LR+", "LR-"])


def _lda(X, y, new):
    return LinearDiscriminantAnalysis(solver="lsqr").fit(X, y).predict(new)


def _qda(X, y, new):
    labels = np.unique(y)
    normals = [stats.multivariate_normal(X[y == k].mean(0), np.cov(X[y == k].T)) for k in labels]
    scores = [n.logpdf(new) + np.log(np.mean(y == k)) for n, k in zip(normals, labels)]
    return labels[np.atleast_1d(np.argmax(scores, axis=0))]


def _scorer(classify, leave_out):
    def score(X, y, positive):
        X, y = StandardScaler().fit_transform(X), np.array(y.tolist())
        if leave_out:
            rest = [np.arange(len(y)) != i for i in range(len(y))]
            predicted = np.concatenate([classify(X[r], y[r], X[~r]) for r in rest])
        else:
            predicted = classify(X, y, X)
        return classifier_metrics(confusion_table(y, predicted, positive))

    return score


lda_metrics, lda_loocv_metrics = _scorer(_lda, False), _scorer(_lda, True)
qda_metrics, qda_loocv_metrics = _scorer(_qda, False), _scorer(_qda, True)


def prepare_pima(raw):
    return raw[["bmi", "bp", "glu", "ped", "skin"]].astype(float), raw["type"].astype("category")


class_counts = Counter


def baseline_error(y):
    return np.mean(y != y.mode()[0])


def knn_loocv(k_list, X, y, positive):
    ranks = pd.DataFrame(pairwise_distances(X)).rank(axis=1) - 1
    truth = np.asarray(y == positive)
    rows = {}
    for k in k_list:
        margin = ((ranks >= 1) & (ranks <= k)).to_numpy() @ np.where(truth, 1, -1)
        rows[k] = classifier_metrics(confusion_table(truth, margin > 0, True))
    return pd.DataFrame(rows).T


def knn_summary(k_list, metrics):
    table = pd.DataFrame(np.asarray(metrics), index=k_list, columns=["error", "lr_pos", "lr_neg"])
    table = table.replace(np.inf, np.nan).sort_index()
    ranges = {f"{name}_{end}": table[name].agg(end) for name in table for end in ["min", "max"]}
    return ranges | {"best_k": float(table.error.idxmin()), "min_error": table.error.min()}


def plot_knn_error(k_list, errors, baseline):
    fig = Figure()
    ax = sns.scatterplot(x=k_list, y=errors, ax=fig.subplots())
    ax.hlines(baseline, min(k_list), max(k_list))
    ax.axvline(k_list[np.argmin(errors)])
    fig.supxlabel("K")
    fig.supylabel("error")
    return fig


def standardize_features(X):
    return StandardScaler().set_output(transform="pandas").fit_transform(X)


def plot_feature_boxes(X):
    return sns.boxplot(X.melt(), x="variable", y="value", ax=Figure().subplots())


def toll_log_likelihood(lam, x, m=10):
    return pd.Series(x * np.log(np.expm1(lam / 240 / m)) - lam / 240)


def toll_mle(x, m=10):
    if x == m:
        return np.inf
    best = optimize.minimize_scalar(
        lambda lam: -math.log(toll_likelihood(x, lam, m)), bounds=(1e-6, 1e4 * m), method="bounded"
    )
    return best.x


def plot_log_likelihood(x):
    lam = toll_mle(x) * np.linspace(0.5, 2, 40)
    ax = Figure().subplots()
    ax.axvline(toll_mle(x))
    ax.scatter(lam, toll_log_likelihood(lam, x))
    ax.set(xlabel="rate", ylabel="log likelihood")
    return ax
