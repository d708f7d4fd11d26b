"""q2e. Box plots of lam."""

from fairmark import assert_boxes, assert_labelled, check


@check(points=1)
def test_boxes(student, rng):
    """plot_lambda_boxes draws a box for each x, on a labelled axis"""
    samples = {x: rng.gamma(x + 1, 400, 200) for x in [2, 4, 6, 8]}
    figure = student.plot_lambda_boxes(samples)
    assert_boxes(figure, samples)
    assert_labelled(figure)


@check(points=2, hidden=True)
def test_other_samples(student, rng):
    """plot_lambda_boxes shows the samples that it is given"""
    samples = {x: rng.gamma(x + 1, rng.uniform(250, 450), 300) for x in [3, 7, 1]}
    assert_boxes(student.plot_lambda_boxes(samples), samples)
