"""`fairmark release`: what students get, or Gradescope."""

import secrets
from pathlib import Path

import click

from fairmark.cli.options import course_option


@click.command()
@click.argument("slug")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The directory to put the release in.",
)
@click.option("--gradescope", is_flag=True, help="Write Gradescope's autograder zip instead.")
@click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    metavar="N",
    help="For the hidden checks on Gradescope. Default: a fresh one.",
)
@course_option
def release(
    slug: str, out: Path, gradescope: bool, seed: int | None, course_directory: Path | None
) -> None:
    """Verify an assignment, then write the students' directory.

    It holds the handout, the stubs, the data, the public checks and fairmark itself.

    \b
    Example:
      fairmark release bioassay --out released/
    """
    from fairmark.authoring.release import write_release
    from fairmark.cli.verify import verify_assignments
    from fairmark.formats.native.course import find_course

    if seed is not None and not gradescope:
        raise click.UsageError("--seed goes with --gradescope: students get no hidden checks.")
    course = find_course(course_directory)
    paths = course.get_assignment(slug)
    if status := verify_assignments([paths], releasing=True):
        click.echo("Nothing was released.", err=True)
        raise SystemExit(status)
    if gradescope:
        from fairmark.workflows.gradescope.build import write_autograder

        seed = secrets.randbelow(2**31) if seed is None else seed
        click.echo(
            f"Wrote {write_autograder(paths, out, seed)}, with seed {seed}. Upload it to "
            "Gradescope, and keep it from students: it holds the solutions."
        )
        return
    click.echo(f"Wrote {write_release(paths, out)}. Give students that directory.")
