"""q4c. Choosing K."""

import numpy as np

from fairmark import assert_close, assert_curve, assert_labelled, assert_line, check

KEYS = ["best_k", "min_error", "lr_pos_min", "lr_pos_max", "lr_neg_min", "lr_neg_max"]


def assert_error_plot(plot, k_list, baseline, rng):
    """Assert that `plot` draws errors against `k_list`, and `baseline`. Return its figure."""
    errors = baseline * rng.uniform(0.6, 0.95, len(k_list))
    figure = plot(k_list, errors, baseline)
    assert_curve(figure, errors, k_list, name="the error curve")
    assert_line(figure, baseline, name="the baseline")
    return figure


@check(points=1)
def test_summary_examples(student):
    """knn_summary matches the worked example, and copes when no LR+ is finite"""
    metrics = np.array([(0.3, 2, 0.6), (0.2, 4, 0.5), (0.2, np.inf, 0.7)])
    expected = dict(zip(KEYS, [3, 0.2, 2, 4, 0.5, 0.7], strict=True))
    assert_close(student.knn_summary(np.array([1, 3, 5]), metrics), expected)

    metrics = np.array([(0.3, np.inf, 0.9), (0.34, np.nan, 1)])
    expected = dict(zip(KEYS, [99, 0.3, np.nan, np.nan, 0.9, 1], strict=True))
    assert_close(student.knn_summary(np.array([99, 117]), metrics), expected)


@check(points=2, hidden=True)
def test_summary_fresh(student, reference, rng):
    """knn_summary is right for ties, unsorted K and ratios that are not finite"""
    k_list = np.array([15, 21, 3, 9, 27, 1, 33]) + 2 * rng.integers(10)
    metrics = rng.uniform([0.2, 1.5, 0.3], [0.4, 9, 0.9], (7, 3))
    ties, non_finite, no_lr_neg = metrics.copy(), metrics.copy(), metrics.copy()
    ties[[1, 3, 4], 0] = rng.uniform(0.1, 0.19)
    non_finite[[0, 2], 1] = np.nan, np.inf
    non_finite[[1, 4, 6], 2] = np.inf, np.nan, 0
    no_lr_neg[:, 2] = np.nan
    for table in [metrics, ties, non_finite, no_lr_neg]:
        assert_close(student.knn_summary(k_list, table), reference.knn_summary(k_list, table))


@check(points=1)
def test_plot(student, rng):
    """plot_knn_error draws the errors and the baseline, on labelled axes"""
    assert_labelled(assert_error_plot(student.plot_knn_error, np.arange(1, 26, 2), 0.34, rng))


@check(points=1, hidden=True)
def test_other_plot(student, rng):
    """plot_knn_error shows the K, the errors and the baseline that it is given"""
    k_list = np.sort(rng.choice(np.arange(3, 40, 2), 9, replace=False))
    assert_error_plot(student.plot_knn_error, k_list, rng.uniform(0.38, 0.48), rng)
