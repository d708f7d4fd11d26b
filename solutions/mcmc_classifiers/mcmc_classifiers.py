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
    # BEGIN SOLUTION
    joint = prior * stats.binom.pmf(x, n, thetas)
    return joint / joint.sum()
    # END SOLUTION


# %% q2a
def toll_likelihood(x: int, lam: float, m: int) -> float:
    """P(x | lam, m) = C(m, x) p^x (1 - p)^(m - x), with p = 1 - exp(-lam / (240 m))."""
    # BEGIN SOLUTION
    p = -math.expm1(-lam / (240 * m))
    return math.comb(m, x) * p**x * (1 - p) ** (m - x)
    # END SOLUTION


# BEGIN SOLUTION
q2a_written = """
An hour has 240 periods of 15 seconds, and each booth gets 1/m of the traffic, so the number of
vehicles at one booth in one period is Poisson with mean r = lam / (240 m). The booth sees none
with probability exp(-r), and so at least one with probability p = 1 - exp(-r). Splitting a Poisson
stream at random gives independent streams, so the m booths are independent trials with the same p,
and P(x | lam, m) = C(m, x) p^x (1 - p)^(m - x). The coefficient depends on the unknown m, so it
cannot be dropped.
"""
# END SOLUTION

# %% q2b
M_PRIOR = {8: 4 / 7, 9: 2 / 7, 10: 1 / 7}


def toll_log_posterior(lam: float, m: int, x: int, lam_max: float) -> float:
    """log P(m) + log P(x | lam, m), up to a constant.

    It is -inf unless 0 < lam < lam_max and m is 8, 9 or 10.
    """
    # BEGIN SOLUTION
    if m not in M_PRIOR or not 0 < lam < lam_max:
        return -math.inf
    return math.log(M_PRIOR[m] * toll_likelihood(x, lam, m))
    # END SOLUTION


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
    # BEGIN SOLUTION
    lam_draws = np.empty(n_steps // thin)
    m_draws = np.empty(n_steps // thin, dtype=int)
    lam, m = 240.0 * x, 8
    log_density = toll_log_posterior(lam, m, x, lam_max)
    for kept in range(n_steps // thin):
        for _ in range(thin):
            new_lam, new_m, hastings = _propose(lam, m, step, rng)
            new_log_density = toll_log_posterior(new_lam, new_m, x, lam_max)
            if rng.random() < hastings * math.exp(new_log_density - log_density):
                lam, m, log_density = new_lam, new_m, new_log_density
        lam_draws[kept], m_draws[kept] = lam, m
    return lam_draws, m_draws
    # END SOLUTION


# BEGIN SOLUTION
def _propose(lam: float, m: int, step: float, rng: np.random.Generator) -> tuple[float, int, float]:
    """A proposed lam and m, and the Hastings factor q(m | new m) / q(new m | m)."""
    new_lam = lam + step * (2 * rng.random() - 1)
    if m == 9:
        return new_lam, 8 if rng.random() < 1 / 2 else 10, 2
    return new_lam, 9, 1 / 2


q2c_written = """
Both chains have the same stationary distribution; they differ in how fast they explore it. With
step = 10 a move changes lam by about 5, while the posterior sd is 480 to 2,000. A random walk needs
about (sd / 5)^2 moves to travel one sd, so five million transitions are worth only about 100, 35
and 7 independent draws at x = 2, 4 and 6, and fewer still at x = 8. The traces wander slowly, and
the summaries of lam change with the seed. Thinning saves memory but adds no information. With
step = 2,000 more proposals are rejected, but each accepted one crosses much of the posterior: the
5,000 kept draws are practically independent, and these are the ones to trust.
"""
# END SOLUTION


# %% q2d
def marginal_m(m_draws: np.ndarray) -> np.ndarray:
    """The shares of the draws at which m is 8, 9 and 10, in that order."""
    # BEGIN SOLUTION
    return np.array([np.mean(m_draws == m) for m in (8, 9, 10)])
    # END SOLUTION


# BEGIN SOLUTION
q2d_written = """
The prior is (0.571, 0.286, 0.143). The posterior is about (0.58, 0.28, 0.14) at x = 2,
(0.60, 0.27, 0.13) at x = 4, (0.65, 0.24, 0.10) at x = 6 and (0.79, 0.16, 0.05) at x = 8. A small x
says almost nothing about m, because a suitable lam explains it equally well for every m. As x
grows the posterior leans towards m = 8: with few idle booths a wide range of high rates fits the
data, and at x = m every high rate does. The figures for x = 8 therefore depend on lam_max.
"""
# END SOLUTION


# %% q2e
def plot_lambda_boxes(samples: dict[int, np.ndarray]) -> Figure:
    """Side-by-side box plots of lam, one for each x. `samples` maps x to its draws."""
    # BEGIN SOLUTION
    fig, ax = plt.subplots()
    ax.boxplot(list(samples.values()), tick_labels=list(samples))
    ax.set(xlabel="booths that saw a vehicle, $x$", ylabel=r"$\lambda$ (vehicles an hour)")
    return fig
    # END SOLUTION


# BEGIN SOLUTION
q2e_written = """
The posterior of lam moves up and widens as x grows: its mean and sd are about 830 and 480 at
x = 2, 1,660 and 760 at x = 4, and 3,100 and 1,300 at x = 6, each with a long right tail. It grows
faster than 240 x because a busy booth may have seen several vehicles. At x = 8 and m = 8 every
booth is busy and the likelihood rises with lam for ever, so the data give only a lower bound: the
box runs up to lam_max, and without that cap there would be no posterior at all.
"""
# END SOLUTION

# %% q3a
CAR_FEATURES = [
    "Min.Price", "Price", "Max.Price", "MPG.city", "MPG.highway", "EngineSize", "Horsepower", "RPM",
    "Rev.per.mile", "Fuel.tank.capacity", "Length", "Wheelbase", "Width", "Turn.circle", "Weight",
]  # fmt: skip


def prepare_cars(raw: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """(X, y) for every car: the natural logs of CAR_FEATURES, under those names, and Origin."""
    # BEGIN SOLUTION
    return np.log(raw[CAR_FEATURES]), raw["Origin"]
    # END SOLUTION


def confusion_table(truth: np.ndarray, predicted: np.ndarray, positive: str) -> np.ndarray:
    """[[n11, n12], [n21, n22]]: rows are predictions, columns the truth, `positive` first."""
    # BEGIN SOLUTION
    actual = np.asarray(truth) == positive
    called = np.asarray(predicted) == positive
    return np.array(
        [
            [np.sum(called & actual), np.sum(called & ~actual)],
            [np.sum(~called & actual), np.sum(~called & ~actual)],
        ]
    )
    # END SOLUTION


def classifier_metrics(table: np.ndarray) -> Metrics:
    """(error rate, LR+, LR-) of a confusion table. A positive number over 0 is inf; 0/0 is nan.

    LR+ = (n11 / (n11 + n21)) / (n12 / (n12 + n22))
    LR- = (n21 / (n11 + n21)) / (n22 / (n12 + n22))
    """
    # BEGIN SOLUTION
    table = np.asarray(table)
    error = 1 - table.trace() / table.sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        given_positive, given_negative = (table / table.sum(axis=0)).T
        lr_pos, lr_neg = given_positive / given_negative
    return error, lr_pos, lr_neg
    # END SOLUTION


# BEGIN SOLUTION
q3a_written = """
Let D be "truly positive" and + be "predicted positive". Bayes' rule gives
P(D | +) = P(+ | D) P(D) / P(+), and likewise for not D. Dividing one by the other cancels P(+):
P(D | +) / P(not D | +) = [P(+ | D) / P(+ | not D)] [P(D) / P(not D)]. So the posterior odds are
the prior odds times LR+ = P(+ | D) / P(+ | not D). The first column of the table estimates
P(+ | D) as n11 / (n11 + n21), and the second P(+ | not D) as n12 / (n12 + n22). The same steps for
a negative prediction give LR- = P(- | D) / P(- | not D), estimated by n21 / (n11 + n21) over
n22 / (n12 + n22).
"""
# END SOLUTION


# %% q3b
def lda_metrics(X: pd.DataFrame, y: pd.Series, positive: str) -> Metrics:
    """The metrics of LDA on its own training data, with class priors from the data."""
    # BEGIN SOLUTION
    predicted = LinearDiscriminantAnalysis().fit(X, y).predict(X)
    return classifier_metrics(confusion_table(y, predicted, positive))
    # END SOLUTION


# %% q3c
def qda_metrics(X: pd.DataFrame, y: pd.Series, positive: str) -> Metrics:
    """The metrics of QDA on its own training data: priors from the data, no regularisation.

    With scikit-learn, pass tol=1e-12: the three prices are nearly collinear.
    """
    # BEGIN SOLUTION
    predicted = QuadraticDiscriminantAnalysis(tol=1e-12).fit(X, y).predict(X)
    return classifier_metrics(confusion_table(y, predicted, positive))
    # END SOLUTION


# BEGIN SOLUTION
q3c_written = """
It seems to. QDA misclassifies 3 of the 93 cars and LDA 10; LR+ rises from 8.1 to 43.1 and LR- falls
from 0.117 to 0.043. But these are the cars that the models were fitted to. QDA estimates two
covariance matrices of 120 entries each, from 48 and 45 cars, where LDA estimates one, so it would
look better on the training data even if it had only fitted their noise.
"""
# END SOLUTION


# %% q3d
def lda_loocv_metrics(X: pd.DataFrame, y: pd.Series, positive: str) -> Metrics:
    """The metrics of LDA when each row is predicted by a model fitted to all the others."""
    # BEGIN SOLUTION
    lda = LinearDiscriminantAnalysis()
    predicted = cross_val_predict(lda, X.to_numpy(), y.to_numpy(), cv=LeaveOneOut())
    return classifier_metrics(confusion_table(y, predicted, positive))
    # END SOLUTION


def qda_loocv_metrics(X: pd.DataFrame, y: pd.Series, positive: str) -> Metrics:
    """The metrics of QDA when each row is predicted by a model fitted to all the others."""
    # BEGIN SOLUTION
    qda = QuadraticDiscriminantAnalysis(tol=1e-12)
    predicted = cross_val_predict(qda, X.to_numpy(), y.to_numpy(), cv=LeaveOneOut())
    return classifier_metrics(confusion_table(y, predicted, positive))
    # END SOLUTION


# Which predicts new cars better: "lda" or "qda"?
# BEGIN SOLUTION
q3d_choice = "lda"

q3d_written = """
The order is reversed. Left out, 13 cars are misclassified by LDA (14%, against 11% in training) and
23 by QDA (25%, against 3%). LDA also has the larger LR+ (6.4 against 3.1) and the smaller LR- (0.17
against 0.33). QDA has overfitted: fewer than 50 cars cannot pin down a 15 by 15 covariance matrix.
LDA's shared covariance may be biased, but it has far less variance, so LDA is the one to use.
"""
# END SOLUTION

# %% q4a
PIMA_FEATURES = ["glu", "bp", "skin", "bmi", "ped"]


def prepare_pima(raw: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """(X, y): the columns PIMA_FEATURES as they are, and the column `type`."""
    # BEGIN SOLUTION
    return raw[PIMA_FEATURES], raw["type"]
    # END SOLUTION


def class_counts(y: pd.Series) -> dict[str, int]:
    """How many times each label occurs."""
    # BEGIN SOLUTION
    return y.value_counts().to_dict()
    # END SOLUTION


def baseline_error(y: pd.Series) -> float:
    """The error rate of always predicting the commonest label."""
    # BEGIN SOLUTION
    return 1 - y.value_counts(normalize=True).max()
    # END SOLUTION


# %% q4b
def knn_loocv(k_list: np.ndarray, X: pd.DataFrame, y: pd.Series, positive: str) -> np.ndarray:
    """Leave-one-out metrics of KNN: one row (error rate, LR+, LR-) for each K, in the order given.

    The K nearest other rows, by Euclidean distance on X as it is, have one vote each.
    """
    # BEGIN SOLUTION
    # Asked about its own training data, kneighbors() leaves each row out of its own list.
    neighbours = NearestNeighbors(n_neighbors=max(k_list)).fit(X).kneighbors(return_distance=False)
    is_positive = np.asarray(y) == positive
    votes = is_positive[neighbours]
    tables = [confusion_table(is_positive, votes[:, :k].mean(axis=1) > 0.5, True) for k in k_list]
    return np.array([classifier_metrics(table) for table in tables])
    # END SOLUTION


# %% q4c
def knn_summary(k_list: np.ndarray, metrics: np.ndarray) -> dict[str, float]:
    """Summarise what knn_loocv returned.

    best_k, min_error        the smallest K that has the least error, and that error
    lr_pos_min, lr_pos_max   the range of the finite values of LR+; nan if there are none
    lr_neg_min, lr_neg_max   the same for LR-
    """
    # BEGIN SOLUTION
    errors, lr_pos, lr_neg = metrics.T
    min_error, best_k = min(zip(errors, k_list, strict=True))
    summary = {"best_k": best_k, "min_error": min_error}
    for name, ratios in [("lr_pos", lr_pos), ("lr_neg", lr_neg)]:
        finite = ratios[np.isfinite(ratios)]
        summary[f"{name}_min"] = min(finite, default=np.nan)
        summary[f"{name}_max"] = max(finite, default=np.nan)
    return summary
    # END SOLUTION


def plot_knn_error(k_list: np.ndarray, errors: np.ndarray, baseline: float) -> Figure:
    """The error rate against K, with the baseline as a horizontal line."""
    # BEGIN SOLUTION
    fig, ax = plt.subplots()
    ax.plot(k_list, errors, marker=".", label="KNN")
    ax.axhline(baseline, color="grey", linestyle="--", label="always the commonest class")
    ax.set(xlabel="neighbours, $K$", ylabel="leave-one-out error rate")
    ax.legend()
    return fig
    # END SOLUTION


# BEGIN SOLUTION
q4c_written = """
With two classes an odd number of votes cannot be tied, so every prediction is decided by the data
and none by a tie-breaking rule. The least error is 0.24, at K = 31, against a baseline of 0.34. LR+
runs from 1.94 to 4.71 and LR- from 0.55 to 1. A small K follows the noise. A large K averages over
most of the sample: from K = 117 everyone is predicted "No", the error is the baseline, LR- is 1 and
LR+ is 0/0.
"""
# END SOLUTION


# %% q4d
def standardize_features(X: pd.DataFrame) -> pd.DataFrame:
    """Each column minus its mean, over its standard deviation, under the same name."""
    # BEGIN SOLUTION
    return (X - X.mean()) / X.std()
    # END SOLUTION


def plot_feature_boxes(X: pd.DataFrame) -> Figure:
    """A box plot of each column of X as it is given, side by side on one vertical axis."""
    # BEGIN SOLUTION
    fig, ax = plt.subplots()
    ax.boxplot(X, tick_labels=X.columns)
    ax.set(xlabel="feature", ylabel="value")
    return fig
    # END SOLUTION


# BEGIN SOLUTION
q4d_written = """
On standardised features the least error falls from 0.24 to 0.22, at K = 35 (and 41). LR+ runs from
1.83 to 10.68 and LR- from 0.52 to 1. The box plots show why: glu has an sd of about 32 and ped of
0.3, so raw distances are mostly differences in glu, and ped has no say. After standardising, all
five count equally, and what bmi and ped know about diabetes is used. The gain is four women in 200,
with K chosen on the same data, so it is modest evidence: glu is the best single predictor anyway.
"""
# END SOLUTION


# %% q5a
def toll_log_likelihood(lam: np.ndarray, x: int, m: int = 10) -> np.ndarray:
    """log P(x | lam, m) at each value of `lam`, with or without the constant log C(m, x)."""
    # BEGIN SOLUTION
    rate = np.asarray(lam) / (240 * m)
    return x * np.log(-np.expm1(-rate)) - (m - x) * rate
    # END SOLUTION


def plot_log_likelihood(x: int) -> Figure:
    """The log likelihood against lam for m = 10, over a range that holds its maximum."""
    # BEGIN SOLUTION
    lam = np.linspace(20 * x, 1200 * x, 400)
    fig, ax = plt.subplots()
    ax.plot(lam, toll_log_likelihood(lam, x))
    ax.set(xlabel=r"$\lambda$ (vehicles an hour)", ylabel="log likelihood", title=f"$x$ = {x}")
    return fig
    # END SOLUTION


# BEGIN SOLUTION
q5a_written = """
The likelihood is C(m, x) p^x (1 - p)^(m - x), with 1 - p = exp(-lam / (240 m)). Its log is
log C(m, x) + x log(1 - exp(-lam / (240 m))) - (m - x) lam / (240 m). Now that m is known, the first
term is a constant. For 0 < x < m the second term goes to -inf as lam goes to 0, the third does as
lam grows, and both are concave, so there is exactly one maximum.
"""
# END SOLUTION


# %% q5b
def toll_mle(x: int, m: int = 10) -> float:
    """The value of lam that maximises the likelihood; inf when x = m."""
    # BEGIN SOLUTION
    return math.inf if x == m else 240 * m * math.log(m / (m - x))
    # END SOLUTION


# BEGIN SOLUTION
q5b_written = """
The binomial MLE is p = x / m, and p increases with lam, so the MLE of lam solves
1 - exp(-lam / (240 m)) = x / m: lam = -240 m log(1 - x / m). At x = 10 the likelihood is p^10,
which rises towards 1 as lam grows and never reaches it, so there is no finite maximum. When every
booth is busy the data show that traffic is heavy, but not how heavy.
"""
# END SOLUTION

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
