"""`fairmark verify`: prove the graders."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fairmark.cli.options import course_option

if TYPE_CHECKING:
    from fairmark.formats.native.course import AssignmentPaths


@click.command()
@click.argument("slugs", nargs=-1, metavar="[SLUG]...")
@click.option("--seeds", type=click.IntRange(min=1), default=1, help="Seeds to try solutions on.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The first of those seeds.")
@click.option("--jobs", type=click.IntRange(min=1), help="Processes to use. Default: all cores.")
@course_option
def verify(
    slugs: tuple[str, ...], seeds: int, seed: int, jobs: int | None, course_directory: Path | None
) -> None:
    """Prove that right answers pass and wrong ones fail.

    The reference and each accepted solution must score everything, the stub nothing, and each
    mistake must lose points on its own question.

    \b
    Example:
      fairmark verify bioassay --seeds 20
    """
    from fairmark.errors import InputError
    from fairmark.formats.native.course import find_course

    course = find_course(course_directory)
    assignments = [course.get_assignment(slug) for slug in slugs or course.slugs]
    if not assignments:
        raise InputError("This course has no assignments yet. Start one with `fairmark new`.")
    raise SystemExit(verify_assignments(assignments, range(seed, seed + seeds), jobs))


def verify_assignments(
    assignments: "Sequence[AssignmentPaths]",
    seeds: range = range(1),
    jobs: int | None = None,
    releasing: bool = False,
) -> int:
    """Verify `assignments` on `seeds` in `jobs` processes, report, and return the exit status.

    With `releasing`, stale stubs are ignored and only the summary is printed.
    """
    from concurrent.futures import ProcessPoolExecutor

    from fairmark.authoring.verify import run_verification
    from fairmark.report.terminal import create_console
    from fairmark.report.verification import print_verification_summary, print_verification_table

    console, rows = create_console(), []
    worker_count = min(jobs or os.cpu_count() or 1, len(assignments) * len(seeds))
    with ProcessPoolExecutor(worker_count) as pool:
        pending = [
            [
                pool.submit(run_verification, assignment, seeds[0], index)
                for index in range(len(seeds))
            ]
            for assignment in assignments
        ]
        for assignment, futures in zip(assignments, pending, strict=True):
            with console.status(f"Verifying {assignment.slug}"):
                rounds = [future.result() for future in futures]
            if releasing:  # a release generates its own stubs, so stale ones do not matter
                rounds = [[f for f in each if f.kind != "generated"] for each in rounds]
            else:
                print_verification_table(assignment.slug, rounds, console)
            print_verification_summary(assignment.slug, rounds, console)
            rows += [row for each in rounds for row in each]
    if any(row.broken for row in rows):
        return 3
    return 1 if any(row.problems for row in rows) else 0
