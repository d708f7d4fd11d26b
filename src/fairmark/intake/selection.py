"""Selects the main file, the one to grade, among a student's scripts and notebooks.

The files are compared as text, so that a syntax error cannot change the selection.
"""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import PurePosixPath

from msgspec import Struct

from fairmark.errors import InputError
from fairmark.intake.attempts import CODE_EXTENSIONS
from fairmark.model.notebook import is_notebook_name, read_notebook

_FUNCTION_PATTERN = re.compile(r"^def (\w+)(.*(?:\n[ \t)#].*|\n(?=\n))*)", re.MULTILINE)
_RETURN_PATTERN = re.compile(r"^\s+return\b", re.MULTILINE)
_IMPORT_PATTERN = re.compile(r"^[ \t]*(?:from|import)[ \t]+(?:\w+\.)*(\w+)", re.MULTILINE)
_MAX_LISTED_NAMES = 5


class MainFileSelection(Struct, frozen=True):
    """The result of `select_main_file`."""

    main: str  # the selected file's name; "" if no file can be graded
    message: str = ""  # why `main` is empty, or else a warning about the other candidates


class _SourceFile:
    """The script or notebook `name`, whose `content` is analyzed as text."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self.path = PurePosixPath(name)
        self._code = self._text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        if is_notebook_name(name):
            try:
                notebook = read_notebook(name, content)
            except InputError:
                return  # a damaged notebook remains a candidate, and grading reports the damage
            self._text = "\n".join(cell.source for cell in notebook.cells)
            self._code = notebook.code

    @cached_property
    def lines(self) -> set[str]:
        """The stripped non-blank lines, including those of Markdown cells."""
        return {line.strip() for line in self._text.splitlines()} - {""}

    @cached_property
    def code_lines(self) -> list[str]:
        """The lines of code, without blank lines and comment lines."""
        lines = [line.rstrip() for line in self._code.splitlines()]
        return [line for line in lines if line and not line.lstrip().startswith("#")]

    @cached_property
    def functions(self) -> dict[str, bool]:
        """Whether each top-level function is implemented, by name."""
        return {
            name: "raise NotImplementedError" not in body or bool(_RETURN_PATTERN.search(body))
            for name, body in _FUNCTION_PATTERN.findall(self._code)
        }

    @cached_property
    def imported_modules(self) -> set[str]:
        """The last component of each imported module's name."""
        return set(_IMPORT_PATTERN.findall(self._code))


class ExpectedSubmission:
    """What an assignment expects: a file with the stem `slug` that completes one of `stubs`.

    `stubs` maps file names to content, and is parsed only once a student has several candidate
    files. With `notebook_first`, scripts are candidates only if the student has no notebook.
    """

    def __init__(
        self, slug: str, stubs: Mapping[str, bytes], prefers_notebook: bool = False
    ) -> None:
        self.slug = slug
        self.prefers_notebook = prefers_notebook
        self._stubs = stubs

    @cached_property
    def _stub_files(self) -> list[_SourceFile]:
        return [_SourceFile(name, content) for name, content in self._stubs.items()]

    @cached_property
    def _stub_lines(self) -> set[str]:
        return {line for stub in self._stub_files for line in stub.lines}

    @cached_property
    def _required_functions(self) -> set[str]:
        return {
            name
            for stub in self._stub_files
            for name, is_implemented in stub.functions.items()
            if not is_implemented
        }

    def matches_name(self, file: _SourceFile) -> bool:
        """Return whether the stem of `file` is the slug, ignoring case."""
        return file.path.stem.casefold() == self.slug.casefold()

    def find_implemented_functions(self, file: _SourceFile) -> set[str]:
        """Return the functions that the stubs leave unimplemented and `file` implements."""
        return {name for name in self._required_functions if file.functions.get(name)}

    def is_modified(self, file: _SourceFile) -> bool:
        """Return whether `file` has a line that no stub has."""
        return not file.lines <= self._stub_lines

    def can_provide_answers(self, file: _SourceFile) -> bool:
        """Return whether `file` implements a required function, or may import them.

        A modified file with the expected name may import them, unless it still has their stubs.
        """
        if self.find_implemented_functions(file):
            return True
        has_function_stubs = not self._required_functions.isdisjoint(file.functions)
        return self.matches_name(file) and self.is_modified(file) and not has_function_stubs


def select_main_file(files: Mapping[str, bytes], expected: ExpectedSubmission) -> MainFileSelection:
    """Select the one of `files`, keyed by POSIX path, that best matches `expected`.

    No file is selected if there is no script or notebook, or if the best ones differ in their code.
    """
    names = [name for name in files if name.endswith(CODE_EXTENSIONS)]
    names = [name for name in names if not _is_test_file(name)] or names
    if expected.prefers_notebook:
        names = [name for name in names if is_notebook_name(name)] or names
    if not names:
        detail = f", only {_format_names(list(files))}" if files else ""
        return MainFileSelection("", f"There is no script (.py) or notebook (.ipynb){detail}.")
    if len(names) == 1:
        return MainFileSelection(names[0])
    return _compare_files([_SourceFile(name, files[name]) for name in sorted(names)], expected)


def _compare_files(files: list[_SourceFile], expected: ExpectedSubmission) -> MainFileSelection:
    """Select among several `files`, sorted by name, by comparing their content with `expected`."""
    modified_files = [file for file in files if expected.is_modified(file)]
    candidates = [file for file in files if expected.can_provide_answers(file)] or modified_files
    if not candidates:
        return MainFileSelection(_prefer_files(files, expected.matches_name)[-1].name)
    imported_modules = {
        module for file in candidates for module in file.imported_modules - {file.path.stem}
    }
    candidates = _prefer_files(
        candidates,
        lambda file: expected.matches_name(file) or file.path.stem not in imported_modules,
    )

    best_candidates = _find_best_candidates(candidates, expected)
    selected = best_candidates[0]
    if any(file.code_lines != selected.code_lines for file in best_candidates):
        names = _format_names([file.name for file in best_candidates])
        return MainFileSelection("", f"Any of {names} could be the work, so none was graded.")

    if expected.matches_name(selected):
        # If the script is graded, the notebook may contain the written answers, and vice versa.
        candidates = candidates + [
            file
            for file in modified_files
            if expected.matches_name(file) and file not in candidates
        ]
    other_names = [file.name for file in candidates if file is not selected]
    warning = f"Graded {selected.name}, though there is also work in {_format_names(other_names)}."
    return MainFileSelection(selected.name, warning if other_names else "")


def _find_best_candidates(
    candidates: list[_SourceFile], expected: ExpectedSubmission
) -> list[_SourceFile]:
    """Narrow `candidates` by `expected`'s name, then by implemented functions, then by depth."""
    candidates = _prefer_files(candidates, expected.matches_name)
    function_sets = [expected.find_implemented_functions(file) for file in candidates]
    candidates = [
        file
        for file, functions in zip(candidates, function_sets, strict=True)
        if not any(functions < other_functions for other_functions in function_sets)
    ]
    if len({file.path.name for file in candidates}) > 1:
        return candidates
    min_depth = min(len(file.path.parts) for file in candidates)
    return [file for file in candidates if len(file.path.parts) == min_depth]


def _prefer_files(
    files: list[_SourceFile], predicate: Callable[[_SourceFile], bool]
) -> list[_SourceFile]:
    """Return the `files` that satisfy `predicate`, or all of them if none does."""
    return [file for file in files if predicate(file)] or files


def _is_test_file(name: str) -> bool:
    path = PurePosixPath(name)
    return path.parent.name in ("checks", "tests") or path.name in ("conftest.py", "__init__.py")


def _format_names(names: list[str]) -> str:
    """Join the first `names` with commas, and give the count of the rest."""
    omitted_count = len(names) - _MAX_LISTED_NAMES
    suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
    return ", ".join(names[:_MAX_LISTED_NAMES]) + suffix
