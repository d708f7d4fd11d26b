"""q3a. The cars, confusion tables and metrics."""

import numpy as np
from labelled_data import (
    CAR_FEATURES,
    LABELS,
    assert_prepared,
    generate_perturbed_table,
    read_cars,
    read_table,
)

from fairmark import Mismatch, assert_close, check


def assert_cars(answer, raw, X, y):
    """Assert that `answer` is (`X`, `y`) from the table `raw`, with the columns in order."""
    names = [name for name in assert_prepared(answer, raw, X, y) if name in CAR_FEATURES]
    if names != CAR_FEATURES:
        raise Mismatch("the columns of X are not in the order asked for", got=str(names))


@check(points=1)
def test_cars(student, data_dir):
    """prepare_cars gives the 15 logged columns and the origin of all 93 cars"""
    raw = read_table(data_dir / "Cars93.csv")
    assert_cars(student.prepare_cars(raw), raw, *read_cars(data_dir))


@check(points=1, hidden=True)
def test_other_cars(student, data_dir, rng):
    """prepare_cars works on the table that it is given"""
    raw = generate_perturbed_table(data_dir / "Cars93.csv", rng.integers(2**32))
    assert_cars(student.prepare_cars(raw), raw, np.log(raw[CAR_FEATURES]), raw["Origin"])


@check(points=1)
def test_table_example(student):
    """confusion_table has predictions in rows, the truth in columns and the positive class first"""
    truth = np.repeat(["Yes", "No", "Yes", "No"], [6, 1, 2, 11])
    predicted = np.repeat(["Yes", "No"], [7, 13])
    assert_close(student.confusion_table(truth, predicted, "Yes"), [[6, 1], [2, 11]])
    assert_close(student.confusion_table(truth, predicted, "No"), [[11, 2], [1, 6]])


@check(points=1, hidden=True)
def test_other_tables(student, rng):
    """confusion_table is right for other labels, and when one label is never predicted"""
    for positive, negative in LABELS:
        for rows in [(1, 1), (0, 1), (1, 0)]:
            table = rng.choice(np.arange(1, 15), (2, 2), replace=False) * np.c_[list(rows)]
            cells = rng.permutation(np.repeat(range(4), table.ravel()))
            truth, predicted = (
                np.where(cells % 2, negative, positive),
                np.where(cells // 2, negative, positive),
            )
            assert_close(student.confusion_table(truth, predicted, positive), table)


@check(points=1)
def test_metrics_examples(student):
    """classifier_metrics matches the worked example, and gives inf for a positive number over 0"""
    assert_close(student.classifier_metrics(np.array([[6, 1], [2, 11]])), (0.15, 9, 3 / 11))
    assert_close(student.classifier_metrics(np.array([[3, 0], [1, 6]])), (0.1, np.inf, 0.25))


@check(points=1, hidden=True)
def test_other_metrics(student, reference, rng):
    """classifier_metrics is right for other tables, empty cells and empty rows included"""
    for empty in [[], [0], [1], [2], [3], [0, 1], [2, 3], [1, 2]]:
        table = rng.choice(np.arange(1, 60), (2, 2), replace=False)
        table.flat[empty] = 0
        assert_close(student.classifier_metrics(table), reference.classifier_metrics(table))
