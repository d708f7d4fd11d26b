"""A student's grade: their result, with the course's rules and people's marks applied."""

from msgspec import Struct

from fairmark.model.result import SubmissionStatus


class QuestionGrade(Struct, kw_only=True):
    id: str
    score: float | None  # automatic points; None if one of its checks is in error
    max_score: float
    override: float | None = None  # given by a person, instead of `score`
    written: float | None = None  # None until a person has marked it
    max_written: float = 0
    comment: str = ""

    @property
    def unmarked(self) -> bool:
        return self.max_written > 0 and self.written is None


class Grade(Struct, kw_only=True):
    """Holds only the questions that count for this student. None is never a zero."""

    student: str
    name: str = ""
    status: SubmissionStatus = "graded"
    partners: list[str] = []  # the others who share this submission
    shared_from: str = ""  # the partner who submitted it; marks.csv lists it under their id
    questions: list[QuestionGrade] = []
    score: float | None  # automatic points, before overrides; None if the status is "error"
    max_score: float
    override_points: float | None = None  # what overrides add to `score`; None if there are none
    adjusted_score: float | None = None  # `score` with the overrides; None if `score` is None
    written: float | None = 0  # None until every written answer is marked
    max_written: float = 0
    days_late: int = 0
    penalty_percent: float = 0
    penalty: float = 0  # in points, on what has been earned so far
    total: float | None  # None while anything is unmarked, missing, unreadable or in error
    overridden: bool = False  # whether a person set the total
    comment: str = ""  # on the whole submission
    flags: list[str] = []  # why a person should look; for the instructor, not the student

    @property
    def max_total(self) -> float:
        return self.max_score + self.max_written

    @property
    def unmarked(self) -> list[str]:
        return [question.id for question in self.questions if question.unmarked]
