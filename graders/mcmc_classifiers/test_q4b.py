"""q4b. KNN, cross-validated."""

from functools import cache

import numpy as np
from labelled_data import LABELS, make_classifier_arguments, read_pima

from fairmark import assert_close, check


@cache
def generate_knn_cases(seed):
    """Return arguments of knn_loocv for `seed`.

    The features have unequal scales. They are continuous, so no two distances are equal.
    """
    rng = np.random.default_rng(seed)
    cases = []
    for labels, positive_count, k_list in zip(
        LABELS, [12, 23], [[7, 1, 29, 3], [11, 5]], strict=True
    ):
        positive = rng.permutation(36) < positive_count
        features = (rng.normal(size=(36, 4)) + 0.8 * positive[:, None]) * [20, 14, 9, 0.3] + 100
        cases.append((np.array(k_list), *make_classifier_arguments(features, positive, labels)))
    return cases


@check(points=1)
def test_example(student, data_dir):
    """knn_loocv is right for the Pima data with k_list = [117, 31]"""
    got = student.knn_loocv(np.array([117, 31]), *read_pima(data_dir), "Yes")
    assert_close(got, [[0.34, np.nan, 1], [0.24, 4.714286, 0.559322]], rtol=1e-5)


@check(points=3, hidden=True)
def test_fresh(student, reference, rng):
    """knn_loocv is right for other data, other labels and other K"""
    for case in generate_knn_cases(rng.integers(2**32)):
        assert_close(student.knn_loocv(*case), reference.knn_loocv(*case))
