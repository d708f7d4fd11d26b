"""Renders the instructor's report on a class. Its size is bounded for any class size."""

from collections.abc import Iterable, Sequence

from fairmark.model.grade import Grade
from fairmark.model.result import Result
from fairmark.report.class_statistics import MAX_TABLE_ROWS, ClassStatistics
from fairmark.report.templating import render_template


def render_class_report(
    students: Iterable[tuple[Result, Grade]],
    *,
    title: str,
    unmatched_files: Sequence[tuple[str, str]] = (),
) -> str:
    """Render the report on `students`, which is iterated once, for the assignment called `title`.

    `unmatched_files` holds the path of each file that belongs to no student, and the reason.
    """
    statistics = ClassStatistics()
    for result, grade in students:
        statistics.add_student(result, grade)
    return render_template(
        "class_report.html",
        title=title,
        statistics=statistics,
        unmatched_files=unmatched_files,
        max_rows=MAX_TABLE_ROWS,
    )
