"""q4a. The Pima data and a baseline."""

import numpy as np
import pandas as pd
from labelled_data import (
    LABELS,
    PIMA_FEATURES,
    assert_prepared,
    generate_perturbed_table,
    read_pima,
    read_table,
)

from fairmark import assert_close, check


def generate_label_cases(rng):
    """Yield (y, counts), with a majority label that sorts last, then first, then is "Yes"."""
    for labels in [*LABELS, ("Yes", "No")]:
        counts = [rng.integers(40, 80), rng.integers(5, 35)]
        shuffled = rng.permutation(np.repeat(labels, counts))
        first_rare = np.argmax(shuffled == labels[1])  # so that the first label is not the mode
        y = pd.Series(np.roll(shuffled, -first_rare), name="type")
        yield y, dict(zip(labels, counts, strict=True))


@check(points=0.5)
def test_pima(student, data_dir):
    """prepare_pima gives the five columns and the type of all 200 women"""
    raw = read_table(data_dir / "Pima.tr.csv")
    assert_prepared(student.prepare_pima(raw), raw, *read_pima(data_dir))


@check(points=1, hidden=True)
def test_other_women(student, data_dir, rng):
    """prepare_pima works on the table that it is given"""
    raw = generate_perturbed_table(data_dir / "Pima.tr.csv", rng.integers(2**32))
    assert_prepared(student.prepare_pima(raw), raw, raw[PIMA_FEATURES], raw["type"])


@check(points=0.5)
def test_counts(student, data_dir):
    """class_counts is right for all the women, and for the first ten"""
    _, y = read_pima(data_dir)
    assert_close(student.class_counts(y), {"No": 132, "Yes": 68})
    assert_close(student.class_counts(y[:10]), {"No": 7, "Yes": 3})


@check(points=0.5, hidden=True)
def test_other_counts(student, rng):
    """class_counts is right for other labels"""
    for y, counts in generate_label_cases(rng):
        assert_close(student.class_counts(y), counts)


@check(points=0.5)
def test_baseline(student, data_dir):
    """baseline_error is right for all the women, and for the first ten"""
    _, y = read_pima(data_dir)
    assert_close(student.baseline_error(y), 0.34)
    assert_close(student.baseline_error(y[:10]), 0.3)


@check(points=1, hidden=True)
def test_other_baselines(student, rng):
    """baseline_error is right whichever label is the commonest"""
    for y, counts in generate_label_cases(rng):
        assert_close(student.baseline_error(y), min(counts.values()) / len(y))
