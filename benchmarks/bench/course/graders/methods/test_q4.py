import numpy as np
from labelled_data import generate_two_classes

from fairmark import assert_close, check


@check(points=1)
def test_midpoint(student):
    """Halfway between the class means, the probability is the prior"""
    x, y = np.array([[-2.0], [-1], [0], [0], [2]]), np.array([0, 0, 0, 1, 1])
    assert_close(student.lda_probabilities(x, y, np.zeros((1, 1))), [0.4])


@check(points=1, hidden=True)
def test_other_data(student, reference, rng):
    """lda_probabilities is right on other data"""
    data = generate_two_classes(rng)
    assert_close(student.lda_probabilities(*data), reference.lda_probabilities(*data), atol=0.01)
