"""`fairmark submit`: the zip to hand in."""

from pathlib import Path

import click

from fairmark.cli.check import create_local_grader, show_result
from fairmark.cli.options import course_option, file_argument


@click.command()
@file_argument
@click.option("--partner", "partners", multiple=True, metavar="ID", help="A partner's student id.")
@course_option
def submit(file: Path | None, partners: tuple[str, ...], course_directory: Path | None) -> None:
    """Check your work, then write the zip to hand in.

    The zip holds your script or notebook, and the files of your own that it imports or names.

    \b
    Example:
      fairmark submit --partner 0412345
    """
    from fairmark.errors import InputError
    from fairmark.files import create_zip
    from fairmark.formats.native.course import find_assignment
    from fairmark.intake.local import read_local_submission
    from fairmark.model.submission import PARTNERS_FILE
    from fairmark.report.terminal import list_unanswered_questions

    paths = find_assignment(file, course_directory)
    with create_local_grader(paths) as grader:
        file = file or paths.find_student_file()
        submission = read_local_submission(file)
        result = grader.grade_submission(submission, file.stem)
    if result.status == "unreadable":
        raise InputError(f"{result.notes[0]} No zip was written.")
    show_result(result)
    if missing := list_unanswered_questions(result):
        click.secho(f"\nUnanswered: {', '.join(missing)}.", fg="yellow")

    files = {n: data for n, data in submission.files.items() if n not in grader.assignment.files}
    if partners:
        files[PARTNERS_FILE] = "".join(f"{partner.strip()}\n" for partner in partners).encode()
    elif file.with_name(PARTNERS_FILE).is_file():
        files[PARTNERS_FILE] = file.with_name(PARTNERS_FILE).read_bytes()
    archive = file.with_name(f"{grader.assignment.slug}-submission.zip")
    archive.write_bytes(create_zip(files))
    click.echo(f"\nWrote {archive}, with {', '.join(files)}. Hand in that file.")
