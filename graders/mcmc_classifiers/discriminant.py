"""Random data for LDA and QDA, on which accepted conventions agree and common mistakes differ."""

from functools import cache

import numpy as np
from labelled_data import LABELS, compute_metrics, make_classifier_arguments

MARGIN = 0.06  # no row is closer to a tie than this, in log odds, under any convention
EQUIVALENT_METHODS = {
    "lda": ["lda", "lda pooled by fixed priors", "lda pooled after correction"],
    "qda": ["qda"],
}


def compute_log_odds(features, positive, *, method, training_mask, equal_priors=False):
    """Return each row's log odds of being `positive`, for each divisor and each kind of prior.

    `method` names the classifier of `features`, and `equal_priors` omits the prior odds. All the
    folds are fitted at once: `training_mask[i, j]` says whether row j is used to predict row i.
    """
    row_count, feature_count = features.shape
    members = np.array([training_mask * positive, training_mask * ~positive])
    counts = members.sum(axis=2, keepdims=True)
    centred = features - features.mean(axis=0)
    means = members @ centred / counts
    squares = (centred[:, :, None] * centred[:, None, :]).reshape(row_count, -1)
    moments = (members @ squares / counts).reshape(2, row_count, feature_count, feature_count)
    covariances = moments - means[..., :, None] * means[..., None, :]
    counts = counts[..., 0]

    sample_sizes = counts
    if method != "qda":
        shares = counts / counts.sum(axis=0)
        weights = {
            "lda": shares,
            "lda pooled by fixed priors": np.array([[positive.mean()], [1 - positive.mean()]]),
            "lda pooled after correction": shares * counts / (counts - 1),
            "unweighted lda": np.full(counts.shape, 0.5),
        }[method]
        covariances = np.sum(weights[..., None, None] * covariances, axis=0, keepdims=True)
        sample_sizes = counts.mean(axis=0)
    deviations = (centred - means)[..., None]
    distances = np.sum(deviations * np.linalg.solve(covariances, deviations), axis=(2, 3))
    log_determinants = np.linalg.slogdet(covariances).logabsdet

    priors = [counts[0] / counts[1], positive.sum() / (~positive).sum()]
    log_odds = []
    for inflation in [1, sample_sizes / (sample_sizes - 1)]:
        scores = -(distances / inflation + log_determinants + feature_count * np.log(inflation)) / 2
        log_odds += [scores[0] - scores[1] + (0 if equal_priors else np.log(p)) for p in priors]
    return np.array(log_odds)


def compute_unambiguous_metrics(features, positive, method, leave_out, rng):
    """Return the metrics of `method` on `features` and `positive`, or None if they are ambiguous.

    They are ambiguous if a row is within `MARGIN` of a tie, or if a wrong method gives the same
    metrics. `leave_out` selects leave-one-out cross-validation.
    """
    row_count = len(positive)
    correct_options = {"method": method, "training_mask": 1 - leave_out * np.eye(row_count)}
    odds = np.vstack(
        [
            compute_log_odds(features, positive, **correct_options | {"method": m})
            for m in EQUIVALENT_METHODS[method]
        ]
    )
    if np.any(odds * np.sign(odds[0]) < MARGIN):
        return None
    metrics = compute_metrics(positive, odds[0] > 0)
    wrong_options = [
        {"method": other} for other in ["lda", "qda", "unweighted lda"] if other != method
    ]
    wrong_options += [
        {"equal_priors": True},
        {"training_mask": 1 - (not leave_out) * np.eye(row_count)},
    ]
    if leave_out:
        fold_assignments = (rng.permutation(row_count) % 10 for _ in range(5))
        wrong_options += [
            {"training_mask": 1.0 * (fold[:, None] != fold)} for fold in fold_assignments
        ]
    for wrong_option in wrong_options:
        wrong_odds = compute_log_odds(features, positive, **correct_options | wrong_option)
        if compute_metrics(positive, wrong_odds[0] > 0) == metrics:
            return None
    return metrics if all(0 < value < np.inf for value in metrics) else None


def generate_two_classes(rng, positive_count, negative_count):
    """Return (features, positive) for classes of `positive_count` and `negative_count` rows.

    The classes overlap and have unequal spread. Two columns are nearly collinear, as the cars'
    prices are.
    """
    positive = rng.permutation(positive_count + negative_count) < positive_count
    latent = rng.normal(size=(len(positive), 3))
    latent[positive] = latent[positive] * rng.permutation([0.6, 1.3, 1.8]) + [0.7, 1.5, -0.7]
    mixing = [[0.3, 0.3, 0.1], [0, 0.008, 0], [0, 0, 0.2]]
    noise = rng.normal(0, 0.25, (len(positive), 2))
    return rng.uniform(2, 6, 5) + np.hstack([latent @ mixing, noise]), positive


@cache
def generate_classification_cases(seed, method, leave_out):
    """Return two pairs ((X, y, positive), metrics) for `seed`, `method` and `leave_out`.

    The positive class is the minority in the first and the majority in the second.
    """
    rng = np.random.default_rng(seed)
    cases = []
    for labels, counts in zip(LABELS, [(14, 28), (26, 13)], strict=True):
        metrics = None
        while metrics is None:
            features, positive = generate_two_classes(rng, *counts)
            metrics = compute_unambiguous_metrics(features, positive, method, leave_out, rng)
        cases.append((make_classifier_arguments(features, positive, labels), metrics))
    return cases
