"""Model-written. A beginner's loops: scipy.stats in every step, and a refit in every fold."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import binom, uniform
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier


def discrete_posterior(thetas, prior, n, x):
    products = []
    for i in range(len(thetas)):
        products.append(prior[i] * binom.pmf(x, n, thetas[i]))
    return [product / sum(products) for product in products]


def toll_likelihood(x, lam, m):
    p = 1 - math.exp(-lam / (240 * m))
    return binom.pmf(x, m, p)


def toll_log_posterior(lam, m, x, lam_max):
    if m == 8:
        prior = 4 / 7
    elif m == 9:
        prior = 2 / 7
    elif m == 10:
        prior = 1 / 7
    else:
        return float("-inf")
    if lam < 0 or lam > lam_max:
        return float("-inf")
    return np.log(prior) + uniform.logpdf(lam, 0, lam_max) + np.log(toll_likelihood(x, lam, m))


def proposal_probability(old_m):
    if old_m == 9:
        return 0.5
    return 1.0


def toll_mcmc(x, n_steps, thin, step, lam_max, rng):
    lam = 240 * x
    m = 8
    current = toll_log_posterior(lam, m, x, lam_max)
    lams = []
    ms = []
    for i in range(1, n_steps + 1):
        new_lam = lam + rng.uniform(-step, step)
        if m == 9:
            new_m = rng.choice([8, 10])
        else:
            new_m = 9
        proposed = toll_log_posterior(new_lam, new_m, x, lam_max)
        ratio = np.exp(proposed - current) * proposal_probability(new_m) / proposal_probability(m)
        if rng.uniform() < min(1, ratio):
            lam = new_lam
            m = new_m
            current = proposed
        if i % thin == 0:
            lams.append(lam)
            ms.append(m)
    return lams, ms


def marginal_m(m_draws):
    draws = list(m_draws)
    return [draws.count(8) / len(draws), draws.count(9) / len(draws), draws.count(10) / len(draws)]


def plot_lambda_boxes(samples):
    plt.figure()
    for x in samples:
        plt.boxplot(samples[x], positions=[x])
    plt.xlabel("x")
    plt.ylabel("lambda")
    plt.show()
    return plt.gcf()


def prepare_cars(raw):
    names = ["Min.Price", "Price", "Max.Price", "MPG.city", "MPG.highway", "EngineSize"]
    names += ["Horsepower", "RPM", "Rev.per.mile", "Fuel.tank.capacity", "Length", "Wheelbase"]
    names += ["Width", "Turn.circle", "Weight"]
    X = pd.DataFrame()
    for name in names:
        X[name] = [math.log(value) for value in raw[name]]
    return X, raw["Origin"]


def confusion_table(truth, predicted, positive):
    table = [[0, 0], [0, 0]]
    for i in range(len(truth)):
        row = 0 if predicted[i] == positive else 1
        column = 0 if truth[i] == positive else 1
        table[row][column] += 1
    return table


def divide(top, bottom):
    if bottom != 0:
        return top / bottom
    if top > 0:
        return float("inf")
    return float("nan")


def classifier_metrics(table):
    n11, n12 = table[0][0], table[0][1]
    n21, n22 = table[1][0], table[1][1]
    error = (n12 + n21) / (n11 + n12 + n21 + n22)
    lr_pos = divide(n11 / (n11 + n21), n12 / (n12 + n22))
    lr_neg = divide(n21 / (n11 + n21), n22 / (n12 + n22))
    return error, lr_pos, lr_neg


def lda_metrics(X, y, positive):
    model = LinearDiscriminantAnalysis()
    model.fit(X, y)
    return classifier_metrics(confusion_table(y, model.predict(X), positive))


def qda_metrics(X, y, positive):
    model = QuadraticDiscriminantAnalysis(tol=1e-12)
    model.fit(X, y)
    return classifier_metrics(confusion_table(y, model.predict(X), positive))


def leave_one_out(model, X, y, positive):
    rows = X.values
    labels = np.array(list(y))
    predicted = []
    for i in range(len(rows)):
        model.fit(np.delete(rows, i, axis=0), np.delete(labels, i))
        predicted.append(model.predict([rows[i]])[0])
    return classifier_metrics(confusion_table(y, predicted, positive))


def lda_loocv_metrics(X, y, positive):
    return leave_one_out(LinearDiscriminantAnalysis(), X, y, positive)


def qda_loocv_metrics(X, y, positive):
    return leave_one_out(QuadraticDiscriminantAnalysis(tol=1e-12), X, y, positive)


q3d_choice = "lda"


def prepare_pima(raw):
    y = raw["type"]
    del raw["type"]
    del raw["npreg"]
    del raw["age"]
    return raw, y


def class_counts(y):
    counts = {}
    for label in y:
        counts[label] = counts.get(label, 0) + 1
    return counts


def baseline_error(y):
    return 1 - max(class_counts(y).values()) / len(y)


def knn_loocv(k_list, X, y, positive):
    results = []
    for k in k_list:
        results.append(leave_one_out(KNeighborsClassifier(n_neighbors=k), X, y, positive))
    return results


def knn_summary(k_list, metrics):
    min_error = min(row[0] for row in metrics)
    best = [k_list[i] for i in range(len(k_list)) if metrics[i][0] == min_error]
    lr_pos = [row[1] for row in metrics if math.isfinite(row[1])] or [math.nan]
    lr_neg = [row[2] for row in metrics if math.isfinite(row[2])] or [math.nan]
    return {
        "best_k": min(best),
        "min_error": min_error,
        "lr_pos_min": min(lr_pos),
        "lr_pos_max": max(lr_pos),
        "lr_neg_min": min(lr_neg),
        "lr_neg_max": max(lr_neg),
    }


def plot_knn_error(k_list, errors, baseline):
    plt.figure()
    plt.plot(k_list, errors, "o-")
    plt.plot([0, max(k_list)], [baseline, baseline], "r--")
    plt.xlabel("K")
    plt.ylabel("Error")
    return plt.gcf()


def standardize_features(X):
    for name in X.columns:
        X[name] = (X[name] - X[name].mean()) / X[name].std()
    return X


def plot_feature_boxes(X):
    plt.figure()
    X.boxplot()
    plt.ylabel("Value")
    return plt.gcf()


def toll_log_likelihood(lam, x, m=10):
    return [binom.logpmf(x, m, 1 - math.exp(-value / (240 * m))) for value in lam]


def plot_log_likelihood(x):
    lam = list(range(0, 10001, 100))
    plt.figure()
    plt.plot(lam, toll_log_likelihood(lam, x))
    plt.xlabel("lambda")
    plt.ylabel("log likelihood")
    return plt.gcf()


def toll_mle(x, m=10):
    if x == m:
        return float("inf")
    return -240 * m * math.log(1 - x / m)
