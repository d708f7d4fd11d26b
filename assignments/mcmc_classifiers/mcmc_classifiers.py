"""Metropolis-Hastings, LDA, QDA and KNN. README.md has the questions in full."""

# %%
import math
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import NearestNeighbors

Metrics = tuple[float, float, float]  # error rate, LR+, LR-


# %% q1
def discrete_posterior(thetas: np.ndarray, prior: np.ndarray, n: int, x: int) -> np.ndarray:
    """P(theta | x) for each of `thetas`, when x ~ Binomial(n, theta).

    P(theta_i | x) = prior_i P(x | theta_i) / sum_j prior_j P(x | theta_j)
    """
    raise NotImplementedError  # replace this line with your code


# %% q2a
def toll_likelihood(x: int, lam: float, m: int) -> float:
    """P(x | lam, m) = C(m, x) p^x (1 - p)^(m - x), with p = 1 - exp(-lam / (240 m))."""
    raise NotImplementedError  # replace this line with your code


q2a_written = r"""
"""  # your answer goes between the quotes

# %% q2b
M_PRIOR = {8: 4 / 7, 9: 2 / 7, 10: 1 / 7}


def toll_log_posterior(lam: float, m: int, x: int, lam_max: float) -> float:
    """log P(m) + log P(x | lam, m), up to a constant.

    It is -inf unless 0 < lam < lam_max and m is 8, 9 or 10.
    """
    raise NotImplementedError  # replace this line with your code


# %% q2c
def toll_mcmc(
    x: int, n_steps: int, thin: int, step: float, lam_max: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Make `n_steps` Metropolis-Hastings transitions from lam = 240 x, m = 8.

    Propose lam' = lam + Uniform(-step, step) together with m' (9 from 8 or 10; 8 or 10 from 9),
    and accept both with probability

        min(1, posterior(lam', m') q(m | m') / (posterior(lam, m) q(m' | m))).

    Return (lam_draws, m_draws): one state of every `thin`, so n_steps // thin of each.
    """
    raise NotImplementedError  # replace this line with your code


q2c_written = r"""
"""  # your answer goes between the quotes


# %% q2d
def marginal_m(m_draws: np.ndarray) -> np.ndarray:
    """The shares of the draws at which m is 8, 9 and 10, in that order."""
    raise NotImplementedError  # replace this line with your code


q2d_written = r"""
"""  # your answer goes between the quotes


# %% q2e
def plot_lambda_boxes(samples: dict[int, np.ndarray]) -> Figure:
    """Side-by-side box plots of lam, one for each x. `samples` maps x to its draws."""
    raise NotImplementedError  # replace this line with your code


q2e_written = r"""
"""  # your answer goes between the quotes

# %% q3a
CAR_FEATURES = [
    "Min.Price", "Price", "Max.Price", "MPG.city", "MPG.highway", "EngineSize", "Horsepower", "RPM",
    "Rev.per.mile", "Fuel.tank.capacity", "Length", "Wheelbase", "Width", "Turn.circle", "Weight",
]  # fmt: skip


def prepare_cars(raw: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """(X, y) for every car: the natural logs of CAR_FEATURES, under those names, and Origin."""
    raise NotImplementedError  # replace this line with your code


def confusion_table(truth: np.ndarray, predicted: np.ndarray, positive: str) -> np.ndarray:
    """[[n11, n12], [n21, n22]]: rows are predictions, columns the truth, `positive` first."""
    raise NotImplementedError  # replace this line with your code


def classifier_metrics(table: np.ndarray) -> Metrics:
    """(error rate, LR+, LR-) of a confusion table. A positive number over 0 is inf; 0/0 is nan.

    LR+ = (n11 / (n11 + n21)) / (n12 / (n12 + n22))
    LR- = (n21 / (n11 + n21)) / (n22 / (n12 + n22))
    """
    raise NotImplementedError  # replace this line with your code


q3a_written = r"""
"""  # your answer goes between the quotes


# %% q3b
def lda_metrics(X: pd.DataFrame, y: pd.Series, positive: str) -> Metrics:
    """The metrics of LDA on its own training data, with class priors from the data."""
    raise NotImplementedError  # replace this line with your code


# %% q3c
def qda_metrics(X: pd.DataFrame, y: pd.Series, positive: str) -> Metrics:
    """The metrics of QDA on its own training data: priors from the data, no regularisation.

    With scikit-learn, pass tol=1e-12: the three prices are nearly collinear.
    """
    raise NotImplementedError  # replace this line with your code


q3c_written = r"""
"""  # your answer goes between the quotes


# %% q3d
def lda_loocv_metrics(X: pd.DataFrame, y: pd.Series, positive: str) -> Metrics:
    """The metrics of LDA when each row is predicted by a model fitted to all the others."""
    raise NotImplementedError  # replace this line with your code


def qda_loocv_metrics(X: pd.DataFrame, y: pd.Series, positive: str) -> Metrics:
    """The metrics of QDA when each row is predicted by a model fitted to all the others."""
    raise NotImplementedError  # replace this line with your code


# Which predicts new cars better: "lda" or "qda"?
q3d_choice = ...  # replace the dots with your choice

q3d_written = r"""
"""  # your answer goes between the quotes

# %% q4a
PIMA_FEATURES = ["glu", "bp", "skin", "bmi", "ped"]


def prepare_pima(raw: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """(X, y): the columns PIMA_FEATURES as they are, and the column `type`."""
    raise NotImplementedError  # replace this line with your code


def class_counts(y: pd.Series) -> dict[str, int]:
    """How many times each label occurs."""
    raise NotImplementedError  # replace this line with your code


def baseline_error(y: pd.Series) -> float:
    """The error rate of always predicting the commonest label."""
    raise NotImplementedError  # replace this line with your code


# %% q4b
def knn_loocv(k_list: np.ndarray, X: pd.DataFrame, y: pd.Series, positive: str) -> np.ndarray:
    """Leave-one-out metrics of KNN: one row (error rate, LR+, LR-) for each K, in the order given.

    The K nearest other rows, by Euclidean distance on X as it is, have one vote each.
    """
    raise NotImplementedError  # replace this line with your code


# %% q4c
def knn_summary(k_list: np.ndarray, metrics: np.ndarray) -> dict[str, float]:
    """Summarise what knn_loocv returned.

    best_k, min_error        the smallest K that has the least error, and that error
    lr_pos_min, lr_pos_max   the range of the finite values of LR+; nan if there are none
    lr_neg_min, lr_neg_max   the same for LR-
    """
    raise NotImplementedError  # replace this line with your code


def plot_knn_error(k_list: np.ndarray, errors: np.ndarray, baseline: float) -> Figure:
    """The error rate against K, with the baseline as a horizontal line."""
    raise NotImplementedError  # replace this line with your code


q4c_written = r"""
"""  # your answer goes between the quotes


# %% q4d
def standardize_features(X: pd.DataFrame) -> pd.DataFrame:
    """Each column minus its mean, over its standard deviation, under the same name."""
    raise NotImplementedError  # replace this line with your code


def plot_feature_boxes(X: pd.DataFrame) -> Figure:
    """A box plot of each column of X as it is given, side by side on one vertical axis."""
    raise NotImplementedError  # replace this line with your code


q4d_written = r"""
"""  # your answer goes between the quotes


# %% q5a
def toll_log_likelihood(lam: np.ndarray, x: int, m: int = 10) -> np.ndarray:
    """log P(x | lam, m) at each value of `lam`, with or without the constant log C(m, x)."""
    raise NotImplementedError  # replace this line with your code


def plot_log_likelihood(x: int) -> Figure:
    """The log likelihood against lam for m = 10, over a range that holds its maximum."""
    raise NotImplementedError  # replace this line with your code


q5a_written = r"""
"""  # your answer goes between the quotes


# %% q5b
def toll_mle(x: int, m: int = 10) -> float:
    """The value of lam that maximises the likelihood; inf when x = m."""
    raise NotImplementedError  # replace this line with your code


q5b_written = r"""
"""  # your answer goes between the quotes

# %% report
if __name__ == "__main__":
    # Problems 1 and 2. The eight long chains take minutes: shorten them while you experiment.
    Path("figures").mkdir(exist_ok=True)
    thetas = np.array([1 / 4, 1 / 2, 3 / 4])
    print("q1: posterior", discrete_posterior(thetas, np.full(3, 1 / 3), 10, 4))

    rng = np.random.default_rng(2024)
    traces, panels = plt.subplots(4, 2, figsize=(10, 8), sharex=True, sharey="row")
    for column, step in zip(panels.T, [10, 2000], strict=True):
        samples = {}
        for panel, x in zip(column, [2, 4, 6, 8], strict=True):
            lam_draws, m_draws = toll_mcmc(x, 5_000_000, 1000, step, 10_000, rng)
            samples[x] = np.asarray(lam_draws)
            mean, sd, shares = samples[x].mean(), samples[x].std(), marginal_m(np.asarray(m_draws))
            print(f"q2: step {step:4}, x = {x}: lam {mean:4.0f} (sd {sd:4.0f}), P(m) = {shares}")
            panel.plot(lam_draws, linewidth=0.4)
            panel.set_title(f"x = {x}, step = {step}", fontsize="medium")
        plot_lambda_boxes(samples).figure.savefig(f"figures/q2e_step_{step}.png")
    traces.supxlabel("kept draw")
    traces.supylabel(r"$\lambda$ (vehicles an hour)")
    traces.tight_layout()
    traces.savefig("figures/q2c_traces.png")

# %% report
if __name__ == "__main__":
    # Problem 3
    X, y = prepare_cars(pd.read_csv("data/Cars93.csv"))
    results = {
        "q3b: LDA, training": lda_metrics(X, y, "USA"),
        "q3c: QDA, training": qda_metrics(X, y, "USA"),
        "q3d: LDA, leave-one-out": lda_loocv_metrics(X, y, "USA"),
        "q3d: QDA, leave-one-out": qda_loocv_metrics(X, y, "USA"),
    }
    print(pd.DataFrame(results, index=["error", "LR+", "LR-"]).T.round(3))

# %% report
if __name__ == "__main__":
    # Problem 4
    Path("figures").mkdir(exist_ok=True)
    X, y = prepare_pima(pd.read_csv("data/Pima.tr.csv"))
    print(f"q4a: {class_counts(y)}, baseline error {baseline_error(y):.2f}")
    k_list = np.arange(1, 126, 2)
    summaries = {}
    for name, features in [("raw", X), ("standardised", standardize_features(X))]:
        metrics = np.asarray(knn_loocv(k_list, features, y, "Yes"))
        summaries[f"q4: {name}"] = knn_summary(k_list, metrics)
        curve = plot_knn_error(k_list, metrics[:, 0], baseline_error(y))
        curve.figure.savefig(f"figures/q4c_{name}.png")
        plot_feature_boxes(features).figure.savefig(f"figures/q4d_{name}.png")
    print(pd.DataFrame(summaries).round(4))

# %% report
if __name__ == "__main__":
    # Problem 5, graduate track
    Path("figures").mkdir(exist_ok=True)
    plot_log_likelihood(6).figure.savefig("figures/q5a.png")
    for x in range(10):
        print(f"q5b: x = {x}, MLE of lam {toll_mle(x):6.1f}")
