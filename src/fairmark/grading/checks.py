"""The `@check` decorator of grader files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

CheckFunction = Callable[..., None]
_Function = TypeVar("_Function", bound=CheckFunction)

OPTIONS_ATTRIBUTE = "fairmark"  # holds the CheckOptions of a decorated function


@dataclass(frozen=True)
class CheckOptions:
    points: float
    hidden: bool
    needs: tuple[CheckFunction, ...]
    hint: str


def check(
    *,
    points: float,
    hidden: bool = False,
    needs: CheckFunction | Sequence[CheckFunction] = (),
    hint: str = "",
) -> Callable[[_Function], _Function]:
    """Make a test function a check that is worth `points`. Its docstring gives its title.

    A `hidden` check is never released, and its feedback shows no input or expected value. A check
    is blocked unless the earlier checks that it `needs` have passed. `hint` is shown on failure,
    unless a known mistake gives a better one.
    """
    if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < 1e9:
        raise ValueError(f"points must be a number, zero or more, not {points!r}")
    prerequisites = tuple(needs) if isinstance(needs, Sequence) else (needs,)

    def mark_function(function: _Function) -> _Function:
        vars(function)[OPTIONS_ATTRIBUTE] = CheckOptions(points, hidden, prerequisites, hint)
        return function

    return mark_function
