"""Finds the students and the cells to fill in a Canvas gradebook or a Moodle worksheet."""

import re
from dataclasses import dataclass
from itertools import combinations, takewhile
from pathlib import Path

from fairmark.errors import InputError
from fairmark.gradebook.tables import (
    Row,
    Table,
    has_heading,
    normalize_heading,
    parse_number,
    read_table,
)

_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_MOODLE_ID = re.compile(r"\D+(\d+)")  # "Participant 17", in any language
_MIN_MOODLE_COLUMNS = 5


@dataclass
class StudentRow:
    row: Row
    label: str
    ids: list[str]  # one for each kind of id that the file gives, the platform's own first


@dataclass
class LmsSheet:
    table: Table
    platform: str
    grade_column: int
    maximum: float | None
    decimal_mark: str
    student_rows: list[StudentRow]


def read_lms_sheet(path: Path, titles: list[str], heading: str | None) -> LmsSheet:
    """Read `path`. The grade column is `heading`, or else is found by the assignment's `titles`."""
    table = read_table(
        path,
        lambda row, next_row: _is_canvas_header(row) or _is_moodle_header(row, next_row),
        "Canvas's `Student` and `ID`, or Moodle's `Identifier` and `Grade`",
    )
    if _is_canvas_header(table.header):
        return _read_canvas_sheet(table, titles, heading)
    return _read_moodle_sheet(table, heading)


def _is_canvas_header(row: Row) -> bool:
    return has_heading(row, "student", "last name") and has_heading(row, "id")


def _is_moodle_header(row: Row, next_row: Row | None) -> bool:
    if has_heading(row, "identifier") and has_heading(row, "grade"):
        return True
    is_wide = sum(map(bool, row.cells)) >= _MIN_MOODLE_COLUMNS
    return is_wide and next_row is not None and bool(_MOODLE_ID.fullmatch(next_row[0]))


def _read_canvas_sheet(table: Table, titles: list[str], heading: str | None) -> LmsSheet:
    column = _find_canvas_column(table, titles, heading)
    name_columns = [table.find_column("student", "last name"), table.find_column("first name")]
    id_column, *alias_columns = map(table.find_column, ("id", "sis user id", "sis login id"))
    # `Points Possible` may be sorted among the students, or be at the top under another name.
    metadata_rows = [row for row in table.rows if has_heading(row, "points possible")]
    metadata_rows += takewhile(lambda row: not row[id_column], table.rows)
    maxima = next((row for row in metadata_rows if parse_number(row[column]) is not None), None)
    student_rows = [
        StudentRow(
            row,
            f"{', '.join(filter(None, (row[name] for name in name_columns)))} ({row[id_column]})",
            [table.read_identifier(row, id_column), *(row[alias] for alias in alias_columns)],
        )
        for row in table.rows
        if row[id_column]
    ]
    maximum = table.read_number(maxima, column) if maxima else None
    decimal_mark = "," if maxima and "," in maxima[column] else "."
    return LmsSheet(table, "Canvas", column, maximum, decimal_mark, student_rows)


def _find_canvas_column(table: Table, titles: list[str], heading: str | None) -> int:
    cells = table.header.cells
    if heading and (column := table.find_column(heading)) is not None:
        return column
    assignments = {
        index: match[1]
        for index, cell in enumerate(cells)
        if (match := _CANVAS_ASSIGNMENT.fullmatch(cell))
    }
    names = set(map(normalize_heading, [heading] if heading else titles)) - {""}
    matches = [index for index, title in assignments.items() if normalize_heading(title) in names]
    if not matches and not heading:
        # An inexact match might be another assignment, so it must have no grades to lose.
        id_column = table.find_column("id")
        rows = [row for row in table.rows if row[id_column]]
        matches = [index for index, title in assignments.items() if names & _list_phrases(title)]
        matches = matches or list(assignments)
        if any(parse_number(row[index]) is not None for index in matches for row in rows):
            matches = []
    if len(matches) != 1:
        choices = "; ".join(cells[index] for index in assignments) or "none"
        problem = f"cannot tell which column is for {heading or titles[0]!r}."
        remedy = f"Name one with --column. It has: {choices}."
        raise table.create_error(table.header, f"{problem} {remedy}")
    return matches[0]


def _list_phrases(title: str) -> set[str]:
    """Normalize each run of words in `title`: `hw1` is in `HW 1: dice`, and not in `HW 10`."""
    words = re.findall(r"[^\W_]+", title)
    bounds = combinations(range(len(words) + 1), 2)
    return {normalize_heading("".join(words[start:stop])) for start, stop in bounds}


def _read_moodle_sheet(table: Table, heading: str | None) -> LmsSheet:
    id_column = table.find_column("identifier") or 0
    column = table.find_column(heading or "grade")
    if column is None and heading:
        raise table.create_error(table.header, f"no column is headed {heading!r}.")
    maximum_column = table.find_column("maximum grade")
    if maximum_column is None:
        maximum_column = _find_moodle_maximum_column(table) if column is None else column + 1
    if column is None:
        column = maximum_column - 1

    alias_columns = [table.find_column("id number"), table.find_column("username")]
    student_rows = []
    for row in table.rows:
        match = _MOODLE_ID.fullmatch(row[id_column])
        if match is None:
            raise table.create_error(row, f"{row[id_column]!r} is not like 'Participant 17'.")
        email = next((cell for cell in row.cells if re.fullmatch(r"\S+@\S+", cell)), "")
        ids = [match[1], *(row[alias] for alias in alias_columns), email]
        student_rows.append(StudentRow(row, f"{row[id_column + 1]} ({row[id_column]})", ids))
    maximum = table.rows[0][maximum_column] if table.rows else ""
    if not parse_number(maximum):
        raise InputError(
            f"{table.path} gives no maximum grade. Is the assignment graded in points?"
        )
    decimal_mark = "," if "," in maximum else "."
    return LmsSheet(table, "Moodle", column, parse_number(maximum), decimal_mark, student_rows)


def _find_moodle_maximum_column(table: Table) -> int:
    """Find the column of one repeated number, right of the grades. Headings may be translated."""
    for index in reversed(range(2, len(table.header.cells))):
        values = {parse_number(row[index]) for row in table.rows}
        grades = [parse_number(row[index - 1]) for row in table.rows if row[index - 1]]
        if len(values) == 1 and all(values) and None not in grades:
            return index
    problem = "cannot tell which column is the grade. Name it with --column."
    raise table.create_error(table.header, problem)
