"""Computes a student's grade from a result, the course's rules and people's marks."""

from collections.abc import Mapping

from msgspec import Struct, structs

from fairmark.gradebook.marks import NO_MARK, PENALTY, TOTAL, Mark
from fairmark.gradebook.records import Enrollment
from fairmark.model.assignment import Scoring
from fairmark.model.grade import Grade, QuestionGrade
from fairmark.model.result import QuestionResult, Result

_DECIMAL_PLACES = 9  # removes floating-point noise from sums


class GradePolicy(Struct, frozen=True):
    scoring: Scoring = Scoring()
    automatic_only: bool = False  # leave the written answers out of the total and its maximum
    zero_missing: bool = False  # count a missing or unreadable submission as 0, plus any marks


def compute_grade(
    result: Result, enrollment: Enrollment, marks: Mapping[str, Mark], policy: GradePolicy
) -> Grade:
    """Compute the grade for `result`. No other function computes a total.

    `enrollment` gives the tracks and the late penalty, and `marks` are by case-folded question id.
    A total that a person set holds under every `policy`, out of the full maximum.
    """
    result = select_tracks(result, enrollment, policy.scoring)
    total_mark, penalty_mark = marks.get(TOTAL, NO_MARK), marks.get(PENALTY, NO_MARK)
    counts_written = total_mark.override is not None or not policy.automatic_only
    questions = [
        _compute_question_grade(
            question, marks.get(question.id.casefold(), NO_MARK), counts_written
        )
        for question in result.questions
    ]
    has_error = result.status == "error"
    has_unmarked = any(question.unmarked for question in questions)
    override_points = _compute_override_points(result, questions, policy.scoring)
    adjusted_score = result.score + (override_points or 0)
    written = sum(question.written or 0 for question in questions)
    earned = adjusted_score + written

    penalty = penalty_mark.override
    if penalty is None:
        penalty = earned * enrollment.penalty_percent / 100
    if result.status == "graded":
        is_final = not has_unmarked
    else:
        is_final = policy.zero_missing and not has_error
    total = total_mark.override
    if total is None and is_final:
        total = round(max(earned - penalty, 0), _DECIMAL_PLACES)

    return Grade(
        student=result.student,
        name=enrollment.name,
        status=result.status,
        partners=list(enrollment.partners),
        shared_from=enrollment.shared_from,
        questions=questions,
        score=None if has_error else result.score,
        max_score=result.max_score,
        override_points=override_points,
        adjusted_score=None if has_error else round(adjusted_score, _DECIMAL_PLACES),
        written=None if has_unmarked else written,
        max_written=sum(question.max_written for question in questions),
        days_late=enrollment.days_late,
        penalty_percent=enrollment.penalty_percent if penalty_mark.override is None else 0,
        penalty=round(penalty, _DECIMAL_PLACES),
        total=total,
        overridden=total_mark.override is not None,
        comment=" ".join(filter(None, [total_mark.comment, penalty_mark.comment])),
        flags=list(enrollment.flags),
    )


def select_tracks(result: Result, enrollment: Enrollment, scoring: Scoring) -> Result:
    """Return `result` without the questions of tracks that `enrollment` lacks."""
    tracks = enrollment.tracks
    questions = [q for q in result.questions if not q.track or tracks is None or q.track in tracks]
    if len(questions) == len(result.questions):
        return result
    score, max_score = scoring.scale_points(
        sum((question.score for question in questions), 0.0),
        sum((question.max_score for question in questions), 0.0),
    )
    return structs.replace(
        result,
        questions=questions,
        score=round(score, _DECIMAL_PLACES),
        max_score=round(max_score, _DECIMAL_PLACES),
    )


def _compute_override_points(
    result: Result, questions: list[QuestionGrade], scoring: Scoring
) -> float | None:
    """Return what the overrides of `questions` add to `result.score`, or None if there are none."""
    changes = [q.override - (q.score or 0) for q in questions if q.override is not None]
    if not changes:
        return None
    if scoring == Scoring():
        # Not the questions' new sum: a format 1 result may be rescaled by a rule that is unknown.
        return sum(changes)
    earned = sum((q.score or 0) if q.override is None else q.override for q in questions)
    possible = sum(question.max_score for question in questions)
    # The result's own maximum, in case it was not regraded after the assignment's changed.
    score, _ = structs.replace(scoring, max_score=result.max_score).scale_points(earned, possible)
    return round(score - result.score, _DECIMAL_PLACES)


def _compute_question_grade(
    question: QuestionResult, mark: Mark, counts_written: bool
) -> QuestionGrade:
    has_error = any(check.status == "error" for check in question.checks)
    written_part = question.written if counts_written else None
    return QuestionGrade(
        id=question.id,
        score=None if has_error else question.score,
        max_score=question.max_score,
        override=mark.override,
        written=mark.points if written_part else None,
        max_written=written_part.max_score if written_part else 0,
        comment=mark.comment,
    )
