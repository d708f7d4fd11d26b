"""`Gradebook`: the transactional store of one class. Every other output file is an export of it."""

import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import structs

from fairmark.errors import InputError
from fairmark.gradebook.database import Database
from fairmark.gradebook.marks import (
    NO_MARK,
    AnswerDigests,
    Mark,
    MarkConflictError,
    MarkKey,
    MarkVersion,
    find_mark_problem,
    format_mark,
)
from fairmark.gradebook.records import (
    Enrollment,
    RunSettings,
    ScoreChange,
    StoredAttempt,
    StoredResult,
    StoredSubmission,
    StudentRecord,
)
from fairmark.gradebook.schema import check_format
from fairmark.model.result import FORMAT as RESULT_FORMAT
from fairmark.model.result import Result
from fairmark.model.submission import Submission

_PAGE_SIZE = 50  # results fetched by one query; no lock is held between queries

_ENROLLMENT_DECODER = msgspec.json.Decoder(Enrollment)
_ATTEMPT_DECODER = msgspec.json.Decoder(StoredAttempt | None)
_RESULT_DECODER = msgspec.json.Decoder(Result)

_RECORD_COLUMNS = "id, enrollment, attempt, submission_digest, cache_key, status, dropped"
_SELECT_RECORDS = f"SELECT {_RECORD_COLUMNS} FROM students JOIN results ON student = id"
_SELECT_RESULTS = f"SELECT {_RECORD_COLUMNS}, result FROM students JOIN results ON student = id"


class Gradebook:
    """Open one with `OutputDirectory.open_gradebook`, once for each process and thread.

    Each method is atomic, and `open_transaction` makes several calls so. Other processes wait for
    a transaction, so do no slow work inside one.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._execute_sql = database.execute_sql

    def open_transaction(self) -> AbstractContextManager[None]:
        """Commit the changes made in the block together, or none of them if it raises."""
        return self._database.open_transaction()

    # The run

    def get_run_settings(self) -> RunSettings | None:
        """Return the settings of the last run, or None before the first."""
        rows = self._execute_sql("SELECT settings FROM run")
        return msgspec.json.decode(rows[0][0], type=RunSettings) if rows else None

    def get_files_csv(self) -> bytes:
        """Return the content of `files.csv`, which describes the last run's download."""
        return b"".join(content for (content,) in self._execute_sql("SELECT files_csv FROM run"))

    def is_run_finished(self) -> bool:
        """Return whether the last run stored all of its results and wrote all of its exports."""
        return bool(self._execute_sql("SELECT 1 FROM run WHERE finished"))

    def begin_run(self, settings: RunSettings, files_csv: bytes) -> None:
        """Store `settings` and `files_csv`. The run is unfinished until `finish_run`."""
        self._execute_sql("REPLACE INTO run VALUES (1, 0, ?, ?)", _encode_json(settings), files_csv)

    def finish_run(self) -> list[ScoreChange]:
        """Return the scores that changed since the last run that finished, and forget them."""
        with self.open_transaction():
            rows = self._execute_sql("SELECT change FROM score_changes ORDER BY student")
            if rows:
                self._execute_sql("DELETE FROM score_changes")
            self._execute_sql("UPDATE run SET finished = 1 WHERE NOT finished")
        return [msgspec.json.decode(change, type=ScoreChange) for (change,) in rows]

    def save_score_change(self, change: ScoreChange) -> None:
        """Store `change`. If an unfinished run changed the same score, its `before` is kept."""
        with self.open_transaction():
            statement = "SELECT change FROM score_changes WHERE student = ?"
            for (text,) in self._execute_sql(statement, change.student):
                earlier_change = msgspec.json.decode(text, type=ScoreChange)
                change = structs.replace(change, before=earlier_change.before)
            statement = "REPLACE INTO score_changes VALUES (?, ?)"
            self._execute_sql(statement, change.student, _encode_json(change))

    # Students and results

    def get_students(self) -> dict[str, StudentRecord]:
        """Return the record of every student, dropped ones included, in order of id."""
        rows = self._execute_sql(f"{_SELECT_RECORDS} ORDER BY id")
        return {row[0]: _decode_record(row) for row in rows}

    def has_student(self, student: str) -> bool:
        """Return whether `student` has a stored result, even if they are dropped."""
        return bool(self._execute_sql("SELECT 1 FROM students WHERE id = ?", student))

    def get_result(self, student: str, *, with_plots: bool = True) -> StoredResult | None:
        """Return the result of `student`, even a dropped one, or None if the id is unknown."""
        rows = self._execute_sql(f"{_SELECT_RESULTS} WHERE id = ?", student)
        return self._decode_result(rows[0], with_plots) if rows else None

    def iterate_results(self, *, with_plots: bool = True) -> Iterator[StoredResult]:
        """Yield the result of each student who is not dropped, in order of id."""
        statement = f"{_SELECT_RESULTS} WHERE id > ? AND NOT dropped ORDER BY id LIMIT ?"
        last_student = ""
        while rows := self._execute_sql(statement, last_student, _PAGE_SIZE):
            last_student = rows[-1][0]
            for row in rows:
                yield self._decode_result(row, with_plots)

    def save_student(self, record: StudentRecord) -> None:
        """Store the enrollment, the attempt and the `dropped` flag of `record`."""
        self._execute_sql(
            "INSERT INTO students VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
            "enrollment = excluded.enrollment, attempt = excluded.attempt, "
            "dropped = excluded.dropped",
            record.student,
            _encode_json(record.enrollment),
            _encode_json(record.attempt),
            record.dropped,
        )

    def save_result(self, stored: StoredResult) -> None:
        """Store the student and the result of `stored`, replacing any earlier ones."""
        record = stored.record
        with self.open_transaction():
            questions = [
                structs.replace(question, plots=list(map(self._save_blob, question.plots)))
                for question in stored.result.questions
            ]
            self.save_student(record)
            self._execute_sql(
                "REPLACE INTO results VALUES (?, ?, ?, ?, ?)",
                record.student,
                record.submission_digest,
                record.cache_key,
                record.status,
                _encode_json(structs.replace(stored.result, questions=questions)),
            )

    def delete_student(self, student: str) -> None:
        """Delete `student` and their result. Their marks stay."""
        self._execute_sql("DELETE FROM students WHERE id = ?", student)

    def _decode_result(self, row: Any, with_plots: bool) -> StoredResult:
        result = _RESULT_DECODER.decode(row[-1])
        check_format(f"The result of {row[0]!r}", result.format, RESULT_FORMAT)
        for question in result.questions:
            if question.plots:
                question.plots = list(map(self._get_blob, question.plots)) if with_plots else []
        return StoredResult(_decode_record(row), result)

    # Submissions. An earlier one stays when a student resubmits, because marks refer to it.

    def get_submission(self, student: str) -> Submission | None:
        """Return the submission that counts for `student`, or None if no such files are stored."""
        rows = self._execute_sql("SELECT submission_digest FROM results WHERE student = ?", student)
        stored = self.get_stored_submission(rows[0][0]) if rows else None
        return stored.submission if stored else None

    def has_submission(self, digest: str) -> bool:
        """Return whether the submission with `digest` is stored. Format 1 stored none."""
        return bool(self._execute_sql("SELECT 1 FROM submissions WHERE digest = ?", digest))

    def get_stored_submission(self, digest: str) -> StoredSubmission | None:
        """Return the submission with `digest`, or None if it is not stored."""
        rows = self._execute_sql("SELECT main, problem FROM submissions WHERE digest = ?", digest)
        if not rows:
            return None
        [(main, problem)] = rows
        files = self._execute_sql(
            "SELECT path, content FROM submission_files JOIN blobs ON digest = blob "
            "WHERE submission = ? ORDER BY path",
            digest,
        )
        submission = None if main is None else Submission(main, dict(files))
        return StoredSubmission(digest, submission, problem)

    def save_submission(self, stored: StoredSubmission) -> None:
        """Store `stored`. A file that several submissions hold is stored once."""
        main = stored.submission.main if stored.submission else None
        files = stored.submission.files if stored.submission else {}
        with self.open_transaction():
            if self.has_submission(stored.digest):
                return
            statement = "INSERT INTO submissions VALUES (?, ?, ?)"
            self._execute_sql(statement, stored.digest, main, stored.problem)
            for path, content in files.items():
                statement = "INSERT INTO submission_files VALUES (?, ?, ?)"
                self._execute_sql(statement, stored.digest, path, self._save_blob(content))

    def _save_blob(self, content: bytes) -> bytes:
        digest = hashlib.sha256(content).digest()
        self._execute_sql("INSERT OR IGNORE INTO blobs VALUES (?, ?)", digest, content)
        return digest

    def _get_blob(self, digest: bytes) -> bytes:
        [(content,)] = self._execute_sql("SELECT content FROM blobs WHERE digest = ?", digest)
        return bytes(content)

    # Marks

    def get_marks(self) -> dict[str, dict[str, Mark]]:
        """Return the marks that are not withdrawn, by student and case-folded question id."""
        marks: dict[str, dict[str, Mark]] = defaultdict(dict)
        # SQLite takes the other columns from the row that has the maximum.
        for student, question_id, _, *values in self._execute_sql(
            "SELECT student, question, max(version), points, override, comment FROM marks "
            "GROUP BY student, question"
        ):
            if (mark := Mark(*values)) != NO_MARK:
                marks[student][question_id] = mark
        return dict(marks)

    def list_withdrawals(self, since: datetime) -> list[tuple[str, str, Mark]]:
        """List the student, question and old value of each mark that lost a value `since` then."""
        rows = self._execute_sql(
            "SELECT student, question, old.points, old.override, old.comment "
            "FROM marks AS new JOIN marks AS old USING (student, question) "
            "WHERE new.time >= ? AND old.version = new.version - 1 AND ("
            "new.points IS NULL AND old.points IS NOT NULL "
            "OR new.override IS NULL AND old.override IS NOT NULL "
            "OR new.comment = '' AND old.comment != '')",
            since.isoformat(),
        )
        return [(student, question_id, Mark(*values)) for student, question_id, *values in rows]

    def get_mark_history(self, student: str, question_id: str) -> list[MarkVersion]:
        """Return every version of the mark of `student` for `question_id`, oldest first."""
        rows = self._execute_sql(
            "SELECT version, points, override, comment, marker, time, answer_digest, "
            "submission_digest FROM marks WHERE student = ? AND question = ? ORDER BY version",
            student,
            question_id.casefold(),
        )
        return [
            MarkVersion(
                version,
                Mark(points, override, comment),
                marker,
                datetime.fromisoformat(time),
                AnswerDigests(*digests),
            )
            for version, points, override, comment, marker, time, *digests in rows
        ]

    def get_answer_digests(self, student: str, question_id: str) -> AnswerDigests:
        """Return the digests of the present answer of `student` to `question_id`."""
        stored = self.get_result(student, with_plots=False)
        if stored is None:
            return AnswerDigests("", "")
        answer_digest = ""
        for question in stored.result.questions:
            if question.written and question.id.casefold() == question_id.casefold():
                answer_digest = hashlib.sha256(question.written.answer.encode()).hexdigest()
        return AnswerDigests(answer_digest, stored.record.submission_digest)

    def save_mark(
        self,
        student: str,
        question_id: str,
        mark: Mark,
        *,
        marker: str,
        expected_version: int,
        digests: AnswerDigests | None = None,
    ) -> MarkVersion:
        """Validate `mark`, and append it to the history of `student` for `question_id`.

        `expected_version` is the version that `marker` saw, or 0 if there was none. If another has
        been saved since, raise MarkConflictError. `digests` is as for `append_mark`.
        """
        question_id = question_id.casefold()
        subject = f"the mark of student {student!r} for {question_id!r}"
        with self.open_transaction():
            stored = self.get_result(student, with_plots=False)
            if stored is None:
                raise InputError(f"Cannot save {subject}: there is no such student.")
            if problem := find_mark_problem(question_id, mark, stored.result):
                raise InputError(f"Cannot save {subject}: {problem}")
            history = self.get_mark_history(student, question_id)
            if len(history) != expected_version:
                latest = [f"{each.marker} saved {format_mark(each.mark)}" for each in history[-1:]]
                raise MarkConflictError(
                    f"Cannot save {subject}: expected_version is {expected_version}, but the "
                    f"version is {len(history)} ({''.join(latest) or 'no mark'})."
                )
            return self.append_mark(student, question_id, mark, marker, digests)

    def append_mark(
        self,
        student: str,
        question_id: str,
        mark: Mark,
        marker: str,
        digests: AnswerDigests | None = None,
    ) -> MarkVersion:
        """Append `mark` unchecked, for a caller that has done what `save_mark` does.

        `digests` identifies the answer that `marker` saw. By default it is the present answer,
        except that unchanged points or an unchanged override keep their digest: an edited comment
        does not confirm a mark for a new answer.
        """
        question_id = question_id.casefold()
        mark = structs.replace(mark, comment=mark.comment.strip())  # as marks.csv reads it back
        with self.open_transaction():
            history = self.get_mark_history(student, question_id)
            if digests is None:
                digests = self.get_answer_digests(student, question_id)
                if history:
                    digests = _inherit_digests(history[-1], mark, digests)
            saved = MarkVersion(len(history) + 1, mark, marker, datetime.now(UTC), digests)
            self._execute_sql(
                "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                *(student, question_id, saved.version, mark.points, mark.override, mark.comment),
                *(marker, saved.time.isoformat(), digests.answer, digests.submission),
            )
        return saved

    # The base of the three-way merge with marks.csv

    def get_merge_base(self) -> dict[MarkKey, Mark]:
        """Return the marks as they were when `marks.csv` last agreed with the gradebook."""
        rows = self._execute_sql(
            "SELECT student, question, points, override, comment FROM merge_base "
            "JOIN marks USING (student, question, version)"
        )
        return {(student, question_id): Mark(*values) for student, question_id, *values in rows}

    def advance_merge_base(self, keys: Iterable[MarkKey]) -> None:
        """Record that `marks.csv` holds the latest version of the marks with `keys`."""
        with self.open_transaction():
            for key in keys:
                self._execute_sql(
                    "REPLACE INTO merge_base SELECT student, question, version FROM marks "
                    "WHERE student = ? AND question = ? ORDER BY version DESC LIMIT 1",
                    *key,
                )

    def clear_merge_base(self) -> None:
        """Record that `marks.csv` holds no marks."""
        self._execute_sql("DELETE FROM merge_base")


def _encode_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _decode_record(row: Any) -> StudentRecord:
    student, enrollment, attempt, submission_digest, cache_key, status, dropped = row[:7]
    return StudentRecord(
        student,
        _ENROLLMENT_DECODER.decode(enrollment),
        _ATTEMPT_DECODER.decode(attempt),
        submission_digest,
        sys.intern(cache_key),  # the same for a whole class
        status,
        bool(dropped),
    )


def _inherit_digests(previous: MarkVersion, mark: Mark, present: AnswerDigests) -> AnswerDigests:
    """Take the digests of `previous` for the values that `mark` keeps, and `present` otherwise."""
    keeps_points = mark.points is not None and mark.points == previous.mark.points
    keeps_override = mark.override is not None and mark.override == previous.mark.override
    return AnswerDigests(
        (previous.digests if keeps_points else present).answer,
        (previous.digests if keeps_override else present).submission,
    )
