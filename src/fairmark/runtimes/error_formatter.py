"""Words a program's errors for its author, and traces each to the statement that caused it."""

import difflib
import signal
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from dataclasses import dataclass

from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes.program import Program
from fairmark.runtimes.replies import Raised, Statement

# A language's wording of an exception, given the exception and the lines of its traceback.
ErrorClassifier = Callable[[Raised, list[str]], ExecutionError]


@dataclass(frozen=True)
class _SkippedStatement:
    statement: Statement
    error: ExecutionError

    @property
    def location(self) -> str:
        return f"{self.statement.file}, line {self.statement.line}"

    @property
    def is_first_cause(self) -> bool:
        """Whether it failed by itself, rather than through a stub or another skipped statement."""
        return self.error.cause not in ("missing", "not attempted")


class ErrorFormatter:
    """Keeps the skipped statements of `program`. `classify_error` words its exceptions."""

    def __init__(self, program: Program, classify_error: ErrorClassifier) -> None:
        self._program = program
        self._classify_error = classify_error
        self._skipped: dict[int, _SkippedStatement] = {}  # by index

    def record_skip(self, statement: Statement, error: ExecutionError) -> None:
        error.set_default_traceback(self._quote_lines([(statement.file, statement.line)]))
        self._skipped.setdefault(statement.index, _SkippedStatement(statement, error))

    def keep_skips(self, indices: Container[int]) -> None:
        """Forget every skipped statement but those with these `indices`."""
        self._skipped = {index: skip for index, skip in self._skipped.items() if index in indices}

    def list_notes(self) -> list[str]:
        """List one sentence for each skipped statement that is a first cause."""
        return [
            f"{skip.location} was skipped: it {skip.error}"
            for _, skip in sorted(self._skipped.items())
            if skip.is_first_cause
        ]

    def list_missing_modules(self) -> list[str]:
        """List the modules that top-level statements failed to import."""
        modules = (skip.error.missing_module for skip in self._skipped.values())
        return list(filter(None, modules))

    def convert_exception(self, raised: Raised) -> ExecutionError:
        name = raised.undefined_name
        if name and (error := self._trace_name("needs", {name, "*"})):
            return error
        return self._classify_error(raised, self._quote_lines(raised.frames))

    def explain_undefined(self, name: str, defined_names: Iterable[str]) -> ExecutionError:
        """Return the error for a check that looks up `name`, which is not in `defined_names`."""
        return self._trace_name("is lost with", {name}) or ExecutionError(
            "missing", "is not defined" + suggest_name(name, defined_names)
        )

    def _trace_name(self, verb: str, bindings: set[str]) -> ExecutionError | None:
        """Return the error of the first skipped statement that has one of `bindings`."""
        for skip in self._skipped.values():
            if bindings.isdisjoint(skip.statement.bound_names):
                continue
            if not skip.is_first_cause:
                return skip.error
            return ExecutionError(
                "missing",
                f"{verb} {skip.location}, which {skip.error}",
                traceback=skip.error.traceback,
                missing_module=skip.error.missing_module,
            )
        return None

    def _quote_lines(self, frames: list[tuple[str, int]]) -> list[str]:
        """Quote `frames` from the grader's own copy, so that a frame cannot carry other text."""
        sources = {cell.label: cell.source for cell in self._program.cells}
        quoted = []
        for file, number in frames:
            source = sources.get(file) or self._program.files.get(file, b"").decode(
                errors="replace"
            )
            if 0 < number <= len(lines := source.split("\n")):
                quoted.append(f"{file}, line {number}: {lines[number - 1].strip()[:200]}")
        return quoted


def create_exit_error(status: int) -> ExecutionError:
    """Return the error for a process that ended with `status` while a reply was pending."""
    reason = f"exit status {status}"
    with suppress(ValueError):
        reason = signal.Signals(-status).name
    return ExecutionError("died", f"ended or crashed its own process ({reason})")


def create_protocol_error(reason: object) -> ExecutionError:
    return ExecutionError("reply", f"broke its connection to the grader: {reason}")


def suggest_name(name: str, candidates: Iterable[str]) -> str:
    """Return a sentence with the one of `candidates` that is nearest to `name`, or else ""."""
    by_lower_case = {candidate.lower(): candidate for candidate in candidates}
    matches = difflib.get_close_matches(name.lower().replace("\\", "/"), by_lower_case, 1, 0.75)
    return f". The nearest name is `{by_lower_case[matches[0]]}`" if matches else ""
