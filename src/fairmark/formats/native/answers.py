"""Infers each question's answers from the reference's cells and solution blocks."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from fairmark.errors import GraderError
from fairmark.files import read_text
from fairmark.model.assignment import Answer

BEGIN_MARKER, END_MARKER = "# BEGIN SOLUTION", "# END SOLUTION"
CELL_MARKER = re.compile(r"# ?%%(?: +(\S+))?")

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def get_text_variable(question_id: str) -> str:
    """Return the variable that holds the text answer to `question_id` in a script."""
    return f"{question_id}_written"


def parse_solution(path: Path, source: str) -> ast.Module:
    """Parse `source`, the text of the solution file `path`, or raise GraderError."""
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise GraderError(f"{path}, line {error.lineno}: {error.msg}.") from None


class ReferenceSource:
    """The reference solution at `path`, which is read but never run."""

    def __init__(self, path: Path) -> None:
        self.text = read_text(path)
        self.tree = parse_solution(path, self.text)
        self.cell_titles: dict[int, str] = {}  # by the line number of the marker
        self.solution_lines: set[int] = set()  # the markers included
        is_solution = False
        for number, line in enumerate(self.text.split("\n"), 1):
            if marker := CELL_MARKER.match(line):
                self.cell_titles[number] = marker[1] or ""
            is_solution |= line.strip() == BEGIN_MARKER
            if is_solution:
                self.solution_lines.add(number)
            is_solution &= line.strip() != END_MARKER

    def find_answers(self) -> dict[str, list[Answer]]:
        """Return the function and value answers in each cell, by the cell's title.

        A function or class that contains a solution is an answer. So is one that lies in a
        solution block, and a variable assigned there, unless it is private: its name begins with
        an underscore, or it is a constant that a function's solution reads.
        """
        constants = self._find_constants()
        starts = list(self.cell_titles)
        answers: dict[str, list[Answer]] = {}
        for node in self.tree.body:
            index = bisect_right(starts, node.lineno)
            title = self.cell_titles[starts[index - 1]] if index else ""
            is_solution = node.lineno in self.solution_lines
            if isinstance(node, _DEFINITIONS):
                lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
                is_private = is_solution and node.name.startswith("_")
                if not is_private and not self.solution_lines.isdisjoint(lines):
                    answers.setdefault(title, []).append(Answer(node.name, "function"))
            elif is_solution and (name := get_assigned_name(node)):
                is_private = name.startswith("_") or name in constants
                if not is_private and Answer(name, "value") not in answers.get(title, []):
                    answers.setdefault(title, []).append(Answer(name, "value"))
        return answers

    def find_text(self, name: str) -> str:
        """Return the literal text assigned to `name`, also within a call such as `dedent(...)`."""
        texts = [
            " ".join(_iterate_strings(node)).strip()
            for node in ast.walk(self.tree if name in self.text else ast.Pass())
            if get_assigned_name(node) == name
        ]
        return texts[-1] if texts else ""

    def _find_constants(self) -> set[str]:
        """Return the global names that solution lines in functions and classes read.

        A name that ends in `_choice` is documented as an answer, so it is never a constant.
        """
        constants: set[str] = set()
        for definition in (node for node in self.tree.body if isinstance(node, _DEFINITIONS)):
            read_names, local_names = set[str](), set[str]()
            for node in ast.walk(definition):
                match node:
                    case ast.arg(name) | ast.Name(name, ast.Store()):
                        local_names.add(name)
                    case ast.Name(name) if node.lineno in self.solution_lines:
                        read_names.add(name)
            constants |= read_names - local_names
        return {name for name in constants if not name.endswith("_choice")}


def get_assigned_name(node: ast.AST) -> str | None:
    """Return the name that `node` assigns, if it is an assignment to one plain name."""
    match node:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
            return name
    return None


def _iterate_strings(node: ast.AST) -> Iterator[str]:
    constants = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    return (value for value in constants if isinstance(value, str))
