"""Imports a format 1 output directory, in which `run.json` and `results/*.json` were the store.

Nothing here changes a file, so an import that is killed or refused can be repeated.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct, field, structs

from fairmark.errors import InputError
from fairmark.files import make_file_stem
from fairmark.gradebook.marks_file import MARKS_FILE, MarksFile
from fairmark.gradebook.marks_merge import import_marks
from fairmark.gradebook.records import (
    Enrollment,
    RunSettings,
    ScoreChange,
    StoredAttempt,
    StoredResult,
    StudentRecord,
)
from fairmark.gradebook.schema import FORMAT, check_format
from fairmark.gradebook.store import Gradebook
from fairmark.gradebook.student_index import StudentIndex
from fairmark.intake.attempts import FileDisposition, Person
from fairmark.model.result import FORMAT as RESULT_FORMAT
from fairmark.model.result import QuestionResult, Result

_JOURNAL_FILE = ".unfinished"  # existed while a run was unfinished, with one score change a line
_TEMPORARY_FILE = ".partial"
# The flags that came from the roster, the partners or the late policy. Each run derives them anew.
_DERIVED_FLAG = re.compile(
    r"Not on the roster\.|.* are one student on the roster\.|Marked late, with no time: .*"
    r"|The partner .* has a submission of their own\.|Names a partner, .*|A partner of .*"
    r"|Kept from an earlier download, .*"
)

_T = TypeVar("_T")

# The field names below are format 1's stored keys.


class _Header(Struct):
    format: int = 1  # format 1's run.json had no such key


class _Run(Struct):
    assignment: str
    title: str
    seed: int
    roster: str | None = None
    rubrics: dict[str, list[str]] = {}
    model_answers: dict[str, str] = {}
    stray: list[FileDisposition] = []
    students: list[str] = []


class _Enrollment(Enrollment, frozen=True, kw_only=True):
    handed_in: str = ""
    marked_late: bool = False


class _Record(Result, kw_only=True):
    """`questions`, `score` and `max_score` hold only what counts for the student."""

    basis: str
    digest: str
    seat: _Enrollment
    other_tracks: dict[int, QuestionResult] = field(default_factory=dict)  # by index


class _ScoreChange(Struct):
    student: str
    before: float | None
    after: float | None
    questions: list[str]
    new_work: bool


def import_format_1(directory: Path, gradebook: Gradebook) -> None:
    """Copy everything that format 1 stored in `directory`, if anything, to an empty `gradebook`."""
    run = _read_run(directory)
    enrollments: dict[str, _Enrollment] = {}
    for record in _read_records(directory):
        enrollments[record.student] = record.seat
        gradebook.save_result(_convert_record(record))
    for migrated in gradebook.get_students().values():
        if migrated.status != "missing":
            attempt = _recover_attempt(migrated.student, enrollments)
            gradebook.save_student(structs.replace(migrated, attempt=attempt))

    if enrollments:
        # A row for an unknown student may be meant for the download that is about to be graded.
        index = StudentIndex({id_: enrollment.aliases for id_, enrollment in enrollments.items()})
        import_marks(gradebook, MarksFile(directory / MARKS_FILE, index, skip_unknown=True))
    for change in _read_journal(directory / _JOURNAL_FILE):
        if change.student in enrollments:
            gradebook.save_score_change(ScoreChange(*structs.astuple(change)))
    if run:
        files_path = directory / "files.csv"
        files_csv = files_path.read_bytes() if files_path.is_file() else b""
        gradebook.begin_run(_convert_run(run), files_csv)
        # After a result file was deleted, format 1 needed another run before an export, too.
        if not (directory / _JOURNAL_FILE).exists() and set(run.students) == set(enrollments):
            gradebook.finish_run()


def remove_format_1_files(directory: Path) -> None:
    """Delete the files in `directory` that only format 1 used. Call it after the commit."""
    for name in (_JOURNAL_FILE, _TEMPORARY_FILE):
        (directory / name).unlink(missing_ok=True)


def _read_run(directory: Path) -> _Run | None:
    path = directory / "run.json"
    if not path.is_file():
        return None
    remedy = "Restore it, or delete it and give --seed."
    found = _decode_file(path, _Header, remedy).format
    check_format(path, found, FORMAT)
    if found > 1:
        raise _create_missing_database_error(directory)
    return _decode_file(path, _Run, remedy)


def _read_records(directory: Path) -> Iterator[_Record]:
    remedy = "Restore it, or delete it and grade that student's submission again."
    for path in sorted(directory.glob("results/[!.]*.json")):
        check_format(path, _decode_file(path, _Header, remedy).format, RESULT_FORMAT)
        try:
            record = _decode_file(path, _Record, remedy)
        except InputError:
            _decode_file(path, Result, remedy)
            raise _create_missing_database_error(directory) from None  # it is a later export
        if path.stem == make_file_stem(record.student):  # format 1 ignored copies, too
            yield record


def _decode_file(path: Path, record_type: type[_T], remedy: str) -> _T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=record_type)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path} is damaged ({error}). {remedy}") from error


def _create_missing_database_error(directory: Path) -> InputError:
    return InputError(
        f"Output directory '{directory}' has format {FORMAT}, but its fairmark.db is missing or "
        "empty. Restore that file, or copy marks.csv to a new --out, and grade every download "
        "into it with the --seed and the --roster that run.json gives."
    )


def _read_journal(path: Path) -> Iterator[_ScoreChange]:
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(msgspec.DecodeError, UnicodeError):  # a line that a kill truncated
            yield msgspec.json.decode(line, type=_ScoreChange)


def _convert_run(run: _Run) -> RunSettings:
    return RunSettings(
        slug=run.assignment,
        title=run.title,
        seed=run.seed,
        roster=run.roster,
        rubrics=run.rubrics,
        model_answers=run.model_answers,
        unmatched_files=run.stray,
    )


def _convert_record(record: _Record) -> StoredResult:
    result = msgspec.convert(structs.asdict(record), Result)
    if record.other_tracks:
        for index, question in sorted(record.other_tracks.items()):
            result.questions.insert(index, question)
        result.score = round(sum(question.score for question in result.questions), 9)
        result.max_score = round(sum(question.max_score for question in result.questions), 9)
    enrollment = msgspec.convert(structs.asdict(record.seat), Enrollment)
    return StoredResult(
        StudentRecord(record.student, enrollment, None, record.digest, record.basis, record.status),
        result,
    )


def _recover_attempt(student: str, enrollments: dict[str, _Enrollment]) -> StoredAttempt | None:
    """Reconstruct what the download said about `student`, unless they share another's submission.

    If the result file of the partner who submitted was deleted, the submission becomes their own.
    """
    enrollment = enrollments[student]
    if enrollment.shared_from in enrollments:
        return None

    def recover_person(id_: str) -> Person:
        email = next((alias for alias in enrollments[id_].aliases if "@" in alias), "")
        return Person(id_, enrollments[id_].name, email)

    return StoredAttempt(
        recover_person(student),
        datetime.fromisoformat(enrollment.handed_in) if enrollment.handed_in else None,
        enrollment.marked_late,
        tuple(recover_person(id_) for id_ in enrollment.partners if id_ in enrollments),
        flags=tuple(flag for flag in enrollment.flags if not _DERIVED_FLAG.fullmatch(flag)),
    )
