"""Generates the students' stubs from the reference solution."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from fairmark.authoring.notebook_stub import TEXT_PLACEHOLDER, create_notebook_stub
from fairmark.errors import GraderError
from fairmark.files import read_text
from fairmark.formats.native.answers import (
    BEGIN_MARKER,
    END_MARKER,
    ReferenceSource,
    get_assigned_name,
    get_text_variable,
)
from fairmark.formats.native.course import STUB_BODY, AssignmentPaths


def create_script_stub(paths: AssignmentPaths) -> str:
    """Return the reference with a placeholder for each solution block."""
    lines = read_text(paths.reference_file).split("\n")
    blocks = list(find_solution_blocks(paths.reference_file, lines))
    source = ReferenceSource(paths.reference_file)
    answers = (answer for each in source.find_answers().values() for answer in each)
    value_names = {answer.name for answer in answers if answer.kind == "value"}
    text_names = set(map(get_text_variable, paths.settings.questions))
    for begin, end in reversed(blocks):
        if indent := lines[begin].removesuffix(lines[begin].lstrip()):
            placeholder = f"{indent}{STUB_BODY}  # replace this line with your code"
        else:
            statements = (node for node in source.tree.body if begin < node.lineno <= end)
            last_assignments = {get_assigned_name(node): node for node in statements}.values()
            parts = (_create_placeholder(n, value_names, text_names) for n in last_assignments)
            placeholder = "".join(parts).strip("\n")
        lines[begin : end + 1] = placeholder.splitlines()
    return _collapse_blank_lines("\n".join(lines))


def generate_stubs(paths: AssignmentPaths) -> dict[Path, str]:
    """Return the text of the notebook and of the script, by path."""
    script, (script_path, notebook_path) = create_script_stub(paths), paths.stub_files
    notebook = create_notebook_stub(script, paths.read_handout(), paths.settings.questions)
    return {notebook_path: notebook, script_path: script}


def find_stale_stubs(paths: AssignmentPaths) -> dict[Path, str]:
    """Return the generated stubs that differ from the files on disk."""
    stubs = generate_stubs(paths).items()
    return {path: text for path, text in stubs if not path.is_file() or read_text(path) != text}


def refresh_stubs(paths: AssignmentPaths) -> list[Path]:
    """Write the stubs that are out of date, and list them."""
    stale = find_stale_stubs(paths)
    for path, text in stale.items():
        path.write_text(text, encoding="utf-8", newline="\n")
    return list(stale)


def find_solution_blocks(path: Path, lines: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the indices in `lines` of each pair of markers.

    A marker that is unpaired or misspelt is a GraderError, because it could release a solution.
    """
    begin: int | None = None
    for index, line in enumerate(lines):
        location, text = f"{path}, line {index + 1}", line.strip()
        if text == BEGIN_MARKER:
            if begin is not None:
                break
            begin = index
        elif text == END_MARKER:
            if begin is None:
                raise GraderError(f"{location}: there is no {BEGIN_MARKER!r} before this line.")
            yield begin, index
            begin = None
        elif _is_near_marker(line):
            raise GraderError(
                f"{location}: {text!r} looks like a solution marker. "
                f"Write {BEGIN_MARKER!r} or {END_MARKER!r} exactly, on a line of its own."
            )
    if begin is not None:
        raise GraderError(f"{path}, line {begin + 1}: this solution has no {END_MARKER!r}.")


def _is_near_marker(line: str) -> bool:
    letters = "".join(re.findall("[a-z]", line.partition("#")[2].lower()))
    markers = ("beginsolution", "endsolution", "startsolution", "solutionbegin", "solutionend")
    return letters.startswith(markers[:2]) or any(
        SequenceMatcher(None, letters, marker).ratio() > 0.8 for marker in markers
    )


def _create_placeholder(statement: ast.stmt, value_names: set[str], text_names: set[str]) -> str:
    """Return the lines that replace a top-level `statement` of a solution block."""
    name = get_assigned_name(statement)
    if name in text_names:
        return f"\n{name}{TEXT_PLACEHOLDER}\n"
    if name not in value_names:
        return ""
    is_literal = not any(isinstance(node, ast.Call | ast.BinOp) for node in ast.walk(statement))
    return f"{name} = ...  # replace the dots with your {'choice' if is_literal else 'answer'}\n"


def _collapse_blank_lines(source: str) -> str:
    """Close the gaps that removed helper functions leave in `source`."""
    source = re.sub(r"\n{4,}", "\n\n\n", source)
    return re.sub(r"(?m)^(# %%.*)\n{2,}", r"\1\n", source).rstrip() + "\n"
