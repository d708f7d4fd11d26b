"""Compiles the Stan programs of submissions, once for each source text.

No submission can read or write the cache: it sends a program to the grader process, and receives
the executable for exactly that text. The compiler runs in a fresh sandbox that holds none of the
student's other code, so a program can corrupt no executable but its own.
"""

import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from fairmark.files import write_atomically
from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes.requests import ResumeWithError, ResumeWithValue, Resumption
from fairmark.values.adapters import cmdstan

BUILD_TIME_LIMIT = 300  # CPU seconds for one program
BUILD_MEMORY_LIMIT = 4096  # MB
MAX_BUILDS = 20  # for one submission


class StanCache:
    """One submission's view of the cache. `build_executable` compiles a program's source."""

    def __init__(self, build_executable: Callable[[str], bytes]) -> None:
        self._build_executable = build_executable
        self._build_count = 0
        self._executables: dict[Path, bytes] = {}  # in case the cache cannot be written

    def provide_executable(
        self, source: str, suspend: Callable[[], AbstractContextManager[None]]
    ) -> Resumption:
        """Answer a request for `source`. The compiler runs within the context `suspend()`."""
        try:
            path = _get_cache_path(source)
            with suppress(OSError):
                return ResumeWithValue(path.read_bytes())
            if path not in self._executables:
                self._count_build()
                with suspend():
                    self._executables[path] = self._build_executable(source)
                with suppress(OSError):
                    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    write_atomically(path, self._executables[path])
            return ResumeWithValue(self._executables[path])
        except ExecutionError as error:
            return ResumeWithError("ValueError", f"the Stan compiler {error}")

    def _count_build(self) -> None:
        if self._build_count >= MAX_BUILDS:
            raise ExecutionError(
                "reply",
                f"was given more than {MAX_BUILDS} different programs. "
                "Pass numbers as data, not in the program's text",
            )
        self._build_count += 1


def _get_cache_path(source: str) -> Path:
    home = cmdstan.find_home()
    if home is None:
        raise ExecutionError("reply", "is not installed")
    # An executable is linked against one particular installation.
    installation = f"{home}\0{(home / 'src/cmdstan/main.o').stat().st_ctime_ns}"
    digest = hashlib.sha256(f"{installation}\0{source}".encode()).hexdigest()
    return user_cache_path("fairmark") / "stan" / digest
