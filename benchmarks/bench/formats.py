"""Write the benchmark assignment in each grader's format."""

import ast
import shutil
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.bench.submissions import COURSE_DIRECTORY, IMPORTS_CELL, SLUG, SOLUTION_CELLS
from benchmarks.otter_master import KERNEL_METADATA, run_otter_assign
from benchmarks.peers import run_peer
from fairmark.authoring.stubs import refresh_stubs
from fairmark.formats.native.course import AssignmentPaths, Course

_PEER_CHECKS_FILE = Path(__file__).with_name("peer_checks.py")
_CONFTEST = """\
import os
import runpy

import pytest

student = runpy.run_path(os.environ["SUBMISSION"])


def pytest_generate_tests(metafunc):
    for name in student.keys() & metafunc.fixturenames:
        metafunc.parametrize(name, [student[name]])
"""


def write_native_course(directory: Path) -> AssignmentPaths:
    """Copy the benchmark course to `directory`, generate its stubs and return its assignment."""
    shutil.copytree(COURSE_DIRECTORY, directory, ignore=shutil.ignore_patterns("__pycache__"))
    assignment = Course(directory).get_assignment(SLUG)
    refresh_stubs(assignment)
    return assignment


def write_single_question_course(directory: Path) -> AssignmentPaths:
    """Write the course with only its first question to `directory`, and return its assignment.

    Grading is then so cheap that any overhead that grows with the class size is measurable.
    """
    assignment = write_native_course(directory)
    for file in (*directory.rglob("*q[2-6]*.py"), *assignment.list_solutions("accepted")):
        file.unlink()
    settings = 'title = "One method"\nquestions.q1.title = "A closed form"\n'
    (assignment.graders_directory / "assignment.toml").write_text(settings, encoding="utf-8")
    assignment.reference_file.write_text(f"# %% q1\n{SOLUTION_CELLS[0]}\n", encoding="utf-8")
    return Course(directory).get_assignment(SLUG)


def write_otter_assignment(directory: Path) -> None:
    """Write the master notebook to `directory`, and run `otter assign` on it."""
    text = f"--- config\ntests: {{files: true, ok_format: false}}\n--- code\n{IMPORTS_CELL}\n"
    for question_id, solution, public_test, hidden_test in _iter_questions():
        text += f"--- question\nname: {question_id}\npoints: 2\n--- solution\n{solution}\n"
        text += f"--- test\n{ast.unparse(public_test)}\n"
        text += f"--- test\n# HIDDEN\n{ast.unparse(hidden_test)}\n"
    run_otter_assign(SLUG, text, directory)


def write_nbgrader_course(directory: Path) -> None:
    """Write the source notebook to `directory`, and run `nbgrader generate_assignment` on it."""
    cells = [new_code_cell(IMPORTS_CELL)]
    for question_id, solution, public_test, hidden_test in _iter_questions():
        hidden_body = ast.unparse(hidden_test.body)
        hidden_source = f"### BEGIN HIDDEN TESTS\n{hidden_body}\n### END HIDDEN TESTS"
        cells += [
            _make_nbgrader_cell(question_id, solution, is_test=False),
            _make_nbgrader_cell(
                f"{question_id}_public", ast.unparse(public_test.body), is_test=True
            ),
            _make_nbgrader_cell(f"{question_id}_hidden", hidden_source, is_test=True),
        ]
    source_directory = directory / "source" / SLUG
    source_directory.mkdir(parents=True)
    nbformat.write(
        new_notebook(cells=cells, metadata=KERNEL_METADATA), source_directory / f"{SLUG}.ipynb"
    )
    run_peer("nbgrader", "generate_assignment", SLUG, cwd=directory)


def write_pytest_suite(directory: Path) -> None:
    """Write tests to `directory` that check the script named by the variable `SUBMISSION`."""
    directory.mkdir(parents=True)
    shutil.copy(_PEER_CHECKS_FILE, directory / "test_methods.py")
    (directory / "conftest.py").write_text(_CONFTEST, encoding="utf-8")


def _iter_questions() -> Iterator[tuple[str, str, ast.FunctionDef, ast.FunctionDef]]:
    """Yield each question's id, solution cell, public test and hidden test."""
    module = ast.parse(_PEER_CHECKS_FILE.read_bytes())
    tests = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    questions = zip(SOLUTION_CELLS, tests[::2], tests[1::2], strict=True)
    for number, parts in enumerate(questions, start=1):
        yield f"q{number}", *parts


def _make_nbgrader_cell(grade_id: str, source: str, is_test: bool) -> NotebookNode:
    settings = {"grade_id": grade_id, "schema_version": 3, "task": False}
    settings |= {"grade": is_test, "locked": is_test, "solution": not is_test}
    return new_code_cell(
        source, metadata={"nbgrader": settings | ({"points": 1} if is_test else {})}
    )
