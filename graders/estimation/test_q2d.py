"""q2d. The fitted line."""

from sales_data import (
    AVOCADO_FIT,
    assert_scatter_and_fit,
    generate_fit,
    make_prepared_table,
    simulate_sales,
)

from fairmark import assert_labelled, assert_line, check


def assert_both_lines(plot_mle_line, x, y, fit, coefficients):
    """Assert that `plot_mle_line` draws the lines `fit` and `coefficients`. Return its figure."""
    figure = plot_mle_line(make_prepared_table(x, y), *coefficients)
    least_squares = assert_scatter_and_fit(figure, x, y, fit)
    assert_line(
        figure, *coefficients, x, unlike=least_squares, name="the line with the given coefficients"
    )
    return figure


@check(points=1)
def test_example(student, rng):
    """plot_mle_line adds the given line to the plot of q2b, in another colour"""
    x, y = simulate_sales(rng, 60, AVOCADO_FIT)
    assert_labelled(assert_both_lines(student.plot_mle_line, x, y, AVOCADO_FIT, (2.0, -0.05)))


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """plot_mle_line is right for another table and other coefficients"""
    fit, coefficients = generate_fit(rng), (rng.uniform(0.8, 1.3), rng.uniform(0.03, 0.08))
    assert_both_lines(student.plot_mle_line, *simulate_sales(rng, 150, fit), fit, coefficients)
