"""The `Check` interface, and what running a check gives.

An outcome stays in the grader process and may hold hidden inputs. `results` turns it into the
record that a student may see.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from fairmark.model.execution_error import ExecutionError
from fairmark.model.result import DrawsHistogram, Evidence
from fairmark.runtimes.session import CallRecord, Session


@dataclass(frozen=True, kw_only=True)
class CheckContext:
    """What a run of a check may use, and how much it should explain."""

    lookup_reference: Callable[[str], Any] | None = None
    data_directory: Path | None = None
    reveal_hidden: bool = False  # give a hidden check's failure its details too
    withhold_hidden: bool = False  # send no hidden check's code into the sandbox
    shrink_examples: bool = False  # look for a simpler failing example to show
    render_pictures: bool = False
    exhausted_names: frozenset[str] = frozenset()  # functions that have already exceeded a limit


@dataclass(frozen=True)
class Explanation:
    message: str
    evidence: Evidence | None = None


@dataclass(frozen=True)
class CaseOutcome:
    """A function check's run on one case. `calls` is kept only if it failed."""

    error: BaseException | None = None
    calls: tuple[CallRecord, ...] = ()

    @property
    def cause(self) -> str:
        """ "wrong", an ExecutionError's cause, or "unusable" if the check crashed on the answer."""
        error = self.error
        if error is None:
            return ""
        if isinstance(error, ExecutionError) and any(call.reply is error for call in self.calls):
            return error.cause
        is_assertion = isinstance(error, AssertionError) or type(error).__name__ == "Failed"
        return "wrong" if is_assertion else "unusable"


@dataclass(frozen=True, kw_only=True)
class Failure:
    cause: str
    summary: Explanation  # holds no input, no expected value and no text that the program chose
    details: Explanation | None = None  # present only if the student may see it
    hint: str = ""
    draws: DrawsHistogram | None = None
    case: CaseOutcome = CaseOutcome()  # of a function check: the case that is explained


@dataclass(frozen=True)
class CheckOutcome:
    check: "Check"
    credit: float = 0  # the fraction of the check's points that is earned
    failure: Failure | None = None
    blocked_reason: str = ""  # why it was not run
    message: str = ""  # for a check that did not fail
    missing_modules: tuple[str, ...] = ()  # failed imports that may be why it did not pass
    # Of function checks only:
    cases: tuple[CaseOutcome, ...] = ()  # all of them, or enough to diagnose the failure
    looked_up_names: frozenset[str] = frozenset()
    exhausted_names: frozenset[str] = frozenset()  # functions that exceeded a limit
    substituted_names: frozenset[str] = frozenset()  # functions that the reference answered
    own_model_names: frozenset[str] = frozenset()  # the student's models that were assumed right
    pictures: Mapping[str, bytes] = field(default_factory=dict)  # PNG files, by call label
    call_seconds: float = 0  # CPU time inside the program's functions
    slowest_call_seconds: float = 0
    statistical_assertion_count: int = 0

    @property
    def passed(self) -> bool:
        return self.credit == 1


class Check(Protocol):
    """A `FunctionCheck` runs in the grader process, and an `InlineCheck` in the sandbox."""

    @property
    def id(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def points(self) -> float: ...

    @property
    def hidden(self) -> bool: ...

    def run_check(self, session: Session, context: CheckContext) -> CheckOutcome:
        """Check the program behind `session`."""


Outcomes = dict[Check, CheckOutcome]
