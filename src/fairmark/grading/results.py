"""Turns outcomes into the `Result` that a student may see, and adds up the automatic points."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from fairmark.grading.outcomes import CheckOutcome
from fairmark.grading.suites import CheckSuite
from fairmark.model.assignment import Assignment
from fairmark.model.result import CheckResult, QuestionResult, Result, SubmissionStatus, Written

_DECIMALS = 6


def create_check_result(outcome: CheckOutcome) -> CheckResult:
    check, failure = outcome.check, outcome.failure
    explanation = failure and (failure.details or failure.summary)
    if outcome.blocked_reason:
        message = f"Not run: {outcome.blocked_reason}."
    else:
        message = explanation.message if explanation else outcome.message
    return CheckResult(
        name=check.title,
        id=check.id,
        status="passed" if outcome.passed else "blocked" if outcome.blocked_reason else "failed",
        hidden=check.hidden,
        score=outcome.credit * check.points,
        max_score=check.points,
        message=_add_follow_through(message, outcome),
        hint=failure.hint if failure else "",
        cause=failure.cause if failure else "",
        evidence=explanation.evidence if explanation else None,
        draws=failure.draws if failure else None,
        followed_through=sorted(outcome.substituted_names | outcome.own_model_names),
    )


def create_error_result(outcome: CheckOutcome, message: str) -> CheckResult:
    """Return the result of a check that did not pass for a reason that is not the student's."""
    result = create_check_result(outcome)
    return replace(
        result, status="error", message=message, cause="", hint="", evidence=None, draws=None
    )


def create_question_result(
    suite: CheckSuite, checks: list[CheckResult], text_answer: str, plots: Iterable[bytes]
) -> QuestionResult:
    question = suite.question
    if question.all_or_nothing and any(check.status != "passed" for check in checks):
        message = "This question gives its points only when all its cases pass."
        checks = [replace(c, score=0, message=message) if c.score else c for c in checks]
    return QuestionResult(
        id=question.id,
        title=question.title,
        score=round(sum(check.score for check in checks), _DECIMALS),
        max_score=round(sum(check.max_score for check in checks), _DECIMALS),
        checks=checks,
        track=question.track,
        written=Written(question.written.points, text_answer.strip()) if question.written else None,
        plots=[png for png in plots if png],
    )


def create_result(
    assignment: Assignment,
    questions: Sequence[QuestionResult],
    *,
    student: str,
    seed: int,
    notes: list[str],
    withheld_points: float,
    status: SubmissionStatus | None = None,
) -> Result:
    """Combine `questions`. Pass a `status` only for a submission that was not run."""
    checks = [check for question in questions for check in question.checks]
    score, max_score = assignment.scoring.scale_points(
        sum(check.score for check in checks), sum(check.max_score for check in checks)
    )
    return Result(
        assignment=assignment.slug,
        student=student,
        status=status or ("error" if any(c.status == "error" for c in checks) else "graded"),
        seed=seed,
        score=0 if status else round(score, _DECIMALS),
        max_score=round(max_score, _DECIMALS),
        questions=list(questions),
        notes=notes,
        hidden_points=round(withheld_points, _DECIMALS),
    )


def format_names(names: Iterable[str]) -> str:
    return " and ".join(f"`{name}`" for name in sorted(names))


def _add_follow_through(message: str, outcome: CheckOutcome) -> str:
    if outcome.own_model_names:
        models = format_names(outcome.own_model_names)
        return f"Follow-through credit. The draws are right for your own {models}."
    if not outcome.substituted_names:
        return message
    opening = "Follow-through credit. It passes" if outcome.passed else "It fails even"
    functions = format_names(outcome.substituted_names)
    return f"{message} {opening} with a correct {functions} in place of yours.".strip()
