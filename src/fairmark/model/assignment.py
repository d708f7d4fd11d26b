"""An assignment as plain data, whichever format it was loaded from."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from fairmark.model.document import ProgramRules
from fairmark.model.mistake import Mistake
from fairmark.model.submission import Submission

AnswerKind = Literal["function", "value", "figure", "text"]


class Answer(Struct, frozen=True):
    """One top-level name that a question asks the student to define."""

    name: str
    kind: AnswerKind


class WrittenPart(Struct, frozen=True):
    """The part of a question that a person marks."""

    points: float
    rubric: tuple[str, ...] = ()
    model_answer: str = ""


class CheckFile(Struct, frozen=True):
    """A Python file of `@check` functions, which run in the grader process."""

    path: Path
    import_paths: tuple[Path, ...]  # the directories that hold its helper modules


class Doctest(Struct, frozen=True):
    text: str


class CaseFunction(Struct, frozen=True):
    """A function in a test file, which passes unless it raises."""

    name: str
    file_source: str
    public_file_source: str  # the same file without its hidden functions


class InlineCase(Struct, frozen=True, kw_only=True):
    """Test code that runs in the submission's process, beside its variables."""

    name: str
    code: Doctest | CaseFunction
    points: float
    hidden: bool
    success_message: str = ""
    failure_message: str = ""


class Question(Struct, frozen=True, kw_only=True):
    id: str
    title: str = ""
    time_limit: float  # CPU seconds for one call
    track: str = ""  # if set, the question counts only for students on this track
    answers: tuple[Answer, ...] = ()
    written: WrittenPart | None = None
    check_file: CheckFile | None = None
    inline_cases: tuple[InlineCase, ...] = ()
    checkpoint: str = ""  # the name by which a submission runs the inline cases where it stands
    all_or_nothing: bool = False
    withheld_points: float = 0  # of hidden checks that this copy of the assignment lacks

    @property
    def text_answer_name(self) -> str | None:
        return next((answer.name for answer in self.answers if answer.kind == "text"), None)


class LatePenalty(Struct, forbid_unknown_fields=True, frozen=True):
    """A share of the points earned, for each day begun after the due date."""

    percent_per_day: Annotated[float, Meta(ge=0, le=100)]
    max_percent: Annotated[float, Meta(ge=0, le=100)] = 100
    grace_minutes: Annotated[int, Meta(ge=0, le=100_000)] = 0


class Scoring(Struct, frozen=True):
    """How the questions' automatic points become the automatic score."""

    max_score: float | None = None  # rescales the sum to this maximum
    pass_threshold: float | None = None  # the share of the points for a full score; less gives 0

    def scale_points(self, earned: float, possible: float) -> tuple[float, float]:
        """Return the score and its maximum for `earned` of `possible` question points."""
        if self.max_score is None and self.pass_threshold is None:
            return earned, possible
        share = earned / possible if possible else 0
        maximum = possible if self.max_score is None else self.max_score
        if self.pass_threshold is not None:
            share = 1 if share >= self.pass_threshold else 0
        return share * maximum, maximum


class AssignmentSource(Struct, frozen=True):
    """The files that an assignment was loaded from, so that another machine can load it too."""

    root: Path
    path: Path  # what was loaded; under `root`
    files: tuple[Path, ...]  # under `root`
    time_limit: float | None = None  # given on the command line

    def read_files(self) -> dict[str, bytes]:
        """Return the content of each file, by its POSIX path relative to `root`."""
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in self.files}


class Assignment(Struct, frozen=True, kw_only=True):
    slug: str  # its name, and the stem of the file that students hand in
    title: str
    questions: tuple[Question, ...]
    time_limit: float  # CPU seconds for one top-level statement
    memory_limit: int  # MB, on top of the loaded libraries
    rules: ProgramRules
    source: AssignmentSource
    digest: str  # changes whenever a result could
    scoring: Scoring = Scoring()
    due: datetime | None = None
    late_penalty: LatePenalty | None = None
    files: dict[str, bytes] = {}  # placed beside every submission, by POSIX path
    stubs: dict[str, bytes] = {}  # the scripts and notebooks that students were given, by name
    prefers_notebook: bool = False  # whether a script beside a notebook can only be its helper
    reference: Submission | None = None
    mistakes: tuple[Mistake, ...] = ()
    requirements: frozenset[str] = frozenset()  # the packages that its environment lists
    data_directory: Path | None = None
    private_paths: tuple[Path, ...] = ()  # what a submission must not read
