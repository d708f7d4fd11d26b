"""The records that the gradebook stores. Renaming a field needs a migration in `schema.py`."""

from datetime import datetime

from msgspec import Struct

from fairmark.intake.attempts import FileDisposition, Person
from fairmark.model.assignment import Scoring
from fairmark.model.result import Result, SubmissionStatus
from fairmark.model.submission import Submission


class RunSettings(Struct, kw_only=True):
    """What a later run, or an export, has to know about the last run."""

    slug: str
    title: str
    seed: int
    roster: str | None = None  # its absolute path
    scoring: Scoring = Scoring()
    rubrics: dict[str, list[str]] = {}  # by question id
    model_answers: dict[str, str] = {}
    unmatched_files: list[FileDisposition] = []


class Enrollment(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the course's rules say about one student, whatever their code does."""

    name: str = ""
    aliases: tuple[str, ...] = ()
    tracks: list[str] | None = None  # None, without a roster, stands for all tracks
    partners: tuple[str, ...] = ()
    shared_from: str = ""  # the partner who submitted
    days_late: int = 0
    penalty_percent: float = 0.0
    flags: tuple[str, ...] = ()  # for the instructor only


class StoredAttempt(Struct, frozen=True, omit_defaults=True):
    """What a download said about a submission: enough to apply a new roster or late policy."""

    person: Person
    time: datetime | None = None
    late: bool = False  # Canvas gives this flag and no time
    partners: tuple[Person, ...] = ()  # as the platform recorded them
    named_partners: tuple[str, ...] = ()  # as partners.txt spells them
    flags: tuple[str, ...] = ()


class StoredSubmission(Struct, frozen=True):
    digest: str
    submission: Submission | None
    problem: str  # why there is no `submission`, in words for the student


class StudentRecord(Struct, frozen=True):
    """One student, and what their result depends on."""

    student: str
    enrollment: Enrollment
    attempt: StoredAttempt | None  # None unless this student is the one who submitted
    submission_digest: str  # "" if no submission counts for them
    cache_key: str  # a digest of the graders, the data, the libraries and the seed
    status: SubmissionStatus
    dropped: bool = False


class StoredResult(Struct, frozen=True):
    record: StudentRecord
    result: Result  # with the questions of all tracks, so that a new roster needs no regrade


class ScoreChange(Struct):
    """A score that a rerun changed. None stands for a result in error."""

    student: str
    before: float | None
    after: float | None
    questions: list[str]
    resubmitted: bool
