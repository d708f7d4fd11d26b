"""Reads the CSV tables that people keep in spreadsheets, and formats fairmark's own."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from fairmark.errors import InputError

MAX_MEGABYTES = 50
MISSPELLING_SIMILARITY = 0.82  # difflib's ratio: about one letter in six may differ
_DELIMITERS = ",;\t"
_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d\d?)?")
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)

CellValue = str | float | None


@dataclass(slots=True)
class Row:
    line: int
    cells: list[str]  # stripped of whitespace
    text: str  # exactly as in the file

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


HeaderPredicate = Callable[[Row, Row | None], bool]  # takes a row and the next non-empty one


@dataclass
class Table:
    path: Path
    delimiter: str
    header: Row
    rows: list[Row]  # below the header, without the empty ones
    all_rows: list[Row]
    byte_order_mark: str

    def find_column(self, *names: str) -> int | None:
        """Return the index of the column headed by the first of `names` that the table has."""
        headings = [normalize_heading(cell) for cell in self.header.cells]
        for name in map(normalize_heading, names):
            if headings.count(name) > 1:
                problem = f"two columns are headed {name!r}. Remove one."
                raise self.create_error(self.header, problem)
            if name in headings:
                return headings.index(name)
        return None

    def check_heading_spelling(self, *names: str) -> None:
        """Refuse a heading that is nearly one of `names`.

        Unknown columns are ignored, so a misspelt optional one would change grades silently.
        """
        for cell in self.header.cells:
            heading = normalize_heading(cell)
            matches = get_close_matches(heading, names, n=1, cutoff=MISSPELLING_SIMILARITY)
            if matches and not heading.startswith(matches[0]):
                problem = f"a column is {cell!r}. Did you mean {matches[0]!r}?"
                raise self.create_error(self.header, problem)

    def read_number(self, row: Row, column: int | None) -> float | None:
        """Return the number in `column` of `row`, or None for an empty cell."""
        if not row[column]:
            return None
        value = parse_number(row[column])
        if value is None:
            raise self.create_error(row, f"{self.header[column]} is {row[column]!r}, not a number.")
        return value

    def read_identifier(self, row: Row, column: int | None) -> str:
        """Return the id in `column` of `row`. Refuse one that a spreadsheet has rounded."""
        if _ROUNDED_ID.fullmatch(row[column]):
            problem = f"a spreadsheet has rounded an id to {row[column]}."
            remedy = "Format that column as text, and enter it again."
            raise self.create_error(row, f"{problem} {remedy}")
        return row[column].removeprefix("'")

    def create_error(self, row: Row, problem: str) -> InputError:
        """Return an error that gives the file and the line of `row`, then `problem`."""
        return InputError(f"{self.path}, line {row.line}: {problem}")

    def replace_cell(self, row: Row, column: int, value: str) -> None:
        """Put `value` in `column` of the text of `row`, and change no other byte."""
        body = row.text.rstrip("\r\n")
        cell_pattern = rf'{self.delimiter}( *"(?:[^"]|"")*"|[^{self.delimiter}]*)'
        cells = re.findall(cell_pattern, self.delimiter + body)
        cells += [""] * (column + 1 - len(cells))
        value = _escape_formula(value)
        if re.search(rf'[{self.delimiter}"\r\n]', value) or cells[column].startswith('"'):
            value = '"{}"'.format(value.replace('"', '""'))
        cells[column] = value
        row.text = self.delimiter.join(cells) + row.text[len(body) :]

    def add_column(self, heading: str) -> int:
        """Append a column with `heading`, and return its index."""
        column = len(self.header.cells)
        self.replace_cell(self.header, column, heading)
        self.header.cells.append(heading)
        return column

    def to_bytes(self) -> bytes:
        return (self.byte_order_mark + "".join(row.text for row in self.all_rows)).encode()


def read_table(path: Path, is_header: HeaderPredicate, expected_headings: str) -> Table:
    """Read the file at `path` with `parse_table`."""
    try:
        if path.stat().st_size > MAX_MEGABYTES << 20:
            raise InputError(f"{path} is larger than {MAX_MEGABYTES} MB.")
        text = path.read_bytes().decode("utf-8")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from error
    return parse_table(path, text, is_header, expected_headings)


def parse_table(path: Path, text: str, is_header: HeaderPredicate, expected_headings: str) -> Table:
    """Parse `text`, whose header is the first row that `is_header` accepts.

    `path` and `expected_headings` are for error messages.
    """
    body = text.removeprefix("\ufeff")
    first_error = None
    for delimiter in _DELIMITERS:
        all_rows: list[Row] = []
        try:
            all_rows.extend(_parse_rows(body, delimiter))
        except csv.Error as error:
            line = sum(len(row.text.splitlines()) for row in all_rows) + 1
            message = f"{path}, line {line}: a quotation mark is misplaced ({error})."
            first_error = first_error or message
            continue
        rows = [row for row in all_rows if any(row.cells)]
        for index, row in enumerate(rows):
            if is_header(row, rows[index + 1] if index + 1 < len(rows) else None):
                byte_order_mark = text[: len(text) - len(body)]
                table = Table(path, delimiter, row, rows[index + 1 :], all_rows, byte_order_mark)
                _check_row_lengths(table)
                return table
    raise InputError(first_error or f"{path} has no row of headings with {expected_headings}.")


def _parse_rows(text: str, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_MEGABYTES << 20)  # Moodle puts whole essays in one cell
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 0
    for cells in reader:
        raw_text = "".join(lines[start : reader.line_num])
        yield Row(start + 1, [cell.strip() for cell in cells], raw_text)
        start = reader.line_num


def _check_row_lengths(table: Table) -> None:
    """Refuse a row that is longer than the header: an unquoted `1,5` shifts every later cell."""
    for row in table.rows:
        if len(row.cells) > len(table.header.cells):
            problem = f"the row has {len(row.cells)} cells for {len(table.header.cells)} headings."
            remedy = f"Put a cell that holds {table.delimiter!r} in double quotes."
            raise table.create_error(row, f"{problem} {remedy}")


def normalize_heading(text: str) -> str:
    """Normalize `text` so that `Student_ID`, `student id` and `StudentID` are equal."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text)).casefold()


def has_heading(row: Row, *names: str) -> bool:
    """Return whether a cell of `row` is one of `names`, after normalization."""
    return not set(map(normalize_heading, row.cells)).isdisjoint(map(normalize_heading, names))


def parse_number(text: str) -> float | None:
    """Parse `text`. Points and days never reach the thousands, so a comma is a decimal comma."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def format_number(value: float) -> str:
    """Format `value` with at most four decimals and no trailing zeros."""
    return f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip(".")


def format_csv(rows: Iterable[Sequence[CellValue]], delimiter: str = ",") -> str:
    """Format `rows` so that a spreadsheet shows each string as text, never as a formula."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=delimiter)
    writer.writerows([_format_cell(value) for value in row] for row in rows)
    return output.getvalue()


def _format_cell(value: CellValue) -> str:
    if value is None:
        return ""
    return _escape_formula(value) if isinstance(value, str) else format_number(value)


def _escape_formula(text: str) -> str:
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_PREFIXES) else text


def unescape_formula(text: str) -> str:
    """Remove the apostrophe that `format_csv` puts before `text` that starts like a formula."""
    return text[1:] if text == _escape_formula(text[1:]) else text
