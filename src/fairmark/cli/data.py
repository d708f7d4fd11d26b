"""`fairmark data`: replace the simulated data sets by the real ones."""

import sys
from pathlib import Path

import click

from fairmark.cli.options import course_option
from fairmark.errors import InputError


@click.command()
@click.argument("slugs", nargs=-1, metavar="[SLUG]...")
@course_option
def data(slugs: tuple[str, ...], course_directory: Path | None) -> None:
    """Download the real data sets, to be used instead of their simulated stand-ins.

    Each file is checked against the sha256 in assignment.toml and saved in
    assignments/SLUG/data/real/, which git ignores. Delete that directory to go back.

    \b
    Example:
      fairmark data heights
    """
    from fairmark.authoring.data import download_file
    from fairmark.formats.native.course import find_course

    course = find_course(course_directory)
    failures = []
    for paths in [course.get_assignment(slug) for slug in slugs or course.slugs]:
        if not paths.settings.data:
            click.echo(f"{paths.slug}: nothing to download")
        for name in paths.settings.data:
            try:
                path = download_file(paths, name, show_progress=sys.stderr.isatty())
            except InputError as error:
                failures.append(f"{paths.slug}: {error}")
            else:
                click.echo(f"{paths.slug}: {path.relative_to(course.root)} is ready")
    if failures:
        raise InputError("\n".join(["Some of the real data is missing.", *failures]))
