"""Every fair way of drawing a curve or a line passes, and a wrong one is explained."""

import pytest
from assertions.plotting import DENSITY, K, compute_loglik, compute_width, draw_figure

from fairmark import Mismatch, assert_curve, assert_line, assert_peak


@pytest.mark.parametrize(
    "code",
    [
        "ax.plot(K, compute_width(K, z=1.96))",
        "ax.bar(K, compute_width(K))",
        "ax.plot(K[::-1], compute_width(K[::-1]), 'o')",
        "ax.scatter(K, compute_width(K)); ax.axhline(1); ax.axvline(3)",
        "[ax.scatter(k, compute_width(k)) for k in K]",
        "[ax.plot(k, compute_width(k), 'k.') for k in K]",
        "g = np.linspace(1, 25, 100); ax.loglog(g, compute_width(g))",
        "ax.plot([str(int(k)) for k in K], compute_width(K))",
        "ax.plot(compute_width(K)); ax.set_xticks(range(6), K)",
        "ax.plot(K, K); ax.twinx().step(K, compute_width(K))",
        "ax.stem(K, compute_width(K))",
        "ax.vlines(K, 0, compute_width(K))",
        "[ax.plot(K[i : i + 2], compute_width(K[i : i + 2])) for i in range(5)]",
        "sns.barplot(x=K, y=compute_width(K), hue=K)",
        "pd.DataFrame({'a': K / 25, 'b': compute_width(K)}, K).plot.bar()",
        "ax.plot(K, 100 * compute_width(K)); ax.set_ylabel('width (%)')",
        "ax.errorbar(K, compute_width(K), 0.1)",
        "pd.Series(compute_width(K), K).plot()",
        "sns.lineplot(x=K, y=compute_width(K))",
        "sns.pointplot(x=K, y=compute_width(K))",
        "plt.subplots(1, 2)[1][1].plot(K, compute_width(K))",
    ],
)
def test_a_curve_through_points(code):
    fig = draw_figure(code)
    assert_curve(fig, compute_width(K), K)
    assert_curve(fig, compute_width, K)


@pytest.mark.parametrize("y", [compute_width, compute_width(K)])
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("ax.plot(K, compute_width(K, z=2))", "no curve in the figure has the values"),
        ("ax.plot(compute_width(K))", "at the wrong x values"),
        ("ax.plot(K + 1, compute_width(K))", "at the wrong x values"),
        ("ax.plot(K, 100 * compute_width(K))", "no curve in the figure has the values"),
        ("ax.plot(compute_width(K), K)", "swapped"),
        ("ax.plot(K[:4], compute_width(K[:4]))", "does not cover the range"),
        ("ax.bar(K, compute_width(K) / 2)", "no curve in the figure has the values"),
        ("ax.plot(K, compute_width(K), alpha=0)", "empty"),
        ("ax.plot(K, np.nan * K)", "no line or markers"),
    ],
)
def test_a_wrong_curve(code, message, y):
    with pytest.raises(Mismatch, match=message):
        assert_curve(draw_figure(code), y, K)


def test_a_density_on_any_fine_grid_but_not_a_coarse_one():
    for grid in ("np.linspace(0, 15, 50)", "np.sort(VALUES)", "np.arange(2.5, 5.5, 0.05)"):
        assert_curve(draw_figure(f"g = {grid}; ax.plot(g, DENSITY(g))"), DENSITY, (2.5, 5.5))
    with pytest.raises(Mismatch, match="coarse"):
        assert_curve(
            draw_figure("g = np.arange(0, 9, 2); ax.plot(g, DENSITY(g))"), DENSITY, (2.5, 5.5)
        )
    with pytest.raises(Mismatch, match="no curve"):
        assert_curve(draw_figure("sns.kdeplot(VALUES)"), DENSITY, (2.5, 5.5))


@pytest.mark.parametrize(
    "code",
    ["ax.bar(K + 0.2, compute_width(K), 0.4)", "ax.errorbar(K - 0.05, compute_width(K), 0.1)"],
)
def test_a_dodged_series_passes(code):
    assert_curve(draw_figure(code), compute_width(K), K)


@pytest.mark.parametrize(
    "code",
    [
        "ax.stairs(compute_width(np.arange(1, 26)), np.arange(0.5, 26), fill=True)",
        "g = np.arange(1, 26); ax.fill_between(g, compute_width(g), step='mid')",
    ],
)
def test_a_step_plot_is_read_at_the_midpoints_of_its_steps(code):
    assert_curve(draw_figure(code), compute_width, K)
    with pytest.raises(Mismatch):
        assert_curve(draw_figure(code), lambda k: compute_width(k, z=2), K)


def test_a_line_through_unsorted_points_fails():
    assert_curve(draw_figure("ax.plot(VALUES, DENSITY(VALUES), '.')"), DENSITY, (2.5, 5.5))
    with pytest.raises(Mismatch, match="sort its x values"):
        assert_curve(draw_figure("ax.plot(VALUES, DENSITY(VALUES))"), DENSITY, (2.5, 5.5))


def test_a_filled_density_is_a_curve():
    fig = draw_figure("g = np.linspace(0, 9, 90); ax.fill_between(g, DENSITY(g))")
    assert_curve(fig, DENSITY, (2.5, 5.5))


@pytest.mark.parametrize(
    "code",
    [
        "g = np.linspace(0, 9000, 50); ax.plot(g, compute_loglik(g) + 5.3)",
        "g = np.geomspace(1, 1e5); ax.semilogx(g, compute_loglik(g), '.')",
        "g = np.linspace(2100, 2300); ax.plot(g, compute_loglik(g)); ax.axvline(2199)",
        "g = np.linspace(1, 1e5, 99); ax.plot(g, stats.binom.logpmf(6, 10, 1 - np.exp(-g / 2400)))",
    ],
)
def test_a_peak(code):
    assert_peak(draw_figure(code), compute_loglik, 2199.1)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("g = np.linspace(1, 2000); ax.plot(g, compute_loglik(g))", "does not hold its maximum"),
        ("g = np.linspace(1, 9000); ax.plot(g, compute_loglik(g)); ax.set_xlim(0, 9)", "not hold"),
        ("g = np.linspace(1, 9000); ax.plot(g, np.exp(compute_loglik(g)))", "no curve"),
        ("g = np.linspace(1, 9000); ax.plot(g, -compute_loglik(g))", "no curve"),
    ],
)
def test_a_wrong_peak(code, message):
    with pytest.raises(Mismatch, match=message):
        assert_peak(draw_figure(code), compute_loglik, 2199.1)


@pytest.mark.parametrize(
    "code",
    [
        "ax.plot(K, K); ax.axhline(0.34)",
        "ax.hlines(0.34, 1, 25)",
        "ax.plot(K, [0.34] * 6, '--')",
        "ax.loglog(K, K); ax.axhline(0.34, 0.1, 0.9)",
        "ax.axline((0, 0.34), slope=0)",
    ],
)
def test_a_horizontal_line(code):
    fig = draw_figure(code)
    assert_line(fig, 0.34)
    with pytest.raises(Mismatch):
        assert_line(fig, 0.35)


def test_a_vertical_line_is_not_a_horizontal_one():
    with pytest.raises(Mismatch, match="swapped"):
        assert_line(draw_figure("ax.axvline(0.34)"), 0.34)


def test_another_colour():
    fig = draw_figure("ax.plot(K, K, 'r'); ax.plot(K, 2 * K, '--', c='#ff0000'); ax.plot(K, 3 * K)")
    first = assert_line(fig, 0, 1, K)
    assert_line(fig, 0, 3, K, unlike=first)
    with pytest.raises(Mismatch, match="same colour"):
        assert_line(fig, 0, 2, K, unlike=first)
