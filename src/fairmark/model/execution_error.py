"""Why a call into a submission gave no value."""

from collections.abc import Sequence
from typing import Literal

# Results store these strings. "cap" is any limit other than time and memory.
Cause = Literal["raised", "not attempted", "missing", "time", "memory", "cap", "died", "reply"]


class ExecutionError(Exception):
    """A call or a top-level statement raised, exceeded a limit or lost its process.

    `summary` completes the sentence "The function ...". It holds no text that was chosen during
    the call, so it is safe to show for a hidden check. `detail` and `printed` may hold anything.
    `exception_name` is the nearest built-in exception, and `missing_module` a failed import.
    """

    def __init__(
        self,
        cause: Cause,
        summary: str,
        detail: str = "",
        *,
        exception_name: str = "RuntimeError",
        traceback: Sequence[str] = (),
        printed: str = "",
        missing_module: str = "",
    ) -> None:
        Exception.__init__(self, f"{summary}: {detail}" if detail else summary)
        self.cause = cause
        self.summary = summary
        self.detail = detail
        self.exception_name = exception_name
        self.traceback = list(traceback)
        self.printed = printed
        self.missing_module = missing_module

    def set_default_traceback(self, lines: list[str]) -> None:
        """Use `lines` as the traceback, unless there is one already."""
        self.traceback = self.traceback or lines
