# Public checks. Grading uses the course's own copy, so editing this changes no mark.
from samples import EXAMPLE
from fairmark import assert_labelled, assert_points, check


@check(points=2)
def test_figure(student):
    """plot_deviations draws the deviations on labelled axes"""
    figure = student.plot_deviations(EXAMPLE)
    assert_points(figure, [0, 1, 2], [-2, -1, 3])
    assert_labelled(figure)
