"""Removes students from a class. Their marks stay, in the gradebook and in `marks.csv`."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from fairmark.errors import InputError
from fairmark.gradebook.marks_merge import import_marks, read_marks_file
from fairmark.gradebook.output_directory import OutputDirectory
from fairmark.gradebook.records import StudentRecord
from fairmark.gradebook.student_index import StudentIndex
from fairmark.workflows.publish import publish_class


def drop_students(output_path: Path, identifiers: Sequence[str]) -> list[str]:
    """Drop the students with `identifiers` from the class in `output_path`, and return their ids.

    A student comes back when a later run finds them in its download or on its roster.
    """
    directory = OutputDirectory(output_path)
    with directory.open_finished_run() as (gradebook, _):
        records = gradebook.get_students()
        index = StudentIndex({id_: record.enrollment.aliases for id_, record in records.items()})
        students = set()
        for identifier in identifiers:
            student = index.find_student(identifier)
            if student is None:
                raise InputError(f"There is no student {identifier!r} in {output_path}.")
            if records[student].dropped:
                raise InputError(f"Student {student!r} is already dropped from {output_path}.")
            students.add(student)
        remaining = [r for r in records.values() if r.student not in students and not r.dropped]
        for record in remaining:
            if record.enrollment.shared_from in students:
                raise InputError(
                    f"Cannot drop {record.enrollment.shared_from!r}: their submission also counts "
                    f"for {record.student!r}. Drop both, or first grade that file under the id "
                    f"{record.student!r}."
                )

        import_marks(gradebook, read_marks_file(gradebook, directory.marks_path))
        with gradebook.open_transaction():
            for student in students:
                gradebook.save_student(
                    structs.replace(records[student], attempt=None, dropped=True)
                )
            for record in remaining:
                if (updated := _remove_partners(record, students, index)) != record:
                    gradebook.save_student(updated)
        publish_class(directory, gradebook)
    return sorted(students)


def _remove_partners(
    record: StudentRecord, students: set[str], index: StudentIndex
) -> StudentRecord:
    """Return `record` without `students` as partners, so that it does not enroll them again."""
    partners = tuple(id_ for id_ in record.enrollment.partners if id_ not in students)
    attempt = record.attempt and structs.replace(
        record.attempt,
        partners=tuple(person for person in record.attempt.partners if person.id not in students),
        named_partners=tuple(
            identifier
            for identifier in record.attempt.named_partners
            if students.isdisjoint(index.find_matches(identifier))
        ),
    )
    enrollment = structs.replace(record.enrollment, partners=partners)
    return structs.replace(record, enrollment=enrollment, attempt=attempt)
