"""Marks: the points, overrides and comments that people give, and the rules for their values."""

import math
from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from fairmark.errors import InputError
from fairmark.model.result import Result

# Marks on the whole submission take these names instead of a question's id.
TOTAL = "total"
PENALTY = "penalty"

MarkKey = tuple[str, str]  # a student's id, and a case-folded question id


class Mark(Struct, frozen=True):
    points: float | None = None  # for the written part
    override: float | None = None  # replaces the automatic score, the penalty or the total
    comment: str = ""


NO_MARK = Mark()  # saving it withdraws a mark


class AnswerDigests(Struct, frozen=True):
    """Identifies what a mark was given for. A digest is "" if there was nothing to mark."""

    answer: str  # of the written answer's text, for `Mark.points`
    submission: str  # for `Mark.override`


class MarkVersion(Struct, frozen=True):
    """One entry in the history of a student's mark for a question."""

    version: int  # from 1
    mark: Mark
    marker: str
    time: datetime
    digests: AnswerDigests


class MarkConflictError(InputError):
    """A mark was changed by two people, neither of whom had seen the other's change."""


def format_mark(mark: Mark) -> str:
    """Describe `mark` for a message."""
    numbers = {"points": mark.points, "override": mark.override}
    parts = [f"{name} {value:g}" for name, value in numbers.items() if value is not None]
    if mark.comment:
        parts.append(f"comment {mark.comment!r}")
    return ", ".join(parts) or "no mark"


def select_marks(
    class_marks: Mapping[str, dict[str, Mark]], student: str, shared_from: str
) -> dict[str, Mark]:
    """Return the marks that count for `student`: their own, or else those of `shared_from`."""
    return class_marks.get(shared_from, {}) | class_marks.get(student, {})


def find_mark_problem(question_id: str, mark: Mark, result: Result) -> str | None:
    """Return why `mark` is invalid for the case-folded `question_id` of `result`, if it is."""
    questions = {question.id.casefold(): question for question in result.questions}
    valid_ids = [*questions, TOTAL, PENALTY]
    if question_id not in valid_ids:
        return f"the question {question_id!r} is not one of {', '.join(valid_ids)}."
    question = questions.get(question_id)
    written = question.written if question else None
    if mark.points is not None and not written:
        return f"{question_id} has no written part. Use the override column."
    for name, value, maximum in (
        ("points", mark.points, written.max_score if written else math.inf),
        ("override", mark.override, question.max_score if question else math.inf),
    ):
        if value is None:
            continue
        if not math.isfinite(value):
            return f"{name} is {value}, not a finite number."
        if value < 0:
            return f"{name} is {value:g}, which is below 0."
        if value > maximum:
            remedy = "For extra credit, override the question `total`."
            return f"{name} is {value:g}, of at most {maximum:g}. {remedy}"
    return None
