"""`fairmark stubs`: regenerate what students start from."""

from pathlib import Path

import click

from fairmark.cli.options import course_option


@click.command()
@click.argument("slugs", nargs=-1, metavar="[SLUG]...")
@course_option
def stubs(slugs: tuple[str, ...], course_directory: Path | None) -> None:
    """Generate the students' stubs from the reference solutions.

    `fairmark verify` fails while a stub is out of date.

    \b
    Example:
      fairmark stubs bioassay
    """
    from fairmark.authoring.handout import find_layout_problems
    from fairmark.authoring.stubs import refresh_stubs
    from fairmark.formats.native.course import find_course

    course = find_course(course_directory)
    for slug in slugs or course.slugs:
        paths = course.get_assignment(slug)
        stale = refresh_stubs(paths)
        names = ", ".join(path.name for path in stale)
        click.echo(f"{slug}: wrote {names}" if stale else f"{slug}: up to date")
        for problem in find_layout_problems(paths):
            click.secho(problem, fg="yellow", err=True)
