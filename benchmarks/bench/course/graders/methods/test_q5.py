import numpy as np
from labelled_data import generate_two_classes

from fairmark import assert_close, check


@check(points=1)
def test_outvoted(student):
    """Two neighbours outvote the nearest one"""
    x, y = np.array([[0.0], [1], [2], [9]]), np.array([0, 1, 1, 0])
    assert_close(student.knn_predict(x, y, np.zeros((1, 1)), 3), [1])


@check(points=1, hidden=True)
def test_other_data(student, reference, rng):
    """knn_predict is right on other data"""
    data = generate_two_classes(rng)
    assert_close(student.knn_predict(*data, 7), reference.knn_predict(*data, 7))
