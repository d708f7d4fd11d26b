"""q4d. Standardised features."""

import numpy as np
import pandas as pd
from labelled_data import read_pima

from fairmark import Mismatch, assert_boxes, assert_close, assert_labelled, check


def assert_either_divisor(got, expected):
    """Assert that `got` is `expected`, standardised with the divisor n, or the same with n - 1."""
    try:
        assert_close(got, expected, atol=1e-6)
    except Mismatch:
        assert_close(got, expected * np.sqrt(1 - 1 / len(expected)), atol=1e-6)


def generate_measurements(rng, row_count):
    """Return a table of `row_count` rows and three skewed columns of unequal scale."""
    values = rng.gamma(3, [40, 0.2, 5], (row_count, 3)) + rng.uniform(-20, 20, 3)
    return pd.DataFrame(values, columns=["insulin", "ratio", "age"])


@check(points=1)
def test_standardize_examples(student):
    """standardize_features gives each column mean 0 and standard deviation 1"""
    got = student.standardize_features(pd.DataFrame({"a": [1.0, 1, 5, 5], "b": [90.0, 70, 70, 90]}))
    assert_either_divisor(got, pd.DataFrame({"a": [-1, -1, 1, 1], "b": [1, -1, -1, 1]}))
    got = student.standardize_features(pd.DataFrame({"c": [0.0, 0, 0, 0, 10]}))
    assert_either_divisor(got, pd.DataFrame({"c": [-0.5, -0.5, -0.5, -0.5, 2]}))


@check(points=1, hidden=True)
def test_standardize_fresh(student, rng):
    """standardize_features is right for other tables"""
    X = generate_measurements(rng, 15)
    assert_either_divisor(student.standardize_features(X), (X - X.mean()) / X.std(ddof=0))


@check(points=1)
def test_boxes(student, data_dir):
    """plot_feature_boxes draws the five Pima features on one labelled vertical axis"""
    X, _ = read_pima(data_dir)
    figure = student.plot_feature_boxes(X)
    assert_boxes(figure, X, one_axis=True, vertical=True)
    assert_labelled(figure)


@check(points=1, hidden=True)
def test_other_boxes(student, rng):
    """plot_feature_boxes shows the columns that it is given"""
    X = generate_measurements(rng, 60)
    assert_boxes(student.plot_feature_boxes(X), X, one_axis=True, vertical=True)
