"""The part of otter-grader's API that notebooks and test files import. Its names are otter's."""

import builtins
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

from fairmark.runtimes.python.inline_cases import CHECKPOINT_BUILTIN

CASE_ATTRIBUTE = "otter_case"  # holds the arguments of `test_case` on a decorated function

_Function = TypeVar("_Function", bound=Callable[..., None])


class CheckSummary:
    """What `Notebook.check` returns. It always reads as a pass, so it reveals no hidden case."""

    passed_all = passed_all_public = True

    def summary(self, public_only: bool = False) -> str:
        return ""


class Notebook:
    def __init__(self, *args: object, **options: object) -> None:
        pass

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> CheckSummary:
        scope = sys._getframe(1).f_globals if global_env is None else global_env
        getattr(builtins, CHECKPOINT_BUILTIN)(str(question), scope)
        return CheckSummary()

    def _ignore_call(self, *args: object, **options: object) -> None:
        pass

    check_all = export = to_pdf = run_plugin = add_plugin_files = _ignore_call


def test_case(
    name: str | None = None,
    points: float | None = None,
    hidden: bool = False,
    success_message: str | None = None,
    failure_message: str | None = None,
) -> Callable[[_Function], _Function]:
    """Return the decorator that makes a function a test case with these options."""
    options = dict(locals())

    def mark_function(function: _Function) -> _Function:
        vars(function)[CASE_ATTRIBUTE] = options
        return function

    return mark_function


def create_modules() -> dict[str, ModuleType]:
    """Return the modules `otter` and `otter.test_files`, by name."""
    otter, test_files = ModuleType("otter"), ModuleType("otter.test_files")
    vars(test_files).update(test_case=test_case)
    vars(otter).update(Notebook=Notebook, test_files=test_files, __version__="7.0.0", __path__=[])
    return {module.__name__: module for module in (otter, test_files)}


def install_modules() -> None:
    """Make `import otter` give this API in the current process."""
    sys.modules.update(create_modules())
