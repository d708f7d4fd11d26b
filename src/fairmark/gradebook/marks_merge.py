"""The three-way merge of `marks.csv` with the gradebook, against the marks that both last held.

The base advances only after the file is written, so a kill in between loses nothing: the next merge
finds that the two sides agree.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from fairmark.gradebook.marks import NO_MARK, Mark, MarkConflictError, MarkKey, format_mark
from fairmark.gradebook.marks_file import MARKS_FILE, MarkRow, MarksFile
from fairmark.gradebook.records import StudentRecord
from fairmark.gradebook.store import Gradebook
from fairmark.gradebook.student_index import StudentIndex
from fairmark.model.result import Result


def read_marks_file(gradebook: Gradebook, path: Path) -> MarksFile:
    """Read `path`, and validate it against the students and the results in `gradebook`."""
    records = gradebook.get_students()
    index = StudentIndex({id_: record.enrollment.aliases for id_, record in records.items()})
    marks_file = MarksFile(path, index)
    validate_marks_file(gradebook, marks_file, records)
    return marks_file


def validate_marks_file(
    gradebook: Gradebook,
    marks_file: MarksFile,
    records: Mapping[str, StudentRecord],
    default_result: Result | None = None,
) -> None:
    """Check the marks in `marks_file` against the questions of each student's stored result.

    A student who is not in `records` is checked against `default_result`, and a dropped one is not
    checked. Results with one cache key have the same questions, so only one of them is read.
    """
    students_by_cache_key = {record.cache_key: id_ for id_, record in records.items()}

    @cache
    def load_result(cache_key: str) -> Result | None:
        stored = gradebook.get_result(students_by_cache_key[cache_key], with_plots=False)
        return stored.result if stored else None

    def get_result(student: str) -> Result | None:
        record = records.get(student)
        if record is None:
            return default_result
        return None if record.dropped else load_result(record.cache_key)

    marks_file.validate_marks(get_result)


def import_marks(gradebook: Gradebook, marks_file: MarksFile) -> None:
    """Save each edit in `marks_file` as a new version in `gradebook`.

    If a mark was also changed in the gradebook, import nothing, append the gradebook's version to
    the file as a second row, and raise MarkConflictError. The file is then refused until a person
    deletes one of the two rows.
    """
    if not marks_file.exists:
        gradebook.clear_merge_base()  # so that `export_marks` restores every mark
        return
    with gradebook.open_transaction():
        base, stored_marks = gradebook.get_merge_base(), _get_marks_by_key(gradebook)
        edits = _find_changes(base, marks_file.marks)
        conflicts = {
            key: stored_mark
            for key, mark in edits.items()
            if (stored_mark := stored_marks.get(key, NO_MARK)) not in (mark, base.get(key, NO_MARK))
        }
        if not conflicts:
            for key, mark in edits.items():
                # A mark waits in the file for its student's first result, which gives its digests.
                if mark != NO_MARK and not gradebook.has_student(key[0]):
                    continue
                if mark != stored_marks.get(key, NO_MARK):
                    gradebook.append_mark(*key, mark, marker=MARKS_FILE)
                gradebook.advance_merge_base([key])
            return
        lines = [_describe_conflict(gradebook, marks_file, key) for key in conflicts]
        rows = [(MarkRow(*key), mark) for key, mark in conflicts.items() if mark != NO_MARK]
        marks_file.write_changes({}, rows)
        gradebook.advance_merge_base(conflicts)
    raise MarkConflictError(
        f"{marks_file.path} and the gradebook have both changed these marks:\n{''.join(lines)}"
        "The gradebook's marks have been added at the end of the file. "
        "Leave one row for each of these marks, and run the command again."
    )


def export_marks(gradebook: Gradebook, path: Path, required_rows: Iterable[MarkRow]) -> None:
    """Write the marks that changed in `gradebook` to `path`, and add the `required_rows` it lacks.

    The file is read again, because a person may have saved it since the last import.
    """
    rows = {row.key: row for row in required_rows}
    if path.exists() and not rows and not _find_unexported_marks(gradebook):
        return
    marks_file = read_marks_file(gradebook, path)
    import_marks(gradebook, marks_file)
    with gradebook.open_transaction():
        changes = _find_unexported_marks(gradebook)
        rows |= {key: MarkRow(*key) for key in changes if key not in rows}
        marks_file.write_changes(
            {key: mark for key, mark in changes.items() if key in marks_file.rows},
            (
                (row, changes.get(key, NO_MARK))
                for key, row in rows.items()
                if key not in marks_file.rows
            ),
        )
        gradebook.advance_merge_base(changes)


def _get_marks_by_key(gradebook: Gradebook) -> dict[MarkKey, Mark]:
    return {
        (student, question_id): mark
        for student, marks in gradebook.get_marks().items()
        for question_id, mark in marks.items()
    }


def _find_changes(
    base: Mapping[MarkKey, Mark], marks: Mapping[MarkKey, Mark]
) -> dict[MarkKey, Mark]:
    """Return the `marks` that differ from `base`, with NO_MARK for a withdrawn one."""
    return {
        key: mark
        for key in {**marks, **base}
        if (mark := marks.get(key, NO_MARK)) != base.get(key, NO_MARK)
    }


def _find_unexported_marks(gradebook: Gradebook) -> dict[MarkKey, Mark]:
    changes = _find_changes(gradebook.get_merge_base(), _get_marks_by_key(gradebook))
    # The file would be refused if it had a mark for a student who has left the class.
    return {key: mark for key, mark in changes.items() if gradebook.has_student(key[0])}


def _describe_conflict(gradebook: Gradebook, marks_file: MarksFile, key: MarkKey) -> str:
    latest = gradebook.get_mark_history(*key)[-1]
    location = f"line {marks_file.rows[key].line}" if key in marks_file.rows else "the file"
    return (
        f"  {key[0]}, {key[1]}: {location} has {format_mark(marks_file.marks.get(key, NO_MARK))}; "
        f"{latest.marker} saved {format_mark(latest.mark)} at {latest.time:%Y-%m-%d %H:%M} UTC.\n"
    )
