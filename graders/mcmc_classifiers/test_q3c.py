"""q3c. QDA on its training data."""

from discriminant import generate_classification_cases
from labelled_data import assert_metrics_for_both_labels, read_cars

from fairmark import assert_close, check


@check(points=1)
def test_cars(student, data_dir):
    """qda_metrics is right for the cars, whichever label is positive"""
    assert_metrics_for_both_labels(
        student.qda_metrics, *read_cars(data_dir), (3 / 93, 43.125, 0.04261364)
    )


@check(points=2, hidden=True)
def test_fresh(student, rng):
    """qda_metrics is right for other data, with classes of unequal size"""
    for case, metrics in generate_classification_cases(rng.integers(2**32), "qda", leave_out=False):
        assert_close(student.qda_metrics(*case), metrics)
