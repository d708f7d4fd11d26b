"""Options that several commands share."""

from pathlib import Path

import click

course_option = click.option(
    "--course",
    "course_directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The course directory. By default it is found from the working directory upwards.",
)

file_argument = click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
