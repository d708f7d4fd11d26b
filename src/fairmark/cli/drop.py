"""`fairmark drop`: remove students from a graded class."""

from pathlib import Path

import click


@click.command()
@click.argument(
    "output_path", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.argument("identifiers", metavar="STUDENT...", nargs=-1, required=True)
def drop(output_path: Path, identifiers: tuple[str, ...]) -> None:
    """Remove students from a graded class, and keep their marks.

    DIR is the --out directory of `fairmark grade`. A student comes back, with their marks, if a
    later run finds them in its download or on its roster.

    \b
    Example:
      fairmark drop graded/ 10231 10240
    """
    from fairmark.cli.summaries import describe_drop, print_lines
    from fairmark.workflows.drop import drop_students

    print_lines(describe_drop(drop_students(output_path, identifiers)))
