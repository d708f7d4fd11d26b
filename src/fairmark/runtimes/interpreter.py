"""What `RequestServer` needs from a language. Both run in the sandbox, and are not trusted."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from fairmark.runtimes.replies import Loaded, Raised, Reply


class GraderLink(Protocol):
    """An interpreter's way to reach the grader process."""

    def send_reply(self, reply: Reply) -> None: ...

    def wait_for_grader(self, reply: Reply) -> Any:
        """Send `reply`, serve requests until the grader resumes it, and return its value."""


class Interpreter(Protocol):
    """Holds one program's state. `requests` documents the request that each method serves."""

    def load_program(self) -> Loaded:
        """Run the top level, announcing each statement that may take long and each one skipped."""

    def get_variable(self, name: str) -> Any:
        """Return the top-level variable or function `name` as a Python object."""

    def run_overlay(self, source: str) -> None: ...

    def find_dependencies(self, names: Sequence[str]) -> list[str]: ...

    def substitute_functions(self, functions: Mapping[str, Callable[..., Any]]) -> None: ...

    def run_examples(self, sources: Sequence[str]) -> list[tuple[str, str | None]]: ...

    def run_case_function(self, name: str, file_source: str) -> None: ...

    def take_output(self) -> str:
        """Return the start of what has been printed since the last call of this method."""

    def handle_exception(self, error: BaseException) -> Raised:
        """Clean up after a request that raised `error`, and describe it."""
