"""Runs test code beside the program's variables.

Only code comes in and only output goes out: expected values and points stay in the grader process.
"""

import inspect
import io
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from fairmark.runtimes.interpreter import GraderLink
from fairmark.runtimes.replies import CheckpointReached, clip_text

# The built-in name of `InlineCaseRunner.enter_checkpoint`, for the cells that a format inserts.
CHECKPOINT_BUILTIN = "__fairmark_checkpoint__"


class InlineCaseRunner:
    """Runs cases on `namespace`, the program's globals, or on the scope of the open checkpoint."""

    def __init__(self, namespace: dict[str, Any], grader: GraderLink) -> None:
        self._scopes = [namespace]
        self._grader = grader
        self._test_files: dict[str, dict[str, Any]] = {}  # their globals, by source

    def enter_checkpoint(self, name: str, scope: dict[str, Any]) -> None:
        """Let the grader run the cases of the checkpoint `name` on the variables in `scope`."""
        self._scopes.append(scope)
        try:
            self._grader.wait_for_grader(CheckpointReached(clip_text(name)))
        finally:
            self._scopes.pop()
            self._test_files.clear()

    def run_examples(self, sources: Sequence[str]) -> list[tuple[str, str | None]]:
        """Run `sources` as a doctest does. Return the output and the error of each."""
        scope, outputs = dict(self._scopes[-1]), []
        sys.displayhook = sys.__displayhook__
        for source in sources:
            output, error_text = io.StringIO(), None
            with redirect_stdout(output), redirect_stderr(io.StringIO()):
                try:
                    exec(compile(source, "<test>", "single"), scope)
                except MemoryError:
                    raise
                except BaseException as error:
                    lines = traceback.format_exception_only(error)
                    error_text = lines[-1] if isinstance(error, SyntaxError) else "".join(lines)
            outputs.append((output.getvalue(), error_text))
        return outputs

    def run_case_function(self, name: str, file_source: str) -> None:
        """Call the function `name` of `file_source`, which runs once for all its cases.

        The parameter `env` receives the globals, and any other the variable of its name.
        """
        if file_source not in self._test_files:
            file_globals: dict[str, Any] = {}
            exec(compile(file_source, "<test>", "exec"), file_globals)
            self._test_files = {file_source: file_globals}
        function, scope = self._test_files[file_source][name], self._scopes[-1]
        parameters = inspect.signature(function).parameters
        function(**{each: scope if each == "env" else scope.get(each) for each in parameters})
