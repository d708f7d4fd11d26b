"""Tables for problems 3 and 4: the released ones, and helpers that generate others."""

from functools import cache

import numpy as np
import pandas as pd
from answers import unpack_answer

from fairmark import Mismatch, assert_close

CAR_FEATURES = [
    "Min.Price", "Price", "Max.Price", "MPG.city", "MPG.highway", "EngineSize", "Horsepower", "RPM",
    "Rev.per.mile", "Fuel.tank.capacity", "Length", "Wheelbase", "Width", "Turn.circle", "Weight",
]  # fmt: skip
PIMA_FEATURES = ["glu", "bp", "skin", "bmi", "ped"]

# (positive, negative). The positive label sorts last in one pair and first in the other.
LABELS = [("sick", "healthy"), ("export", "home")]


@cache
def read_table(path):
    """Read the CSV file `path`, once."""
    return pd.read_csv(path, encoding="utf-8")


@cache
def read_cars(data_dir):
    """Return (X, y) for the cars in `data_dir`."""
    path = data_dir / "Cars93.csv"
    logs = dict.fromkeys(CAR_FEATURES, lambda text: np.log(float(text)))
    X = pd.read_csv(path, usecols=CAR_FEATURES, converters=logs, encoding="utf-8")
    return X, read_table(path).Origin


@cache
def read_pima(data_dir):
    """Return (X, y) for the Pima data in `data_dir`."""
    path = data_dir / "Pima.tr.csv"
    return pd.read_csv(path, usecols=PIMA_FEATURES, encoding="utf-8"), read_table(path).type


@cache
def generate_perturbed_table(path, seed):
    """Sample 30 rows of the table `path` with `seed`, and change every number by up to 10%."""
    rng = np.random.default_rng(seed)
    table = read_table(path).sample(30, random_state=rng, ignore_index=True)
    for name in table.select_dtypes("number"):
        table[name] = table[name] * rng.uniform(0.9, 1.1, len(table))
    return table


def make_classifier_arguments(features, positive, labels):
    """Return (X, y, positive label) for `features`, the mask `positive` and a pair of `labels`."""
    X = pd.DataFrame(features).add_prefix("feature_")
    return X, pd.Series(np.where(positive, *labels), name="group"), labels[0]


def compute_metrics(positive, predicted):
    """Return (error rate, LR+, LR-) for the boolean arrays `positive` and `predicted`."""
    true_positive_rate, false_positive_rate = (
        predicted[positive].mean(),
        predicted[~positive].mean(),
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        return (
            np.mean(predicted != positive),
            true_positive_rate / false_positive_rate,
            (1 - true_positive_rate) / (1 - false_positive_rate),
        )


def assert_metrics_for_both_labels(classifier, X, y, metrics):
    """Assert that `classifier` gives `metrics` on `X` and `y` when the positive label is "USA".

    Also assert the metrics for the other label, which swaps and inverts the likelihood ratios.
    """
    error, lr_pos, lr_neg = metrics
    assert_close(classifier(X, y, "USA"), metrics, rtol=1e-5, name="(error, LR+, LR-)")
    swapped = (error, 1 / lr_neg, 1 / lr_pos)
    name = 'with positive="non-USA", (error, LR+, LR-)'
    assert_close(classifier(X, y, "non-USA"), swapped, rtol=1e-5, name=name)


def assert_prepared(answer, raw, X, y):
    """Assert that `answer` is (`X`, `y`), and return its X. Columns not in `raw` are ignored."""
    got_X, got_y = unpack_answer(answer, "X", "y")
    assert_close(got_X, X, name="X")
    extra_columns = [name for name in got_X if name in raw and name not in X]
    if extra_columns:
        raise Mismatch("X has columns that a classifier must not be given", got=str(extra_columns))
    if not np.array_equal(got_y, y):
        assert_close(got_y, y.tolist(), name="y")  # slower, but describes the mismatch
    return got_X
