"""Writes the gradebook's exports: result files, pages, `grades.csv` and `marks.csv`."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

import msgspec
from msgspec import Struct, field

from fairmark.files import make_file_stem
from fairmark.gradebook.grades import GradePolicy, compute_grade, select_tracks
from fairmark.gradebook.marks import Mark, MarkKey, select_marks
from fairmark.gradebook.marks_file import MarkRow
from fairmark.gradebook.marks_merge import export_marks, import_marks, read_marks_file
from fairmark.gradebook.output_directory import RUN_FILE, OutputDirectory
from fairmark.gradebook.records import RunSettings, StoredResult
from fairmark.gradebook.schema import FORMAT, check_format
from fairmark.gradebook.store import Gradebook
from fairmark.gradebook.tables import CellValue, format_csv
from fairmark.model.grade import Grade
from fairmark.model.result import FORMAT as RESULT_FORMAT
from fairmark.model.result import Result
from fairmark.workflows.pages import PageWriter

_GRADE_COLUMNS = (
    *("student", "score", "max_score", "status", "name", "overrides", "written", "max_written"),
    *("days_late", "penalty", "total", "max_total", "partners", "notes"),
)

ClassMarks = Mapping[str, dict[str, Mark]]  # as `Gradebook.get_marks` returns them


class RunSummary(Struct):
    """The class in a few numbers."""

    status_counts: Counter[str] = field(default_factory=Counter)
    score_fractions: list[float] = []  # of the automatic points, for each graded submission
    unmarked_count: int = 0  # written answers
    flags: dict[str, list[str]] = {}  # by student who needs a person's attention
    error_counts: Counter[str] = field(default_factory=Counter)  # students, by cause

    def add_student(self, full_result: Result, grade: Grade) -> None:
        """Count a student. An error in `full_result` may be in a question of another track."""
        self.status_counts[grade.status] += 1
        if grade.status == "graded" and grade.max_score and not grade.shared_from:
            self.score_fractions.append((grade.score or 0) / grade.max_score)
        if grade.status in ("graded", "error") and not grade.shared_from:
            self.unmarked_count += len(grade.unmarked)
        if grade.status == "error":
            causes = [
                f"{question.id}, {check.name}: {check.message}"
                for question in full_result.questions
                for check in question.checks
                if check.status == "error"
            ]
            self.error_counts.update(set(causes or full_result.notes))
        flags = [*(full_result.notes if grade.status == "unreadable" else []), *grade.flags]
        if flags and not grade.overridden:
            self.flags[grade.student] = flags


class Publisher:
    """Writes each student's exports."""

    def __init__(
        self, directory: OutputDirectory, settings: RunSettings, marks: ClassMarks
    ) -> None:
        self._directory = directory
        self._marks = marks
        self._policy = GradePolicy(settings.scoring)
        self._page_writer = PageWriter(directory, settings)
        self._result_names: set[str] = set()

    def publish_student(self, stored: StoredResult) -> Grade:
        """Update the result file and the feedback page for `stored`, and return its grade."""
        result, grade = _create_view(stored, self._marks, self._policy)
        name, content = _get_result_name(result.student), result.to_json()
        self._result_names.add(name)
        old_content = self._directory.read_export(name)
        if old_content != content:
            with suppress(msgspec.DecodeError, UnicodeError):  # absent or damaged
                found = msgspec.json.decode(old_content or b"", type=_ResultHeader).format
                check_format(self._directory.path / name, found, RESULT_FORMAT)
            self._directory.write_export(name, content)
        self._page_writer.update_feedback_page(result, grade, stored.record.cache_key)
        return grade

    def finish_class(self, gradebook: Gradebook) -> None:
        """After the last student: delete the other students' files, and write the class's pages."""
        for path in self._directory.path.glob("results/*.json"):
            name = f"results/{path.name}"
            if name not in self._result_names:
                with suppress(msgspec.DecodeError, UnicodeError):  # not an export, so it stays
                    result = msgspec.json.decode(path.read_bytes(), type=Result)
                    if name == _get_result_name(result.student):
                        path.unlink()
        self._page_writer.update_class_pages(_ClassView(gradebook, self._marks, self._policy))


class _ResultHeader(Struct):
    format: int


class _ClassView:
    """The class as the renderers take it, read one student at a time on each iteration."""

    def __init__(self, gradebook: Gradebook, marks: ClassMarks, policy: GradePolicy) -> None:
        self._gradebook = gradebook
        self._marks = marks
        self._policy = policy

    def __iter__(self) -> Iterator[tuple[Result, Grade]]:
        for stored in self._gradebook.iterate_results():
            yield _create_view(stored, self._marks, self._policy)


def publish_class(directory: OutputDirectory, gradebook: Gradebook) -> RunSummary:
    """Merge `marks.csv` into `gradebook`, and update the exports. Needs the `directory` lock."""
    settings = gradebook.get_run_settings()
    assert settings is not None
    marks_file = read_marks_file(gradebook, directory.marks_path)
    import_marks(gradebook, marks_file)
    listed_keys = set(marks_file.rows)
    del marks_file
    directory.remove_temporary_files()
    write_run_files(directory, settings, gradebook.get_files_csv())

    publisher = Publisher(directory, settings, gradebook.get_marks())
    summary = RunSummary()
    question_ids: dict[str, None] = {}  # an ordered set
    grade_lines = []
    new_rows: dict[str, list[MarkRow]] = {}  # by question, in the order of the marking pages
    for stored in gradebook.iterate_results():
        grade = publisher.publish_student(stored)
        summary.add_student(stored.result, grade)
        question_ids |= dict.fromkeys(question.id for question in stored.result.questions)
        scores = {q.id: q.score for q in grade.questions if grade.score is not None}
        cells = [*_create_grade_cells(stored.result, grade), *map(scores.get, question_ids)]
        grade_lines.append(format_csv([cells]))
        for row in _create_mark_rows(grade, listed_keys):
            new_rows.setdefault(row.question_id, []).append(row)

    header = format_csv([[*_GRADE_COLUMNS, *question_ids]])
    directory.update_export("grades.csv", "".join([header, *grade_lines]).encode())
    export_marks(gradebook, directory.marks_path, (r for rows in new_rows.values() for r in rows))
    del grade_lines, new_rows, listed_keys
    publisher.finish_class(gradebook)
    return summary


def write_run_files(directory: OutputDirectory, settings: RunSettings, files_csv: bytes) -> None:
    """Update `run.json` from `settings`, and `files.csv` from `files_csv`, in `directory`."""
    # With no key "assignment", fairmark 0.1.0 refuses the directory instead of overwriting it.
    content = msgspec.json.encode({"format": FORMAT, **msgspec.to_builtins(settings)})
    directory.update_export(RUN_FILE, msgspec.json.format(content, indent=1) + b"\n")
    directory.update_export("files.csv", files_csv)


def compute_stored_grade(stored: StoredResult, marks: ClassMarks, policy: GradePolicy) -> Grade:
    """Call `compute_grade` for `stored`, with those of the class's `marks` that count for it."""
    student, enrollment = stored.record.student, stored.record.enrollment
    own_marks = select_marks(marks, student, enrollment.shared_from)
    return compute_grade(stored.result, enrollment, own_marks, policy)


def _create_view(
    stored: StoredResult, marks: ClassMarks, policy: GradePolicy
) -> tuple[Result, Grade]:
    """Return the result as the student sees it, without other tracks, and the grade."""
    result = select_tracks(stored.result, stored.record.enrollment, policy.scoring)
    return result, compute_stored_grade(stored, marks, policy)


def _get_result_name(student: str) -> str:
    return f"results/{make_file_stem(student)}.json"


def _create_grade_cells(result: Result, grade: Grade) -> list[CellValue]:
    notes = [*(result.notes if grade.status != "graded" else []), *grade.flags]
    if grade.unmarked and grade.status != "missing":
        notes.append(f"Unmarked: {', '.join(grade.unmarked)}.")
    if grade.overridden:
        notes.append("The total is set in marks.csv.")
    return [
        *(grade.student, grade.score, grade.max_score, grade.status, grade.name),
        *(grade.override_points or 0, grade.written, grade.max_written),
        *(grade.days_late, grade.penalty, grade.total, grade.max_total),
        *(" ".join(grade.partners), " ".join(notes)),
    ]


def _create_mark_rows(grade: Grade, listed_keys: set[MarkKey]) -> Iterator[MarkRow]:
    """Yield a row for each written answer of `grade` that is not in `listed_keys`, and add it."""
    if grade.status == "missing":
        return
    student, name = (grade.shared_from, "") if grade.shared_from else (grade.student, grade.name)
    for question in grade.questions:
        if question.max_written:
            row = MarkRow(student, sys.intern(question.id), name, question.max_written)
            if row.key not in listed_keys:
                listed_keys.add(row.key)
                yield row
