"""Data for the figure tests, and a helper that draws it."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy import stats

matplotlib.use("agg")

RNG = np.random.default_rng(5)
VALUES = RNG.gamma(20, 1 / 5.25, 500)
COUNTS, EDGES = np.histogram(VALUES, 12)
CENTRES, WIDTH = (EDGES[1:] + EDGES[:-1]) / 2, EDGES[1] - EDGES[0]
K = np.array([1.0, 3, 5, 9, 15, 25])
VOLUME = np.exp(RNG.normal(11, 2, 300))
X = np.log(VOLUME)
PRICE = (2.5 - 0.1 * X + RNG.normal(0, 0.3, 300)).round(2)
SLOPE, INTERCEPT = np.polyfit(X, PRICE, 1)
TABLE = pd.DataFrame({"a": VALUES[:40], "b": 3 * VALUES[40:80], "c": VALUES[80:120] + 4})
DENSITY = stats.gamma(20, scale=1 / 5.25).pdf


def compute_width(kappa, z=1.959964):
    return 2 * z / np.sqrt(10 + kappa)


def compute_loglik(lam):
    with np.errstate(divide="ignore"):
        return 6 * np.log(-np.expm1(-lam / 2400)) - 4 * lam / 2400


def draw_figure(code):
    """Run `code` with a new `fig` and `ax` and this module's names; return the current figure."""
    fig, ax = plt.subplots()
    exec(code, globals() | {"fig": fig, "ax": ax, "sns": sns})
    fig = plt.gcf()
    plt.close("all")
    return fig
