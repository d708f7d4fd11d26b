"""q3b. LDA on its training data."""

from discriminant import generate_classification_cases
from labelled_data import assert_metrics_for_both_labels, read_cars

from fairmark import assert_close, check


@check(points=1)
def test_cars(student, data_dir):
    """lda_metrics is right for the cars, whichever label is positive"""
    assert_metrics_for_both_labels(
        student.lda_metrics, *read_cars(data_dir), (10 / 93, 8.0625, 0.1171875)
    )


@check(points=2, hidden=True)
def test_fresh(student, rng):
    """lda_metrics is right for other data, with classes of unequal size"""
    for case, metrics in generate_classification_cases(rng.integers(2**32), "lda", leave_out=False):
        assert_close(student.lda_metrics(*case), metrics)
