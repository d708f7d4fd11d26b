"""Terms of exact posteriors, and the points and grids on which answers are compared with them.

The log densities accept numbers or arrays, so one formula works for both `assert_model` and `Grid`.
They omit constants, and use plain NumPy because a call to `scipy.stats` is thirty times as slow.
"""

import numpy as np


def compute_normal_logpdf(x, mean, sd):
    """Return the log density of Normal(`mean`, `sd`) at `x`, up to a constant."""
    return -np.log(sd) - ((x - mean) / sd) ** 2 / 2


def compute_gamma_logpdf(x, shape, rate):
    """Return the log density of Gamma(`shape`, `rate`) at `x`, up to a constant."""
    return (shape - 1) * np.log(x) - rate * x


def restrict_to_positive(parameter, log_density):
    """Return `log_density` where `parameter` is positive, and -inf elsewhere."""
    return np.where(parameter > 0, log_density, -np.inf)


def build_regression_log_likelihood(x, y):
    """Return the log likelihood function of `y` ~ Normal(intercept + slope `x`, sigma).

    It uses sufficient statistics, so its cost on a grid does not depend on the number of rows.
    """
    row_count, x_mean, y_mean = len(y), np.mean(x), np.mean(y)
    (xx, xy), (_, yy) = np.cov(x, y, ddof=0)

    def compute_log_likelihood(intercept, slope, sigma):
        offset = y_mean - intercept - slope * x_mean
        mean_square = offset**2 + yy - 2 * slope * xy + slope**2 * xx
        return restrict_to_positive(
            sigma, -row_count * (np.log(sigma) + mean_square / (2 * sigma**2))
        )

    return compute_log_likelihood


def make_points(**columns):
    """Transpose `columns` into one dict per point.

    `make_points(mu=[1, 2], sigma=[3, 4])` is `[{"mu": 1.0, "sigma": 3.0}, {"mu": 2.0, ...}]`.
    """
    rows = zip(*columns.values(), strict=True)
    return [dict(zip(columns, map(float, row), strict=True)) for row in rows]


def build_lookup_model(names, log_densities):
    """Return the `log_density` and `points` arguments of `assert_model`, from a lookup table.

    `log_densities` maps a tuple of values of the parameters `names` to a log density. A public
    check can then test a model without containing its formula. A point that is not in the table
    gets -inf, and the assertion skips it.
    """

    def compute_log_density(**point):
        return log_densities.get(tuple(point[name] for name in names), -np.inf)

    return compute_log_density, [
        dict(zip(names, map(float, row), strict=True)) for row in log_densities
    ]


def make_axis(center, half_width, size=61):
    """Return a `Grid` axis of `size` points, spanning `half_width` on each side of `center`."""
    return np.linspace(center - half_width, center + half_width, size)
