"""Order statistics, and the range of values that the standard quantile definitions give."""

import numpy as np


def get_order_statistics(values, ranks):
    """Return the sorted `values` at the 1-based `ranks`, which are clipped to the valid range."""
    return np.sort(values)[np.clip(np.array(ranks, dtype=int), 1, len(values)) - 1]


def compute_quantile_range(values, p):
    """Return the lowest and the highest accepted `p` quantile of `values`.

    For S values, every standard definition uses a rank between S p and S p + 1.
    """
    rank = len(values) * p
    return get_order_statistics(values, [np.floor(rank - 1e-6), np.ceil(rank + 1e-6) + 1])
