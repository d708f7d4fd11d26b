"""Words a Python exception for the student."""

import builtins
import errno
from collections.abc import Iterable

from fairmark.model.execution_error import Cause, ExecutionError
from fairmark.runtimes.error_formatter import suggest_name
from fairmark.runtimes.replies import Raised
from fairmark.sandbox.limits import DISK_FULL_SUMMARY

# Errors that `pytest.raises(ValueError)` and a `for` loop over a generator can catch.
_CATCHABLE_TYPES: dict[type, type[ExecutionError]] = {
    kind: type(kind.__name__, (ExecutionError, kind), {"__str__": Exception.__str__})
    for kind in (ValueError, TypeError, KeyError, IndexError, ZeroDivisionError, StopIteration)
}


def classify_exception(
    memory_limit: int, file_names: Iterable[str], raised: Raised, traceback: list[str]
) -> ExecutionError:
    """Return the error for `raised`, in a program with `memory_limit` MB and `file_names`."""
    kind = getattr(builtins, raised.exception_name, None)
    if not (isinstance(kind, type) and issubclass(kind, BaseException)):
        kind = Exception
    if special := _classify_special_case(kind, raised.text, memory_limit):
        return ExecutionError(*special, traceback=traceback, printed=raised.printed)
    article = "an" if kind.__name__[0] in "AEIO" else "a"
    detail = raised.text.removeprefix(kind.__name__).removeprefix(": ")
    if kind is FileNotFoundError:
        detail += suggest_name(raised.missing_file, file_names)
    return _CATCHABLE_TYPES.get(kind, ExecutionError)(
        "raised",
        f"raised {article} {kind.__name__}",
        detail,
        exception_name=kind.__name__,
        traceback=traceback,
        printed=raised.printed,
        missing_module=raised.missing_module if kind is ModuleNotFoundError else "",
    )


def _classify_special_case(
    kind: type, text: str, memory_limit: int
) -> tuple[Cause, str, str] | None:
    """Return the cause, summary and detail of an exception that has a wording of its own."""
    if kind is NotImplementedError:
        return "not attempted", "is not attempted", ""
    if kind is MemoryError:
        return "memory", f"ran out of its {memory_limit} MB of memory", ""
    if text.startswith(f"OSError: [Errno {errno.EFBIG}]"):
        return "cap", DISK_FULL_SUMMARY, ""
    if kind is SystemExit:
        return "died", "called exit()", ""
    if kind is RecursionError:
        return "raised", "recursed without end (RecursionError)", ""
    if text.startswith("TooLargeError: "):
        return "reply", "returned a value that is too large", text.split(": ")[1]
    return None
