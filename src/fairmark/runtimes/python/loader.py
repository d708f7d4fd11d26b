"""Runs a program's top level one statement at a time, so that a bad statement is only skipped."""

import __future__

import ast
import linecache
import os
import signal
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from msgspec.structs import replace

from fairmark.model.document import Cell
from fairmark.runtimes.interpreter import GraderLink
from fairmark.runtimes.python.dependencies import TopLevelAssignment
from fairmark.runtimes.python.statements import (
    InvalidStatement,
    is_trivial,
    list_bound_names,
    split_statements,
)
from fairmark.runtimes.replies import MAX_NAMES, Raised, Statement, StatementSkipped, clip_text
from fairmark.runtimes.requests import LoadProgram
from fairmark.values.adapters import close_figures

_DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


class StatementInterrupted(BaseException):
    """The grader has stopped a top-level statement that took too long."""


class StatementLoader:
    """Runs the cells of `request` in `module`, and reports each statement to `grader`."""

    def __init__(
        self,
        request: LoadProgram,
        module: ModuleType,
        grader: GraderLink,
        describe_exception: Callable[[BaseException], Raised],
    ) -> None:
        self.assignments: list[TopLevelAssignment] = []
        self._request = request
        self._module = module
        self._grader = grader
        self._describe_exception = describe_exception
        self._directory = Path.cwd()
        self._statement_index = 0
        self._compiler_flags = 0
        self._running_since: float | None = None

    def run_cells(self) -> None:
        if hasattr(signal, "SIGUSR1"):
            signal.signal(signal.SIGUSR1, self._interrupt_statement)
        for cell in self._request.cells:
            self._run_cell(cell)

    def _run_cell(self, cell: Cell) -> None:
        as_kernel = self._request.emulate_kernel
        linecache.cache[cell.label] = (0, None, cell.source.splitlines(keepends=True), cell.label)
        nodes = list(split_statements(cell.source))
        if as_kernel and (invalid := [n for n in nodes if isinstance(n, InvalidStatement)]):
            nodes = [invalid[0]]
        has_failed = False
        for node in nodes:
            self._statement_index += 1
            if has_failed and as_kernel:
                continue
            if isinstance(node, InvalidStatement):
                self._report_syntax_error(node, cell.label)
            elif self._should_run(node):
                error = self._run_statement(node, cell.label)
                has_failed = isinstance(error, Exception) or type(error) is SystemExit
        if as_kernel:
            close_figures()

    def _should_run(self, node: ast.stmt) -> bool:
        if self._statement_index in self._request.skipped_indices:
            return False
        is_definition = isinstance(node, _DEFINITIONS)
        return not self._request.definitions_only or is_definition or is_trivial(node)

    def _report_syntax_error(self, node: InvalidStatement, label: str) -> None:
        statement = Statement(self._statement_index, label, node.line, node.bound_names)
        raised = replace(self._describe_exception(node.error), frames=[(label, node.error_line)])
        self._grader.send_reply(StatementSkipped(statement, raised))

    def _run_statement(self, node: ast.stmt, label: str) -> BaseException | None:
        """Run `node` of the cell `label`, and return what it raised."""
        names = [clip_text(name) for name in list_bound_names(node)[:MAX_NAMES]]
        imports_library = self._imports_library(node)
        statement = Statement(self._statement_index, label, node.lineno, names, imports_library)
        if may_take_long := not is_trivial(node):
            self._grader.send_reply(statement)
        pid, assignment_count = os.getpid(), len(self.assignments)
        try:
            try:
                self._running_since = time.monotonic()
                code = compile(ast.Module([node], []), label, "exec", self._compiler_flags, True)
                self._compiler_flags |= code.co_flags & __future__.annotations.compiler_flag
                if isinstance(node, ast.Assign | ast.AnnAssign) and may_take_long:
                    self.assignments.append(TopLevelAssignment(names, code))
                exec(code, vars(self._module))
            finally:
                self._running_since = None
                if os.getpid() != pid:  # the statement forked, and this is the copy
                    os._exit(0)
        except BaseException as error:
            if isinstance(error, StatementInterrupted):  # follow-through must not run it again
                del self.assignments[assignment_count:]
            self._grader.send_reply(StatementSkipped(statement, self._describe_exception(error)))
            return error
        return None

    def _imports_library(self, node: ast.stmt) -> bool:
        match node:
            case ast.Import(aliases):
                modules = [alias.name for alias in aliases]
            case ast.ImportFrom(str(module)):
                modules = [module]
            case _:
                return False
        local_paths = (self._directory / module.partition(".")[0] for module in modules)
        return not any(path.with_suffix(".py").exists() or path.is_dir() for path in local_paths)

    def _interrupt_statement(self, *_: object) -> None:
        # A signal that arrives just after the slow statement ended must not stop the next one.
        if self._running_since and time.monotonic() - self._running_since > 0.05:
            raise StatementInterrupted
