"""Derives from a Result what its student is shown, for every output format."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fairmark.model.result import CheckResult, QuestionResult, Result

# Each value is also a CSS class in templates/components.css.
QuestionStatus = Literal["passed", "partial", "failed", "unattempted", "error", "unchecked"]


@dataclass
class CheckView:
    """A check's result, without the text that an earlier check already shows."""

    check: CheckResult
    message: str
    is_detailed: bool  # it is the first failure with its cause, so its evidence is shown
    hint: str  # empty if an earlier check shows the same hint


@dataclass
class QuestionView:
    """A question's result, with its overall status and the views of its checks."""

    question: QuestionResult
    status: QuestionStatus
    checks: list[CheckView]

    @property
    def follow_through_messages(self) -> list[str]:
        """The distinct messages of the passed checks, which explain follow-through credit."""
        passed_checks = (view.check for view in self.checks if view.check.status == "passed")
        return list(dict.fromkeys(check.message for check in passed_checks if check.message))


class PublicSummary(NamedTuple):
    """The two sentences that end the output of a run of the public checks."""

    score: str
    remaining_points: str  # the points of hidden checks and written answers


def build_question_views(result: Result) -> list[QuestionView]:
    """Return a view of each question in `result`. Each cause of failure is detailed once."""
    seen_causes: set[str] = set()
    seen_hints: set[str] = set()
    checks_ran = has_run_checks(result)
    return [
        QuestionView(
            question,
            _compute_status(question) if checks_ran or not question.checks else "error",
            list(_build_check_views(question, seen_causes, seen_hints)) if checks_ran else [],
        )
        for question in result.questions
    ]


def has_run_checks(result: Result) -> bool:
    """Return whether the checks of `result` ran. If not, its zero scores must not be shown."""
    if result.status == "error":
        return any(check.status == "error" for check in result.checks)
    return result.status == "graded"


def is_unattempted(question: QuestionResult) -> bool:
    """Return whether all the checks of `question` that ran have the cause "not attempted"."""
    causes = {check.cause for check in question.checks if check.status != "blocked"}
    return causes == {"not attempted"}


def select_distinct_failures(
    question: QuestionResult, seen_causes: set[str]
) -> Iterator[CheckResult]:
    """Yield the checks of `question` with a message whose cause is new, and update `seen_causes`.

    A cause is identified by the known mistake, else by the last traceback line, else by the
    message. Wrong answers share a generic message, so their cause includes the check's id.
    """
    if is_unattempted(question):
        return
    for check in question.checks:
        if check.status == "blocked" or not check.message:
            continue
        last_frame = "".join(check.evidence.traceback[-1:]) if check.evidence else ""
        message_key = check.message + check.id if check.cause == "wrong" else check.message
        cause = check.mistake or last_frame or message_key
        if cause not in seen_causes:
            seen_causes.add(cause)
            yield check


def summarize_public_result(result: Result) -> PublicSummary:
    """Describe the score of `result`, a run of the public checks, and the points outside it."""
    written_points = sum(
        question.written.max_score for question in result.questions if question.written
    )
    remaining_points = "No points are in hidden checks"
    if result.hidden_points:
        remaining_points = (
            f"{_format_additional_points(result.hidden_points)} in hidden checks, "
            "which run when your work is graded"
        )
    if written_points:
        remaining_points += f", and {_format_additional_points(written_points)} marked by a person"
    return PublicSummary(
        f"Public checks: {result.score:g} of {result.max_score:g} points.", f"{remaining_points}."
    )


def _format_additional_points(points: float) -> str:
    return "1 more point is" if points == 1 else f"{points:g} more points are"


def _compute_status(question: QuestionResult) -> QuestionStatus:
    statuses = {check.status for check in question.checks}
    if not statuses:
        return "unchecked"
    if "error" in statuses:
        return "error"
    if statuses == {"passed"}:
        return "passed"
    if is_unattempted(question):
        return "unattempted"
    return "partial" if question.score else "failed"


def _build_check_views(
    question: QuestionResult, seen_causes: set[str], seen_hints: set[str]
) -> Iterator[CheckView]:
    """Yield a view of each check of `question`, and update `seen_causes` and `seen_hints`."""
    detailed_ids = {id(check) for check in select_distinct_failures(question, seen_causes)}
    for check in question.checks:
        is_detailed = id(check) in detailed_ids
        hint = check.hint if is_detailed or check.hint not in seen_hints else ""
        seen_hints.add(hint)
        yield CheckView(check, _select_message(check, is_detailed), is_detailed, hint)


def _select_message(check: CheckResult, is_detailed: bool) -> str:
    """Return the message of `check`, or a back-reference if an earlier failure has its cause."""
    if check.status == "passed":
        return ""
    is_repeated = check.status == "failed" and check.message and not is_detailed
    if is_repeated and check.cause != "not attempted" and not check.followed_through:
        return "The same cause as a failure above."
    return check.message
