"""`fairmark.check("q3")` in a notebook: the public checks, on the kernel's live definitions."""

import atexit
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display
from msgspec.structs import replace

from fairmark.errors import FairmarkError, InputError
from fairmark.formats.native.course import AssignmentPaths, find_assignment
from fairmark.formats.native.loader import load_native_assignment
from fairmark.grading.grader import Grader
from fairmark.intake.local import read_local_submission
from fairmark.model.result import Result
from fairmark.report.terminal import format_result
from fairmark.runtimes.python.snapshot import create_snapshot


def check_live(question_ids: Sequence[str]) -> None:
    """Display the result of the public checks of `question_ids`, or of all questions."""
    if not (shell := get_ipython()):
        raise InputError(
            "fairmark.check(...) is for notebooks. Run `fairmark check` in a terminal."
        )
    try:
        result = _grade_notebook(shell.user_ns, question_ids)
    except FairmarkError as error:
        display({"text/plain": f"Error: {error}"}, raw=True)
    else:
        from fairmark.report.feedback import render_result_fragment

        formats = {"text/plain": format_result(result), "text/html": render_result_fragment(result)}
        display(formats, raw=True)


def _grade_notebook(namespace: dict[str, Any], question_ids: Sequence[str]) -> Result:
    """Grade the kernel's `namespace`, and note how the saved file would be graded differently."""
    paths = find_assignment()
    grader = _get_grader(paths)
    grader.select_suites(question_ids)
    if not (path := _find_saved_file(paths, namespace)):
        live = _grade_namespace(grader, namespace, {}, question_ids)
        note = "This notebook is not saved here, and only the saved file is graded."
        return replace(live, notes=[*live.notes, note])
    saved = read_local_submission(path)
    live = _grade_namespace(grader, namespace, saved.files, question_ids)
    return _merge_results(live, grader.grade_submission(saved, "notebook", question_ids))


def _grade_namespace(
    grader: Grader, namespace: dict[str, Any], files: dict[str, bytes], question_ids: Sequence[str]
) -> Result:
    """Grade a copy of the answers in `namespace`, and of any other name that a check looks up."""
    assignment = grader.assignment
    answers = (answer for question in assignment.questions for answer in question.answers)
    names = {answer.name for answer in answers if answer.kind != "text"}
    while True:
        program = create_snapshot(
            namespace, sorted(names), assignment.slug, files | assignment.files
        )
        result, outcomes = grader.grade_program(program, "notebook", question_ids)
        looked_up = {name for outcome in outcomes.values() for name in outcome.looked_up_names}
        if not (omitted := (looked_up - names) & namespace.keys()):
            return result
        names |= omitted


def _merge_results(live: Result, saved: Result) -> Result:
    """Return `live` with the text answers of `saved`, and a note on each score that differs."""
    pairs = list(zip(live.questions, saved.questions, strict=True))
    differences = [
        f"{in_file.score:g}/{in_file.max_score:g} on {in_file.id}"
        for in_kernel, in_file in pairs
        if [c.status for c in in_kernel.checks] != [c.status for c in in_file.checks]
    ]
    notes = list(live.notes)
    if differences:
        notes.append(
            f"The saved {saved.file} would be graded differently: {', '.join(differences)}. Save "
            "it and check again. If this stays, restart the kernel and run all cells: you may "
            "rely on a cell that you have since changed or deleted."
        )
        notes += saved.notes
    questions = [replace(in_kernel, written=in_file.written) for in_kernel, in_file in pairs]
    return replace(live, questions=questions, notes=notes)


@cache
def _get_grader(paths: AssignmentPaths) -> Grader:
    """Return a grader that stays running, so that later checks start at once."""
    grader = Grader(load_native_assignment(paths), confined=False, include_hidden=False)
    atexit.register(grader.close)
    return grader


def _find_saved_file(paths: AssignmentPaths, namespace: dict[str, Any]) -> Path | None:
    """Return the notebook that VS Code or Jupyter says this kernel serves, or else the stub."""
    names = [namespace.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")]
    candidates = [*(Path(Path(name).name) for name in names if name), *paths.stub_files]
    return next((path for path in candidates if path.suffix == ".ipynb" and path.is_file()), None)
