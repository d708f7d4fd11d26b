"""`fairmark new`: a small working assignment to edit."""

from pathlib import Path

import click


@click.command()
@click.argument("slug")
@click.option(
    "--course",
    "course_directory",
    type=click.Path(file_okay=False, path_type=Path),
    help="The course. By default it is found from the working directory upwards, or made here.",
)
def new(slug: str, course_directory: Path | None) -> None:
    """Start an assignment from a small one that works.

    \b
    Example:
      fairmark new bootstrap
    """
    from fairmark.authoring.scaffold import create_assignment

    paths = create_assignment(slug, course_directory or Path())
    click.echo(
        f"Made {slug} in {paths.root}. Edit:\n"
        f"  assignments/{slug}/README.md  the handout\n"
        f"  solutions/{slug}/  the reference, accepted solutions and mistakes\n"
        f"  graders/{slug}/  the settings, and a file of checks for each question\n"
        f"Then run `fairmark stubs {slug}` and `fairmark verify {slug}`."
    )
