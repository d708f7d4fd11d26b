"""Avocado sales: the handout's four points, and simulated data whose fit is known in advance."""

import numpy as np
import pandas as pd
from random_data import standardize_values

from fairmark import assert_line, assert_points

PARAMETERS = ("intercept", "slope", "sigma")
FOUR_POINTS = np.array([8.0, 10, 12, 14]), np.array([1.9, 1.4, 1.5, 1.0])
FOUR_POINTS_FIT = (2.88, -0.13, 0.13416)
AVOCADO_FIT = (2.565098, -0.1024293, 0.3270364)
X_MEAN, X_SD = 11.3, 2.3
FIT_TOLERANCE = {"rtol": 0, "atol": 1e-3}


def simulate_sales(rng, row_count, fit):
    """Return `row_count` log volumes and prices whose MLE is exactly `fit`.

    `fit` is (intercept, slope, sigma).
    """
    intercept, slope, sigma = fit
    z, noise = standardize_values(rng.normal(size=row_count)), rng.gamma(6, size=row_count)
    residuals = sigma * standardize_values(noise - z * np.mean(z * noise))
    x = X_MEAN + X_SD * z
    return x, intercept + slope * x + residuals


def generate_fit(rng):
    """Return an (intercept, slope, sigma) that is plausible but differs from the handout's."""
    return rng.uniform(3.2, 4), rng.uniform(-0.18, -0.13), rng.uniform(0.35, 0.5)


def make_prepared_table(x, y):
    """Return the table of q2a for the log volumes `x` and the prices `y`."""
    return pd.DataFrame({"average_price": y, "total_volume_sold": np.exp(x)})


def assert_scatter_and_fit(figure, x, y, fit):
    """Assert that `figure` shows the points (`x`, `y`) and the line `fit`. Return that line."""
    assert_points(figure, x, y)
    return assert_line(figure, *fit[:2], x, name="the least-squares line")
