"""The `Runtime` for Python scripts and notebooks."""

import os
from collections.abc import Collection, Iterable
from functools import partial
from typing import ClassVar

from fairmark.model.assignment import Assignment
from fairmark.model.document import Cell
from fairmark.model.submission import Submission
from fairmark.runtimes import stan_cache
from fairmark.runtimes.error_formatter import ErrorFormatter
from fairmark.runtimes.loaded_program import CheckpointHandler, Limits, LoadedProgram
from fairmark.runtimes.program import Program
from fairmark.runtimes.python import extras, libraries, parser
from fairmark.runtimes.python.exceptions import classify_exception
from fairmark.runtimes.session import Session
from fairmark.sandbox.guest import GuestSpec
from fairmark.sandbox.launcher import Launcher
from fairmark.values.adapters import cmdstan

_ENVIRONMENT = {
    "NUMBA_NUM_THREADS": "1",
    # joblib then uses threads. Its processes would each import the libraries within the time limit.
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "agg",
}
_STAN_BUILDER = Program(
    "builder", (Cell("builder", f"from {__package__}.toolchains import build_stan"),)
)


class PythonRuntime:
    """See `Runtime`, which documents each method."""

    language: ClassVar[str] = "python"

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher

    @staticmethod
    def matches_submission(submission: Submission) -> bool:
        return submission.main.lower().endswith((".py", ".ipynb"))

    @staticmethod
    def create_guest_spec() -> GuestSpec:
        inherited = {name: os.environ[name] for name in ["MPLCONFIGDIR"] if name in os.environ}
        return GuestSpec(
            f"{__package__}.guest", inherited | cmdstan.get_environment() | _ENVIRONMENT
        )

    def preload_libraries(self, sources: Iterable[str]) -> None:
        self._launcher.share_libraries(libraries.find_libraries(sources))

    def parse_submission(self, submission: Submission, assignment: Assignment) -> Program:
        return parser.parse_submission(submission, assignment)

    def load_program(
        self,
        program: Program,
        limits: Limits,
        seed: int,
        on_checkpoint: CheckpointHandler | None = None,
    ) -> LoadedProgram:
        sources = [cell.source for cell in program.cells]
        sources += [
            f.decode("latin-1") for name, f in program.files.items() if name.endswith(".py")
        ]
        library_names = libraries.find_libraries(sources)
        classify_error = partial(classify_exception, limits.memory, program.files)
        return LoadedProgram(
            program,
            limits,
            seed,
            launch_process=partial(self._launcher.launch_process, library_names, limits.memory),
            can_fork=self._launcher.supports_fork,
            errors=ErrorFormatter(program, classify_error),
            provide_executable=stan_cache.StanCache(self._build_stan).provide_executable,
            on_checkpoint=on_checkpoint,
        )

    def explain_missing_module(self, module: str, requirements: Collection[str]) -> str:
        return extras.explain_missing_module(module, requirements)

    def _build_stan(self, source: str) -> bytes:
        limits = Limits(stan_cache.BUILD_TIME_LIMIT, stan_cache.BUILD_MEMORY_LIMIT)
        with (
            self.load_program(_STAN_BUILDER, limits, seed=0) as builder,
            Session(builder, limits.time) as session,
        ):
            return bytes(session.lookup_name("build_stan")(source))
