"""What grading one submission gives: plain records, stored as JSON.

Everything here may be shown to the student. What a hidden check was called with, and what it
expected, never enters a record, so no report can leak it.
"""

from typing import Literal

import msgspec
from msgspec import Struct

FORMAT = 1

CheckStatus = Literal["passed", "failed", "blocked", "error"]
# "error": a grader is broken or an extra is missing, so the score is not final.
# "unreadable": nothing could be run. "missing": on the roster, but handed nothing in.
SubmissionStatus = Literal["graded", "error", "unreadable", "missing"]


class DrawsHistogram(Struct):
    """A histogram of draws beside their target's, on a scale that gives no value away."""

    parameter: str
    edges: list[float]  # in target standard deviations from the target's mean
    drawn: list[float]  # the share of the draws in each bin
    target: list[float]


class Evidence(Struct, omit_defaults=True):
    """What a student needs to reproduce the failure of a public check."""

    call: str = ""
    got: str = ""
    expected: str = ""
    traceback: list[str] = []
    printed: str = ""


class CheckResult(Struct, kw_only=True):
    name: str  # the check's title
    id: str = ""  # its function's name
    status: CheckStatus
    hidden: bool
    score: float = 0
    max_score: float = 0
    message: str = ""
    hint: str = ""
    mistake: str = ""  # the known mistake that gave the hint
    cause: str = ""  # "wrong", "unusable", "not attempted", "raised", "time", "memory", ...
    evidence: Evidence | None = None
    draws: DrawsHistogram | None = None
    followed_through: list[str] = []  # the student's wrong functions that were excused


class Written(Struct):
    """A prose answer, which a person marks."""

    max_score: float
    answer: str = ""


class QuestionResult(Struct, kw_only=True):
    id: str
    title: str = ""
    score: float
    max_score: float
    checks: list[CheckResult]
    track: str = ""
    written: Written | None = None
    plots: list[bytes] = []  # PNG files, drawn for public checks


class Result(Struct, kw_only=True):
    """`score` and `max_score` count automatic points only."""

    format: int = FORMAT
    assignment: str
    student: str
    status: SubmissionStatus = "graded"
    seed: int
    score: float
    max_score: float
    questions: list[QuestionResult]
    file: str = ""
    notes: list[str] = []  # about the submission as a whole, such as a skipped statement
    hidden_points: float = 0  # points of hidden checks that this run left out

    @property
    def checks(self) -> list[CheckResult]:
        return [check for question in self.questions for check in question.checks]

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"
