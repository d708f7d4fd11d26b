"""Fills in the instructor's Canvas or Moodle sheet, and changes nothing else in it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from fairmark.errors import InputError
from fairmark.gradebook.grades import GradePolicy
from fairmark.gradebook.lms_sheets import LmsSheet, StudentRow, read_lms_sheet
from fairmark.gradebook.marks import Mark
from fairmark.gradebook.output_directory import OutputDirectory
from fairmark.gradebook.student_index import StudentIndex
from fairmark.gradebook.tables import format_number, parse_number
from fairmark.model.grade import Grade
from fairmark.workflows.publish import compute_stored_grade, publish_class

# Why a student has no total, by status.
_SKIP_REASONS = {
    "error": "a check is in error",
    "missing": "nothing was handed in (--zero-missing gives 0)",
    "unreadable": "the submission could not be read (--zero-missing gives 0)",
    "graded": "answers are unmarked (--automatic-only leaves them out)",
}


@dataclass
class ExportOutcome:
    """The filled sheet, and what happened to each student. The lists hold labels for people."""

    sheet: LmsSheet
    filled_count: int = 0
    scaled_maxima: set[float] = field(default_factory=set)  # those that differ from the sheet's
    replaced: list[str] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=dict)  # by reason
    without_row: list[str] = field(default_factory=list)
    without_result: list[str] = field(default_factory=list)
    withdrawals: list[tuple[str, str, Mark]] = field(default_factory=list)
    has_error: bool = False  # whether a broken check left a student without a total


def fill_sheet(
    output_path: Path,
    sheet_path: Path,
    *,
    column: str | None = None,
    automatic_only: bool = False,
    zero_missing: bool = False,
    scale: bool = True,
) -> ExportOutcome:
    """Fill in, in memory, the sheet at `sheet_path` with the totals in `output_path`.

    `column` is the heading of the grades, and `scale` scales totals to the sheet's maximum.
    `automatic_only` and `zero_missing` are as in `GradePolicy`. The pages and `grades.csv` are
    updated from `marks.csv` too, so that all agree.
    """
    directory = OutputDirectory(output_path)
    with directory.open_finished_run() as (gradebook, settings):
        sheet = read_lms_sheet(sheet_path, [settings.title, settings.slug], column)
        started_at = datetime.now(UTC)
        publish_class(directory, gradebook)
        aliases = {
            student: record.enrollment.aliases
            for student, record in gradebook.get_students().items()
            if not record.dropped
        }
        rows = _match_rows(sheet.student_rows, StudentIndex(aliases))
        if not rows:
            example = f", such as {min(aliases)!r}" if aliases else ""
            raise InputError(
                f"No id in {sheet_path} is that of a graded student{example}. "
                "Grade with a --roster that gives both ids."
            )
        outcome = ExportOutcome(sheet, withdrawals=gradebook.list_withdrawals(started_at))
        marks = gradebook.get_marks()
        policy = GradePolicy(settings.scoring, automatic_only, zero_missing)
        for stored in gradebook.iterate_results(with_plots=False):
            grade = compute_stored_grade(stored, marks, policy)
            _fill_row(outcome, rows.get(grade.student), grade, scale)

    matched_lines = {student_row.row.line for student_row in rows.values()}
    outcome.without_result += [
        each.label for each in sheet.student_rows if each.row.line not in matched_lines
    ]
    return outcome


def _match_rows(student_rows: list[StudentRow], students: StudentIndex) -> dict[str, StudentRow]:
    """Return the `student_rows` by student.

    One student's number of one kind may be another's of another kind. So the kind of id that fits
    most students is tried first, and exact matches before inexact ones.
    """
    kinds = range(len(student_rows[0].ids) if student_rows else 0)
    match_counts = {
        kind: sum(len(students.find_matches(row.ids[kind])) == 1 for row in student_rows)
        for kind in kinds
    }
    matched: dict[str, StudentRow] = {}
    matched_lines: set[int] = set()
    for rank, kind in enumerate(sorted(kinds, key=lambda kind: -match_counts[kind])):
        for requires_exact in (True, False):
            for student_row in student_rows:
                identifier = student_row.ids[kind]
                if student_row.row.line in matched_lines or (rank and identifier.isdigit()):
                    continue
                matches = students.find_matches(identifier)
                if len(matches) != 1 or matches[0] in matched:
                    continue
                if matches[0] == identifier or not requires_exact:
                    matched[matches[0]] = student_row
                    matched_lines.add(student_row.row.line)
    return matched


def _fill_row(
    outcome: ExportOutcome, student_row: StudentRow | None, grade: Grade, scale: bool
) -> None:
    """Write the total of `grade` to `student_row`, or record in `outcome` why not."""
    sheet, points = outcome.sheet, grade.total
    label = f"{grade.name} ({grade.student})" if grade.name else grade.student
    outcome.has_error |= points is None and grade.status == "error"
    if student_row is None:
        outcome.without_row.append(label)
        return
    old_text = student_row.row[sheet.grade_column]
    if old_text.upper() == "EX":
        outcome.skipped.setdefault("the gradebook excuses them", []).append(label)
        return
    if points is None:
        outcome.skipped.setdefault(_SKIP_REASONS[grade.status], []).append(label)
        return
    if scale and sheet.maximum and grade.max_total and sheet.maximum != grade.max_total:
        outcome.scaled_maxima.add(grade.max_total)
        points *= sheet.maximum / grade.max_total
    if sheet.platform == "Moodle" and sheet.maximum and round(points, 2) > sheet.maximum:
        outcome.skipped.setdefault("Moodle skips a grade above the maximum", []).append(label)
        return
    new_text = format_number(round(points, 2))
    if old_text and parse_number(old_text) != float(new_text):
        outcome.replaced.append(f"{label}: {old_text} -> {new_text}")
    cell = new_text.replace(".", sheet.decimal_mark)
    sheet.table.replace_cell(student_row.row, sheet.grade_column, cell)
    outcome.filled_count += 1
