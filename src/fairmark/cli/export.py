"""`fairmark export`: fill in the gradebook file of Canvas or Moodle."""

from pathlib import Path

import click

from fairmark.errors import InputError


@click.command()
@click.argument("output_path", metavar="DIR", type=click.Path(exists=True, path_type=Path))
@click.argument(
    "sheet_path", metavar="GRADEBOOK", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--out",
    "filled_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. Default: GRADEBOOK's name with -filled, beside it.",
)
@click.option("--column", metavar="HEADING", help="The column to fill, if it is not found.")
@click.option("--automatic-only", is_flag=True, help="Leave out the written answers' points.")
@click.option("--zero-missing", is_flag=True, help="Give 0 for missing and unreadable work.")
@click.option("--no-scale", is_flag=True, help="Do not scale to the gradebook's maximum.")
def export(
    output_path: Path,
    sheet_path: Path,
    filled_path: Path | None,
    column: str | None,
    automatic_only: bool,
    zero_missing: bool,
    no_scale: bool,
) -> None:
    """Fill in a Canvas gradebook or a Moodle grading worksheet.

    DIR is the --out directory of `fairmark grade`, and GRADEBOOK the CSV file as you downloaded it.
    Only final totals are filled in, with the latest marks.csv; everyone else is listed.

    \b
    Example:
      fairmark export graded/ Grades-STAT301.csv
    """
    from fairmark.cli.summaries import describe_export, print_lines
    from fairmark.gradebook.output_directory import OutputDirectory
    from fairmark.workflows.export import fill_sheet

    filled_path = filled_path or sheet_path.with_stem(f"{sheet_path.stem}-filled")
    if OutputDirectory(output_path).is_source_file(filled_path):
        raise InputError(f"--out '{filled_path}' holds the class's marks. Give another file.")
    outcome = fill_sheet(
        output_path,
        sheet_path,
        column=column,
        automatic_only=automatic_only,
        zero_missing=zero_missing,
        scale=not no_scale,
    )
    try:
        filled_path.write_bytes(outcome.sheet.table.to_bytes())
    except OSError as error:
        raise InputError(f"Cannot write {filled_path}: {error.strerror}.") from error
    if not no_scale and outcome.sheet.maximum is None:
        warning = "The gradebook has no Points Possible for this column, so totals are not scaled."
        print_lines([(warning, "yellow")])
    print_lines(describe_export(outcome, filled_path))
    raise SystemExit(3 if outcome.has_error else 0)
