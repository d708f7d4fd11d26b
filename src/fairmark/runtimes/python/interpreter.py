"""The `Interpreter` for Python programs."""

import builtins
import random
import signal
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from fairmark.runtimes.interpreter import GraderLink
from fairmark.runtimes.python import kernel, toolchains
from fairmark.runtimes.python.dependencies import DependencyGraph
from fairmark.runtimes.python.inline_cases import CHECKPOINT_BUILTIN, InlineCaseRunner
from fairmark.runtimes.python.loader import StatementLoader
from fairmark.runtimes.python.output import OutputCapture, describe_exception
from fairmark.runtimes.replies import MAX_NAMES, Loaded, Raised, clip_text
from fairmark.runtimes.requests import LoadProgram
from fairmark.values.adapters import close_figures


class PythonInterpreter:
    """Holds the program of `request` as a module in this process. See `Interpreter`."""

    def __init__(self, request: LoadProgram, grader: GraderLink) -> None:
        self._request = request
        self._grader = grader
        self._directory = str(Path.cwd())
        self._output = OutputCapture()
        self._cell_labels = {cell.label for cell in request.cells}
        self._module = self._create_module(request.module_name)
        self._inline_cases = InlineCaseRunner(vars(self._module), grader)
        self._loader = StatementLoader(request, self._module, grader, self._describe_exception)
        self._graph = DependencyGraph(self._module, self._directory, self._loader.assignments)

    def load_program(self) -> Loaded:
        request = self._request
        random.seed(request.seed)
        np.random.seed(request.seed % 2**32)  # noqa: NPY002
        vars(builtins).update(input=_refuse_input, exit=sys.exit, quit=sys.exit)
        vars(builtins)[CHECKPOINT_BUILTIN] = self._inline_cases.enter_checkpoint
        if request.is_notebook:
            kernel.install_builtins(vars(self._module))
        if request.emulate_kernel:
            kernel.emulate_kernel()
        samplers = toolchains.SamplerAnnouncer(self._grader)
        toolchains.prepare_toolchains(
            [cell.source for cell in request.cells], self._grader, samplers
        )

        self._loader.run_cells()

        self._output.take_text()
        close_figures()
        if hasattr(signal, "alarm"):  # a pending alarm would fire in an unrelated question
            signal.alarm(0)
        samplers.start_announcing()  # only now, because top-level sampling gets no extra time
        items = [item for item in vars(self._module).items() if isinstance(item[0], str)]
        return Loaded(
            [clip_text(name) for name, value in items if callable(value)][:MAX_NAMES],
            [clip_text(name) for name, value in items if not callable(value)][:MAX_NAMES],
            is_forkable=threading.active_count() == 1,
        )

    def get_variable(self, name: str) -> Any:
        return getattr(self._module, name)

    def run_overlay(self, source: str) -> None:
        exec(source, vars(self._module))

    def find_dependencies(self, names: Sequence[str]) -> list[str]:
        return self._graph.find_dependencies(names)

    def substitute_functions(self, functions: Mapping[str, Callable[..., Any]]) -> None:
        self._graph.substitute_functions(functions)

    def run_examples(self, sources: Sequence[str]) -> list[tuple[str, str | None]]:
        return self._inline_cases.run_examples(sources)

    def run_case_function(self, name: str, file_source: str) -> None:
        self._inline_cases.run_case_function(name, file_source)

    def take_output(self) -> str:
        return self._output.take_text()

    def handle_exception(self, error: BaseException) -> Raised:
        raised = self._describe_exception(error)
        close_figures()
        return raised

    def _describe_exception(self, error: BaseException) -> Raised:
        return describe_exception(error, self._cell_labels, self._directory)

    def _create_module(self, name: str) -> ModuleType:
        sys.modules.pop(name, None)  # `DependencyGraph` expects it last, before its own helpers
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(Path(self._directory, f"{name}.py"))
        sys.path.insert(0, self._directory)
        sys.argv = [f"{name}.py"]
        return module


def _refuse_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() waits for typing, and nobody types while code is graded")
