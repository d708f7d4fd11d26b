"""A fair, safe and fast autograder for statistics courses.

The public names are imported on first use, so that the command line and the sandbox start without
NumPy or SciPy. Type checkers and editors see them as ordinary imports.
"""

import os
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar, overload

if TYPE_CHECKING:
    from fairmark.assertions.arrays import as_array
    from fairmark.assertions.close import assert_close
    from fairmark.assertions.columns import read_columns
    from fairmark.assertions.describe import describe, kind_of
    from fairmark.assertions.draws import assert_draws, assert_sample
    from fairmark.assertions.estimates import assert_estimate, assert_rate
    from fairmark.assertions.figures.boxes import assert_boxes
    from fairmark.assertions.figures.curves import assert_curve, assert_line, assert_peak
    from fairmark.assertions.figures.histograms import assert_histogram
    from fairmark.assertions.figures.labels import assert_labelled
    from fairmark.assertions.figures.points import assert_points
    from fairmark.assertions.grid import Grid
    from fairmark.assertions.mismatch import Mismatch
    from fairmark.assertions.models import assert_model
    from fairmark.values.drawing import Drawing

__all__ = [
    "Drawing",
    "Grid",
    "Mismatch",
    "as_array",
    "assert_boxes",
    "assert_close",
    "assert_curve",
    "assert_draws",
    "assert_estimate",
    "assert_histogram",
    "assert_labelled",
    "assert_line",
    "assert_model",
    "assert_peak",
    "assert_points",
    "assert_rate",
    "assert_sample",
    "check",
    "describe",
    "kind_of",
    "read_columns",
]

_MODULE_BY_NAME = {
    "Drawing": "fairmark.values.drawing",
    "Grid": "fairmark.assertions.grid",
    "Mismatch": "fairmark.assertions.mismatch",
    "as_array": "fairmark.assertions.arrays",
    "assert_boxes": "fairmark.assertions.figures.boxes",
    "assert_close": "fairmark.assertions.close",
    "assert_curve": "fairmark.assertions.figures.curves",
    "assert_draws": "fairmark.assertions.draws",
    "assert_estimate": "fairmark.assertions.estimates",
    "assert_histogram": "fairmark.assertions.figures.histograms",
    "assert_labelled": "fairmark.assertions.figures.labels",
    "assert_line": "fairmark.assertions.figures.curves",
    "assert_model": "fairmark.assertions.models",
    "assert_peak": "fairmark.assertions.figures.curves",
    "assert_points": "fairmark.assertions.figures.points",
    "assert_rate": "fairmark.assertions.estimates",
    "assert_sample": "fairmark.assertions.draws",
    "describe": "fairmark.assertions.describe",
    "kind_of": "fairmark.assertions.describe",
    "read_columns": "fairmark.assertions.columns",
}

_CheckFunctionT = TypeVar("_CheckFunctionT", bound=Callable[..., None])


@overload
def check(
    *,
    points: float,
    hidden: bool = False,
    needs: Callable[..., None] | Sequence[Callable[..., None]] = (),
    hint: str = "",
) -> Callable[[_CheckFunctionT], _CheckFunctionT]: ...


@overload
def check(*questions: str) -> None: ...


def check(*questions: str, **options: Any) -> Any:
    """Define a check in a grader file, or run the public checks in a notebook.

    With keyword `options`, return a decorator that makes a test function a check that awards
    `points`. The first line of the function's docstring is its title. A `hidden` check is never
    released, and its feedback shows no input or expected value. A check is blocked unless the
    earlier checks that it `needs` have passed. `hint` is shown on failure, unless a known mistake
    gives a more specific one.

    >>> from fairmark import assert_close
    >>> @check(points=2, hidden=True, hint="Divide by n - 1.")
    ... def test_variance(student):
    ...     assert_close(student.variance([1, 2, 3]), 1)

    In a notebook, run the public checks of `questions`, or of every question if none is given.

    >>> check("q3")  # doctest: +SKIP
    """
    if (questions and options) or any(map(callable, questions)):
        raise TypeError(f"@check takes only keywords, as in @check(points=1), not {questions[0]!r}")
    if not all(isinstance(question, str) for question in questions):
        raise TypeError('write @check(points=...) on a test, or check("q3") in a notebook')
    if options:
        return import_module("fairmark.grading.checks").check(**options)
    if "FAIRMARK_SANDBOX" not in os.environ:  # a notebook that is being graded checks nothing
        import_module("fairmark.notebook").check_live(questions)
    return None


# A type checker that saw `__getattr__` would accept every misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_BY_NAME:
            raise AttributeError(f"module 'fairmark' has no attribute {name!r}")
        return getattr(import_module(_MODULE_BY_NAME[name]), name)


def __dir__() -> list[str]:
    """List the public and the special names, for completion in a running interpreter."""
    return [*__all__, *(name for name in globals() if name.startswith("__"))]
