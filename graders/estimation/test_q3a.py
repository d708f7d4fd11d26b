"""q3a. Counting."""

from functools import cache

import numpy as np
import pandas as pd

from fairmark import assert_close, check

read_csv_cached = cache(pd.read_csv)


def generate_experiment(rng, counts):
    """Return a shuffled table like the real one. `counts` maps each condition to (k, n)."""
    rows = [(f"Condition {c}", bool(i < k)) for c, (k, n) in counts.items() for i in range(n)]
    condition, response = zip(*(rows[i] for i in rng.permutation(len(rows))), strict=True)
    row = np.arange(len(rows))
    id_columns = {"submission_id": row // 5, "vignette": row % 5 + 1}
    return pd.DataFrame(id_columns | {"condition": condition, "response": response})


@check(points=1)
def test_example(student, data_dir):
    """kof_counts matches the worked example"""
    assert_close(
        student.kof_counts(read_csv_cached(data_dir / "king_of_france.csv")), (7, 75, 3, 79)
    )


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """kof_counts is right for other experiments, even if a condition has no true answer"""
    for k1 in [rng.integers(1, 6), 0]:
        counts = {c: (rng.integers(12, 20), rng.integers(21, 30)) for c in [0, 6, 9, 10]}
        counts[1] = k1, rng.integers(31, 40)
        assert_close(student.kof_counts(generate_experiment(rng, counts)), (*counts[0], *counts[1]))
