"""What the grader needs from a language."""

from collections.abc import Collection, Iterable
from typing import ClassVar, Protocol

from fairmark.model.assignment import Assignment
from fairmark.model.submission import Submission
from fairmark.runtimes.loaded_program import CheckpointHandler, Limits, LoadedProgram
from fairmark.runtimes.program import Program
from fairmark.sandbox.guest import GuestSpec
from fairmark.sandbox.launcher import Launcher


class Runtime(Protocol):
    """The half of a language that runs in the grader process. `Interpreter` is the other half."""

    language: ClassVar[str]

    def __init__(self, launcher: Launcher) -> None:
        """Start processes through `launcher`, which hosts this runtime's guest."""

    @staticmethod
    def matches_submission(submission: Submission) -> bool:
        """Return whether `submission` is written in this language."""

    @staticmethod
    def create_guest_spec() -> GuestSpec:
        """Describe the module that serves this runtime's requests in the sandbox."""

    def preload_libraries(self, sources: Iterable[str]) -> None:
        """Start importing the libraries that the instructor's `sources` use, for every program."""

    def parse_submission(self, submission: Submission, assignment: Assignment) -> Program:
        """Separate `submission` into code and text answers, by the rules of `assignment`.

        Raises InputError, with a message for the student, if there is no code to run.
        """

    def load_program(
        self,
        program: Program,
        limits: Limits,
        seed: int,
        on_checkpoint: CheckpointHandler | None = None,
    ) -> LoadedProgram:
        """Return `program` as a sandboxed process, which starts when it is first used."""

    def explain_missing_module(self, module: str, requirements: Collection[str]) -> str:
        """Return what to install if the failed import of `module` is this machine's fault.

        `requirements` are the packages that the assignment lists. Returns "" if the fault is the
        student's.
        """
