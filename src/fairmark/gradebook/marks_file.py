"""Reads and edits `marks.csv`, keeping the person's own columns, delimiter, order and rows."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from msgspec import Struct

from fairmark.errors import InputError
from fairmark.files import write_atomically
from fairmark.gradebook.marks import NO_MARK, Mark, MarkKey, find_mark_problem
from fairmark.gradebook.student_index import StudentIndex
from fairmark.gradebook.tables import (
    CellValue,
    Row,
    Table,
    format_csv,
    has_heading,
    parse_table,
    read_table,
    unescape_formula,
)
from fairmark.model.result import Result

MARKS_FILE = "marks.csv"
# Without the byte-order mark, Excel would save the file back in another encoding.
_EMPTY_FILE = "\ufeffstudent,name,question,max_points,points,override,comment\r\n"
_EXPECTED_HEADINGS = "`student` and `question`"


class MarkRow(Struct, frozen=True):
    """The cells of a new row that are not its mark."""

    student: str
    question_id: str
    name: str = ""
    max_points: float | None = None

    @property
    def key(self) -> MarkKey:
        return self.student, self.question_id.casefold()


class MarksFile:
    """The content of `marks.csv` when it was read. An absent file reads as one with no rows."""

    def __init__(self, path: Path, students: StudentIndex, *, skip_unknown: bool = False) -> None:
        """Read `path`. A mark for someone not in `students` is an error, unless `skip_unknown`."""
        self.path = path
        self.exists = path.exists()
        self.marks: dict[MarkKey, Mark] = {}  # without the empty ones
        self.rows: dict[MarkKey, Row] = {}  # the row with the mark, or else the first
        if self.exists:
            self._table = read_table(path, _is_header, _EXPECTED_HEADINGS)
        else:
            self._table = parse_table(path, _EMPTY_FILE, _is_header, _EXPECTED_HEADINGS)
        self._table.check_heading_spelling("points", "override", "comment")
        self._columns = _find_columns(self._table)
        if self._columns["points"] is None and self._columns["override"] is None:
            problem = "there is no `points` or `override` column."
            raise self._table.create_error(self._table.header, problem)
        for row in self._table.rows:
            self._read_row(row, students, skip_unknown)

    def _read_row(self, row: Row, students: StudentIndex, skip_unknown: bool) -> None:
        table, columns = self._table, self._columns
        identifier = table.read_identifier(row, columns["student"])
        question_id = row[columns["question"]]
        mark = Mark(
            table.read_number(row, columns["points"]),
            table.read_number(row, columns["override"]),
            unescape_formula(row[columns["comment"]]),
        )
        student = students.find_student(identifier)
        if student is None:
            if mark != NO_MARK and not skip_unknown:
                raise table.create_error(row, f"there is no student {identifier!r} in this class.")
            return
        key = student, question_id.casefold()
        if mark == NO_MARK:
            self.rows.setdefault(key, row)
        elif key in self.marks:
            problem = (
                f"{student} already has a mark for {question_id} on line {self.rows[key].line}"
            )
            raise table.create_error(row, f"{problem}. Delete one of the two rows.")
        else:
            self.marks[key], self.rows[key] = mark, row

    def validate_marks(self, get_result: Callable[[str], Result | None]) -> None:
        """Raise InputError for the first mark that does not fit the questions of its student.

        `get_result` gives a result with those questions, or None to skip the student.
        """
        for key, mark in self.marks.items():
            result = get_result(key[0])
            if result and (problem := find_mark_problem(key[1], mark, result)):
                raise self._table.create_error(self.rows[key], problem)

    def write_changes(
        self, edits: Mapping[MarkKey, Mark], new_rows: Iterable[tuple[MarkRow, Mark]]
    ) -> None:
        """Write the file with `edits` made in its rows and `new_rows` appended. Call it once."""
        table = self._table
        decimal_mark = self._detect_decimal_mark()
        for key, mark in edits.items():
            old_cells = _format_cells(self.marks.get(key, NO_MARK), decimal_mark)
            for name, text in _format_cells(mark, decimal_mark).items():
                if text != old_cells[name]:
                    table.replace_cell(self.rows[key], self._ensure_column(name), text)
        appended = "".join(self._format_row(row, mark, decimal_mark) for row, mark in new_rows)
        content = table.to_bytes()
        if appended and not content.endswith((b"\n", b"\r")):
            content += b"\r\n"
        try:
            write_atomically(self.path, content + appended.encode())
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from error

    def _format_row(self, row: MarkRow, mark: Mark, decimal_mark: str) -> str:
        cells: dict[int | None, CellValue] = {
            self._columns["student"]: row.student,
            self._columns["name"]: row.name,
            self._columns["question"]: row.question_id,
            self._columns["max_points"]: row.max_points,
        }
        for name, text in _format_cells(mark, decimal_mark).items():
            if text:
                cells[self._ensure_column(name)] = text
        column_count = len(self._table.header.cells)
        return format_csv([list(map(cells.get, range(column_count)))], self._table.delimiter)

    def _ensure_column(self, name: str) -> int:
        """Return the index of the column `name`, which is added if the person removed it."""
        column = self._columns[name]
        if column is None:
            column = self._columns[name] = self._table.add_column(name)
        return column

    def _detect_decimal_mark(self) -> str:
        columns = self._columns["points"], self._columns["override"]
        has_comma = any("," in row[column] for row in self._table.rows for column in columns)
        return "," if has_comma else "."


def _is_header(row: Row, next_row: Row | None) -> bool:
    return has_heading(row, "student") and has_heading(row, "question")


def _find_columns(table: Table) -> dict[str, int | None]:
    names = ("student", "name", "question", "max_points", "points", "override")
    columns = {name: table.find_column(name) for name in names}
    return columns | {"comment": table.find_column("comment", "comments")}


def _format_cells(mark: Mark, decimal_mark: str) -> dict[str, str]:
    """Return the cells of `mark` by column name. Numbers keep all digits, to read back equal."""
    cells = {
        name: "" if value is None else repr(value + 0.0).removesuffix(".0")
        for name, value in (("points", mark.points), ("override", mark.override))
    }
    numbers = {name: text.replace(".", decimal_mark) for name, text in cells.items()}
    return numbers | {"comment": mark.comment}
