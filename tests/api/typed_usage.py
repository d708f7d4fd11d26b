"""Right and wrong uses of the public API. test_types.py runs mypy on this file.

Each wrong use ignores the error that it must cause, and strict mypy reports an unused ignore.
"""

from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import fairmark
from fairmark import Drawing, Grid, Mismatch, assert_close, check


class Uniform:
    """A stand-in for a frozen SciPy distribution, since SciPy has no type annotations."""

    def ppf(self, q: NDArray[np.float64]) -> NDArray[np.float64]:
        return q

    def support(self) -> tuple[float, float]:
        return 0, 1


def draw_uniform(rng: np.random.Generator) -> NDArray[np.float64]:
    return rng.random(4000)


@check(points=1)
def check_mean(student: int) -> None:
    assert_close(student, 1, rtol=0.1, name="the mean")


@check(points=0.5, hidden=True, needs=[check_mean], hint="Divide by n.")
def check_figure(figure: Drawing) -> None:
    assert_type(figure.panels[0].marks[0].xy, NDArray[np.float64])
    assert_type(fairmark.assert_histogram(figure, [1, 2], density=True), bool)
    fairmark.assert_line(figure, 0, 1, unlike=fairmark.assert_line(figure, 0.5))
    fairmark.assert_curve(figure, np.sqrt, (0, 1), sideways=True)
    fairmark.assert_peak(figure, lambda x: -(x**2), 0)
    fairmark.assert_points(figure, [1, 2], np.ones(2))
    fairmark.assert_boxes(figure, {"a": [1.0, 2.0]})
    fairmark.assert_boxes(figure, [np.ones(4)], one_axis=True)
    fairmark.assert_labelled(figure)


def use_correctly(grid: Grid) -> None:
    check()
    assert_type(check("q1", "q2"), None)
    check_mean(student=1)
    assert_type(fairmark.as_array([1], (None,)), NDArray[np.float64])
    assert_type(fairmark.read_columns({}, ["mu"]), list[NDArray[np.float64]])
    assert_type(Grid(lambda mu: -(mu**2), mu=np.linspace(-5, 5)).mean("mu"), float)
    assert_type(Mismatch(fairmark.kind_of(1), got=fairmark.describe(1)).summary, str)
    fairmark.assert_rate(draw_uniform, [0.5, 0.1], n=100, name=("a", "b"))
    fairmark.assert_estimate(draw_uniform, 0.5, se=0.01)
    fairmark.assert_sample(draw_uniform, Uniform(), size=4000)
    fairmark.assert_sample(draw_uniform, np.ones(1000), size=4000)
    fairmark.assert_draws(draw_uniform, {"p": Uniform()}, min_ess=500)
    fairmark.assert_draws(draw_uniform, grid, model=lambda: np.log)
    fairmark.assert_model(np.log, lambda mu: -(mu**2), [{"mu": 0}, {"mu": np.float64(1)}])


def use_incorrectly(figure: Drawing) -> None:
    from fairmark import assert_clsoe  # type: ignore[attr-defined]

    assert_clsoe(1, 1)
    fairmark.assert_clsoe(1, 1)  # type: ignore[attr-defined]
    check(pionts=1)  # type: ignore[call-overload]
    check(points="1")  # type: ignore[call-overload]
    check(hidden=True)  # type: ignore[call-overload]
    check(points=1, needs="check_mean")  # type: ignore[arg-type]
    check("q1", points=1)  # type: ignore[call-overload]
    check(check_mean)  # type: ignore[call-overload]
    check_mean("one")  # type: ignore[arg-type]
    assert_close(1, 1, tol=0.1)  # type: ignore[call-arg]
    fairmark.assert_rate(0.5, 0.5, n=100)  # type: ignore[arg-type]
    fairmark.assert_estimate(draw_uniform, 0.5)  # type: ignore[call-arg]
    fairmark.assert_sample(draw_uniform, draw_uniform, size=10)  # type: ignore[arg-type]
    fairmark.assert_model(np.log, np.log, {"mu": 0})  # type: ignore[arg-type]
    fairmark.assert_line(figure, 0, unlike="red")  # type: ignore[arg-type]
