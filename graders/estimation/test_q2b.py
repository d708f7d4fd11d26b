"""q2b. A first look."""

from sales_data import (
    AVOCADO_FIT,
    assert_scatter_and_fit,
    generate_fit,
    make_prepared_table,
    simulate_sales,
)

from fairmark import assert_labelled, check


@check(points=1)
def test_example(student, rng):
    """plot_prices draws price against log volume and the least-squares line, on labelled axes"""
    x, y = simulate_sales(rng, 60, AVOCADO_FIT)
    figure = student.plot_prices(make_prepared_table(x, y))
    assert_scatter_and_fit(figure, x, y, AVOCADO_FIT)
    assert_labelled(figure)


@check(points=1, hidden=True)
def test_fresh(student, rng):
    """plot_prices shows every row of another table, and that table's line"""
    fit = generate_fit(rng)
    x, y = simulate_sales(rng, 400, fit)
    assert_scatter_and_fit(student.plot_prices(make_prepared_table(x, y)), x, y, fit)
