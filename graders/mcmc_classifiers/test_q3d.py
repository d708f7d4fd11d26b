"""q3d. LDA and QDA, cross-validated."""

from answers import parse_choice
from discriminant import generate_classification_cases
from labelled_data import assert_metrics_for_both_labels, read_cars

from fairmark import assert_close, check


def select_every_fourth_car(data_dir):
    """Return the worked example's (X, y): four features of every fourth car in `data_dir`."""
    X, y = read_cars(data_dir)
    X = X[["Min.Price", "Price", "Max.Price", "Turn.circle"]]
    return X[::4].reset_index(drop=True), y[::4].reset_index(drop=True)


@check(points=1)
def test_lda_example(student, data_dir):
    """lda_loocv_metrics matches the worked example, whichever label is positive"""
    assert_metrics_for_both_labels(
        student.lda_loocv_metrics, *select_every_fourth_car(data_dir), (5 / 24, 4.5, 0.3)
    )


@check(points=1, hidden=True)
def test_lda_fresh(student, rng):
    """lda_loocv_metrics is right for other data, with classes of unequal size"""
    for case, metrics in generate_classification_cases(rng.integers(2**32), "lda", leave_out=True):
        assert_close(student.lda_loocv_metrics(*case), metrics)


@check(points=1)
def test_qda_example(student, data_dir):
    """qda_loocv_metrics matches the worked example, whichever label is positive"""
    assert_metrics_for_both_labels(
        student.qda_loocv_metrics, *select_every_fourth_car(data_dir), (8 / 24, 2, 0.5)
    )


@check(points=1, hidden=True)
def test_qda_fresh(student, rng):
    """qda_loocv_metrics is right for other data, with classes of unequal size"""
    for case, metrics in generate_classification_cases(rng.integers(2**32), "qda", leave_out=True):
        assert_close(student.qda_loocv_metrics(*case), metrics)


@check(points=0)
def test_choice_form(student):
    """q3d_choice is one of the two options"""
    parse_choice(student.q3d_choice, "lda", "qda", name="q3d_choice")


@check(points=2, hidden=True)
def test_choice(student):
    """q3d_choice names the method that predicts new cars better"""
    option = parse_choice(student.q3d_choice, "lda", "qda", name="q3d_choice")
    assert_close(option, "lda", name="q3d_choice")
