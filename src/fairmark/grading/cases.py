"""The inputs of a check function: its parametrised values and its Hypothesis examples.

Examples are drawn once and replayed for every student, which is both fair and a thousand times
cheaper than drawing them again.
"""

import gc
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import product
from typing import Any

from fairmark.grading.checks import CheckFunction

DEFAULT_EXAMPLE_COUNT = 20

Case = dict[str, Any]  # arguments by parameter name


class _StopShrinking(BaseException):
    """Leaves Hypothesis, which would catch an ordinary exception and shrink it."""


@contextmanager
def use_example_settings() -> Iterator[None]:
    """Set the defaults that `@given` and `@settings` read while a grader file is imported."""
    from hypothesis import HealthCheck, Phase, Verbosity, settings

    previous_profile = settings.get_current_profile_name()
    settings.register_profile(
        "fairmark",
        max_examples=DEFAULT_EXAMPLE_COUNT,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    settings.load_profile("fairmark")
    try:
        yield
    finally:
        settings.load_profile(previous_profile)


def unwrap_given(function: CheckFunction) -> CheckFunction:
    """Return `function` without the loop that `@given` puts around it."""
    return getattr(getattr(function, "hypothesis", None), "inner_test", function)


def read_parameter_rows(function: CheckFunction) -> list[Case]:
    """Return the product of the `parametrize` marks on `function`, as pytest reads them.

    Raises ValueError or TypeError for a mark that has no rows or an incomplete one.
    """
    rows: list[Case] = [{}]
    for mark in getattr(function, "pytestmark", []):
        if mark.name == "parametrize":
            if not (table := _read_table(*mark.args, **mark.kwargs)):
                raise ValueError("argvalues is empty")
            rows = [row | other for row, other in product(rows, table)]
    return rows


def draw_examples(function: CheckFunction, seed: int) -> list[Case]:
    """Return the examples of `function` for `seed`, or one empty case if it has no `@given`."""
    if unwrap_given(function) is function:
        return [{}]
    examples: list[Case] = []
    _run_hypothesis(function, seed, examples.append)
    return examples


def shrink_example(
    function: CheckFunction, seed: int, is_failing: Callable[[Case], bool], max_calls: int
) -> None:
    """Pass simpler and simpler examples to `is_failing`, at most `max_calls` after a failure."""
    remaining_calls = None

    def try_example(example: Case) -> None:
        nonlocal remaining_calls
        if remaining_calls is not None and (remaining_calls := remaining_calls - 1) < 0:
            raise _StopShrinking
        if is_failing(example):
            remaining_calls = max_calls if remaining_calls is None else remaining_calls
            raise AssertionError

    if unwrap_given(function) is not function:
        with suppress(_StopShrinking, Exception):
            _run_hypothesis(function, seed, try_example)


def _read_table(
    argnames: str | Sequence[str], argvalues: Iterable[Any], *_: object, **__: object
) -> list[Case]:
    is_single = False
    if isinstance(argnames, str):
        argnames = [name.strip() for name in argnames.split(",") if name.strip()]
        is_single = len(argnames) == 1
    return [dict(zip(argnames, _read_row(value, is_single), strict=True)) for value in argvalues]


def _read_row(value: Any, is_single: bool) -> Any:
    if type(value).__name__ == "ParameterSet":  # made by pytest.param
        return value.values
    return [value] if is_single else value


def _run_hypothesis(function: CheckFunction, seed: int, visit: Callable[[Case], None]) -> None:
    """Run Hypothesis's loop around `function`, calling `visit` instead of its body."""
    import hypothesis
    from hypothesis.internal.conjecture import providers
    from hypothesis.internal.constants_ast import Constants

    body = unwrap_given(function)
    test: Any = hypothesis.seed(seed)(function)
    fixtures = dict.fromkeys(inspect.signature(test).parameters)

    def visit_example(**arguments: Any) -> None:
        visit({name: value for name, value in arguments.items() if name not in fixtures})

    # Hypothesis also collects constants from whichever local modules are imported. With that
    # disabled, the seed alone determines the examples, in every command and on every machine.
    get_local_constants, no_constants = providers._get_local_constants, Constants()
    test.hypothesis.inner_test = visit_example
    providers._get_local_constants = lambda: no_constants
    providers.CONSTANTS_CACHE.cache.clear()
    callbacks = gc.callbacks.copy()
    try:
        test(**fixtures)
    finally:
        test.hypothesis.inner_test, providers._get_local_constants = body, get_local_constants
        gc.callbacks[:] = callbacks  # Hypothesis leaves a timer there, which can swallow a Ctrl-C
