"""Runs checks on the reference, to tell a broken check from a wrong answer."""

from collections.abc import Iterable
from dataclasses import dataclass

from fairmark.grading.crashes import describe_crash
from fairmark.grading.function_check import FunctionCheck
from fairmark.grading.outcomes import CheckContext, Failure
from fairmark.grading.reference import Reference
from fairmark.model.assignment import Question
from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes.session import Session


@dataclass(frozen=True)
class CheckDefect:
    check: FunctionCheck
    is_in_reference: bool  # the reference gave no value; otherwise the check rejected it or crashed
    reason: str  # may hold a hidden check's values

    def format_message(self, show_reason: bool) -> str:
        location = f"the check at {self.check.path.name}, line {self.check.line}"
        problem = (
            f"the reference crashes in {location}"
            if self.is_in_reference
            else f"{location} is broken"
        )
        ending = f": {self.reason}" if show_reason else ". Run `fairmark verify`."
        return f"Not graded: {problem}{ending}"


@dataclass(frozen=True)
class _Validation:
    defect: CheckDefect | None
    looked_up_names: frozenset[str]


class CheckValidator:
    """Runs each check on `reference` at most once, in `context`."""

    def __init__(self, reference: Reference, context: CheckContext) -> None:
        self._reference = reference
        self._context = context
        self._validations: dict[FunctionCheck, _Validation] = {}

    def validate_checks(self, question: Question, checks: Iterable[FunctionCheck]) -> None:
        """Run those `checks` of `question` that have not run yet, each in its own fork."""
        for check in checks:
            if check in self._validations:
                continue
            with Session(self._reference.program, question.time_limit) as session:
                outcome = check.run_check(session, self._context)
            error, defect = outcome.failure and outcome.failure.case.error, None
            if error:
                is_in_reference = isinstance(error, ExecutionError)
                defect = CheckDefect(check, is_in_reference, describe_crash(error, check.path))
            self._validations[check] = _Validation(defect, outcome.looked_up_names)
        self._reference.close_sessions()

    def find_defect(
        self, question: Question, check: FunctionCheck, failure: Failure
    ) -> CheckDefect | None:
        """Return the defect that explains a student's `failure` of `check`, if there is one."""
        self.validate_checks(question, [check])
        if defect := self._validations[check].defect:
            return defect
        # The reference may raise on what a student returned, but it may not hang or crash.
        error = failure.case.error
        if (
            failure.cause == "unusable"
            and isinstance(error, ExecutionError)
            and error.cause != "raised"
        ):
            return CheckDefect(check, True, f"the reference {error.summary}")
        return None

    def find_looked_up_names(self, question: Question, checks: Iterable[FunctionCheck]) -> set[str]:
        """Return the names that these `checks` of `question` look up on the reference."""
        self.validate_checks(question, checks := list(checks))
        return {name for check in checks for name in self._validations[check].looked_up_names}
