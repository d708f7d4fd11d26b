"""Compares a download with the gradebook, to find which stored results hold and what to grade."""

import hashlib
from collections.abc import Iterator

import msgspec
from msgspec import structs

from fairmark.gradebook.enrollment import SubmissionGroup, Submitter, enroll_class
from fairmark.gradebook.late_policy import LatePolicy
from fairmark.gradebook.marks_file import MarksFile
from fairmark.gradebook.marks_merge import validate_marks_file
from fairmark.gradebook.records import (
    RunSettings,
    StoredAttempt,
    StoredResult,
    StoredSubmission,
    StudentRecord,
)
from fairmark.gradebook.roster import Roster
from fairmark.gradebook.store import Gradebook
from fairmark.gradebook.student_index import StudentIndex
from fairmark.gradebook.tables import format_csv
from fairmark.intake.download import Download
from fairmark.intake.selection import ExpectedSubmission
from fairmark.intake.unpack import unpack_attempt
from fairmark.model.assignment import Assignment
from fairmark.model.result import Result, SubmissionStatus
from fairmark.workflows.library_versions import get_library_versions

_OUTDATED_FLAG = (
    "Kept from an earlier download, and graded by other checks or versions. Grade that file again."
)


class GradingPlan:
    """What one run has to do. Building it changes nothing.

    The class is the download's submissions, and the stored ones of students who are not in the
    download, as on an appeal. The roster and the late policy apply to both alike.
    """

    def __init__(
        self,
        assignment: Assignment,
        settings: RunSettings,
        roster: Roster | None,
        download: Download,
        gradebook: Gradebook,
    ) -> None:
        self._gradebook = gradebook
        self._records = gradebook.get_students()
        self._attempts = {attempt.person.id: attempt for attempt in download.attempts}
        self._expected = ExpectedSubmission(
            assignment.slug, assignment.stubs, assignment.prefers_notebook
        )
        inputs = [assignment.digest, get_library_versions(), str(settings.seed)]
        self._cache_key = hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()

        submitters = self._list_kept_submitters()
        # Plain files say nothing of lateness or groups, so what is stored holds for a partial run.
        recalls_attempts = bool(submitters) and not download.platform
        new_submitters, self.files_csv = self._read_download(download, recalls_attempts)
        submitters = dict(sorted((submitters | new_submitters).items()))
        late_policy = LatePolicy(assignment.due, assignment.late_penalty)
        groups = enroll_class(submitters, roster, late_policy, assignment.slug)

        self._aliases: dict[str, tuple[str, ...]] = {}
        self.pending_groups: list[SubmissionGroup] = []  # to grade
        self.updated_groups: list[SubmissionGroup] = []  # to save again, with the same result
        self.kept_students: list[str] = []  # whose submission is from an earlier download
        for group in groups:
            self._add_group(group)
        # Only the roster or another's submission had put these in the class.
        self.removed_students = [
            student
            for student, record in self._records.items()
            if student not in self._aliases and not record.dropped
        ]
        self.graded_count = sum(group.attempt is not None for group in self.pending_groups)
        regraded_count = sum(group.student in self._attempts for group in self.pending_groups)
        self.unchanged_count = len(self._attempts) - regraded_count

    def create_student_index(self) -> StudentIndex:
        """Return an index of the students that `marks.csv` may name after this run."""
        dropped = {id_: r.enrollment.aliases for id_, r in self._records.items() if r.dropped}
        return StudentIndex(dropped | self._aliases)

    def validate_marks(self, marks_file: MarksFile, new_result: Result | None) -> None:
        """Check `marks_file` against the questions that each student will have after this run.

        `new_result` is any result of this run, if there is one: all have the same questions.
        """
        records = dict(self._records)
        for group in self.updated_groups:
            records |= dict.fromkeys(group.enrollments, self._records[group.student])
        for group in self.pending_groups:
            for student in group.enrollments:
                records.pop(student, None)
        validate_marks_file(self._gradebook, marks_file, records, new_result)

    def load_submission(self, group: SubmissionGroup) -> StoredSubmission | None:
        """Read the submission of `group` from the download, or else from the gradebook."""
        attempt = self._attempts.get(group.student)
        if attempt is None:
            return self._gradebook.get_stored_submission(group.digest)
        unpacked = unpack_attempt(attempt, self._expected)
        # Not `group.digest`: the file may have been saved again since it was first read.
        return StoredSubmission(unpacked.compute_digest(), unpacked.submission, unpacked.problem)

    def create_results(
        self, group: SubmissionGroup, result: Result, digest: str
    ) -> list[StoredResult]:
        """Give `result`, which is new and for the submission with `digest`, to all of `group`."""
        records = _create_records(group, digest, self._cache_key, result.status)
        return [StoredResult(r, structs.replace(result, student=r.student)) for r in records]

    def reuse_results(self, group: SubmissionGroup) -> Iterator[StoredResult]:
        """Give the stored result of the submitter of `group` to all of the group."""
        stored = self._gradebook.get_result(group.student)
        assert stored is not None
        cache_key = stored.record.cache_key
        for record in _create_records(group, group.digest, cache_key, stored.result.status):
            yield StoredResult(record, structs.replace(stored.result, student=record.student))

    def _list_kept_submitters(self) -> dict[str, Submitter]:
        return {
            student: Submitter(record.attempt, record.submission_digest, record.enrollment.partners)
            for student, record in self._records.items()
            if record.attempt and student not in self._attempts
        }

    def _read_download(
        self, download: Download, recalls_attempts: bool
    ) -> tuple[dict[str, Submitter], bytes]:
        """Read every submission once, keeping only its digest. Also return `files.csv`."""
        submitters = {}
        lines = [format_csv([("file", "student", "outcome")])]
        for student, source in self._attempts.items():
            unpacked = unpack_attempt(source, self._expected)
            attempt = StoredAttempt(
                source.person,
                source.time,
                source.late,
                source.partners,
                tuple(unpacked.partners),
                (*source.flags, *unpacked.flags),
            )
            record = self._records.get(student)
            if recalls_attempts and record and record.attempt:
                attempt = _recall_attempt(record.attempt, attempt)
            submitters[student] = Submitter(attempt, unpacked.compute_digest())
            files = [*unpacked.dispositions, *source.excluded_files]
            lines.append(format_csv((file.path, student, file.outcome) for file in files))
        lines.append(format_csv((file.path, "", file.outcome) for file in download.unmatched_files))
        return submitters, "".join(lines).encode()

    def _add_group(self, group: SubmissionGroup) -> None:
        self._aliases |= {id_: enrollment.aliases for id_, enrollment in group.enrollments.items()}
        is_kept = group.attempt is not None and group.student not in self._attempts
        if is_kept:
            self.kept_students.extend(group.enrollments)
        record = self._records.get(group.student)
        if record is None or record.submission_digest != group.digest:
            self.pending_groups.append(group)
            return
        # Format 1 stored no submissions.
        lacks_submission = bool(group.attempt) and not self._gradebook.has_submission(group.digest)
        is_outdated = record.cache_key != self._cache_key
        if (is_outdated or record.status == "error") and not (is_kept and lacks_submission):
            self.pending_groups.append(group)
            return
        if is_outdated:
            group.enrollments = {
                student: structs.replace(enrollment, flags=(*enrollment.flags, _OUTDATED_FLAG))
                for student, enrollment in group.enrollments.items()
            }
        new_records = _create_records(group, group.digest, record.cache_key, record.status)
        has_changed = any(new != self._records.get(new.student) for new in new_records)
        if has_changed or (lacks_submission and not is_kept):
            self.updated_groups.append(group)


def _create_records(
    group: SubmissionGroup, digest: str, cache_key: str, status: SubmissionStatus
) -> list[StudentRecord]:
    """Return a record for each student of `group`. Only the submitter's has the attempt."""
    return [
        StudentRecord(
            student,
            enrollment,
            group.attempt if student == group.student else None,
            digest,
            cache_key,
            status,
        )
        for student, enrollment in group.enrollments.items()
    ]


def _recall_attempt(stored: StoredAttempt, new: StoredAttempt) -> StoredAttempt:
    """Give `new` the lateness of `stored`, and its partners unless `new` names some."""
    if new.named_partners:
        stored = structs.replace(stored, partners=(), named_partners=new.named_partners)
    return structs.replace(stored, flags=new.flags)
