"""`fairmark check`: the public checks, on the student's own machine."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fairmark.cli.options import course_option, file_argument

if TYPE_CHECKING:
    from fairmark.formats.native.course import AssignmentPaths
    from fairmark.grading.grader import Grader
    from fairmark.model.result import Result


@click.command()
@file_argument
@click.option(
    "-q", "--question", "question_ids", multiple=True, metavar="ID", help="Check only this one."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--watch", is_flag=True, help="Check again on every save, until Ctrl-C.")
@course_option
def check(
    file: Path | None,
    question_ids: tuple[str, ...],
    as_json: bool,
    watch: bool,
    course_directory: Path | None,
) -> None:
    """Run the public checks on your script or notebook.

    \b
    Example:
      fairmark check -q q3 --watch
    """
    from fairmark.formats.native.course import find_assignment
    from fairmark.intake.local import read_local_submission

    paths = find_assignment(file, course_directory)
    with create_local_grader(paths) as grader:
        if watch:
            with suppress(KeyboardInterrupt):
                _watch_file(grader, paths, file, question_ids, as_json)
            return
        file = file or paths.find_student_file()
        result = grader.grade_submission(read_local_submission(file), file.stem, question_ids)
        show_result(result, as_json)
    passed = all(check.status == "passed" for check in result.checks)
    raise SystemExit({"error": 3, "unreadable": 2}.get(result.status, 0 if passed else 1))


def create_local_grader(paths: "AssignmentPaths") -> "Grader":
    """Return a grader of the public checks at `paths`, for code that its own author runs."""
    from fairmark.formats.native.loader import load_native_assignment
    from fairmark.grading.grader import Grader
    from fairmark.sandbox import confinement

    assignment = load_native_assignment(paths)
    # Confined where possible, so that what `grade` would deny fails here first.
    confined = not confinement.get_unsupported_reason(assignment.private_paths)
    return Grader(assignment, confined=confined, include_hidden=False, render_pictures=False)


def show_result(result: "Result", as_json: bool = False) -> None:
    if as_json:
        click.echo(result.to_json(), nl=False)
    else:
        from fairmark.report.terminal import create_console, print_result

        print_result(result, create_console())


def _watch_file(
    grader: "Grader",
    paths: "AssignmentPaths",
    file: Path | None,
    question_ids: tuple[str, ...],
    as_json: bool,
) -> None:
    """Check `file`, or else the student's file at `paths`, now and after every change."""
    from watchfiles import watch

    from fairmark.errors import InputError
    from fairmark.intake.local import read_local_submission

    grader.select_suites(question_ids)
    directory = file.parent if file else paths.handout_directory
    checked = None
    # The timeout triggers the first run, and detects changes to helpers in subdirectories.
    for _ in watch(directory, recursive=False, step=10, rust_timeout=300, yield_on_timeout=True):
        try:
            current = file or paths.find_student_file()
            submission = read_local_submission(current)
        except InputError:
            if checked is None:
                raise
            continue  # an editor is replacing the file
        if submission != checked:
            checked = submission
            result = grader.grade_submission(submission, current.stem, question_ids)
            if not as_json:
                click.clear()
            show_result(result, as_json)
            click.echo("\nWatching for your next save. Ctrl-C stops.", err=as_json)
