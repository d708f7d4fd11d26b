"""Turns a script or a notebook into the plain Python that the sandbox runs."""

import ast
import re
import warnings
from importlib.util import decode_source

from fairmark.errors import InputError
from fairmark.model.assignment import Assignment
from fairmark.model.document import Cell, TextCell
from fairmark.model.notebook import is_notebook_name, read_notebook
from fairmark.model.submission import Submission
from fairmark.runtimes.program import Program
from fairmark.runtimes.python.statements import PARSE_ERRORS
from fairmark.runtimes.python.text_answers import extract_text_answers

MAX_CODE_LENGTH = 2**20  # characters

_NAMED_CAPTURE = re.compile(r"\A(\s*)%%capture +(?:--\S+ +)*(\w+) *\n(.*)", re.DOTALL)


def parse_submission(submission: Submission, assignment: Assignment) -> Program:
    """See `Runtime.parse_submission`."""
    name, rules = submission.main, assignment.rules
    content = submission.files[name]
    if not content.strip():
        raise InputError(f"{name} is empty.")
    if content.startswith(b"%PDF"):
        raise InputError(f"{name} is a PDF, not Python code.")
    document: list[Cell | TextCell]
    if is_notebook_name(name):
        document = rules.layout.arrange_notebook(read_notebook(name, content))
    else:
        document = [*rules.layout.arrange_script(Cell(name, _decode_script(name, content)))]
    if sum(len(cell.source) for cell in document if isinstance(cell, Cell)) > MAX_CODE_LENGTH:
        raise InputError(f"{name} holds more than {MAX_CODE_LENGTH:,} characters of code.")

    is_notebook = is_notebook_name(name) or rules.emulate_kernel
    if is_notebook:
        document = [
            Cell(cell.label, translate_magics(cell.source)) if isinstance(cell, Cell) else cell
            for cell in document
        ]
    text_names = [question.text_answer_name for question in assignment.questions]
    cells, text_answers = extract_text_answers(document, set(filter(None, text_names)))

    files = {
        path: data
        for path, data in submission.files.items()
        if path != name and rules.layout.includes_file(path)
    }
    if not is_notebook_name(name):
        files[name] = next(cell.source for cell in cells if cell.label == name).encode()
    if not is_notebook:  # a spawned pool imports a function's module by name
        files.setdefault(f"{rules.module_name}.py", files[name])
    return Program(
        rules.module_name,
        tuple(cells),
        files | assignment.files,
        is_notebook,
        rules.emulate_kernel,
        text_answers,
    )


def translate_magics(source: str) -> str:
    """Turn the magics and shell lines in `source` into calls, keeping the line numbers."""
    # JSON can hold half of a surrogate pair, which Python cannot compile.
    source = source.replace("\r\n", "\n").encode(errors="replace").decode()
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except PARSE_ERRORS:
        from IPython.core.inputtransformer2 import TransformerManager

        # The body of these magics is ordinary code, and is best graded as such.
        source = _NAMED_CAPTURE.sub(
            r"\1\2 = get_ipython().capture_output()\n\3\n\2.close()", source
        )
        source = re.sub(r"\A(\s*)%%(time|capture|prun)\b.*", r"\1", source)
        blank_lines = "\n" * source[: len(source) - len(source.lstrip())].count("\n")
        try:
            return blank_lines + str(TransformerManager().transform_cell(source))
        except Exception:  # the sandbox reports the syntax error at its line
            return source
    return source


def _decode_script(name: str, content: bytes) -> str:
    try:
        source = decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        raise InputError(f"{name} is not UTF-8 text, so Python cannot run it.") from None
    if "\0" in source:
        raise InputError(f"{name} is not a text file, so Python cannot run it.")
    return source
