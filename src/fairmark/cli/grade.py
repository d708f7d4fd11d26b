"""`fairmark grade`: a whole class, from the download to the grades."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fairmark.cli.options import course_option

if TYPE_CHECKING:
    from fairmark.workflows.executors import Executor

_REDRAW_INTERVAL_SECONDS = 0.2


@click.command()
@click.argument("slug")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    "output_path",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The directory for results. Give the same one again to resume or regrade.",
)
@click.option(
    "--roster",
    "roster_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV of ids, names, tracks, partners and extensions. Later runs remember it.",
)
@click.option("--no-roster", is_flag=True, help="Forget the roster of the last run.")
@click.option("--jobs", type=click.IntRange(min=1), help="Processes to use. Default: all cores.")
@click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    metavar="N",
    help="For the hidden checks. Default: that of the last run, or a fresh one.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@click.option("--trust", is_flag=True, help="Run the submissions unconfined, with your rights.")
@click.option(
    "--time-limit",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="For an otter autograder: CPU time for a question. Default: 10.",
)
@course_option
def grade(
    slug: str,
    path: Path,
    output_path: Path,
    roster_path: Path | None,
    no_roster: bool,
    jobs: int | None,
    seed: int | None,
    scheduler: str | None,
    trust: bool,
    time_limit: float | None,
    course_directory: Path | None,
) -> None:
    """Grade a class, and write its feedback, grades and report.

    PATH is one file, a directory or zip with one entry a student, or the download of Canvas,
    Moodle, Gradescope, Blackboard or Brightspace. A rerun grades only what has changed.

    In place of SLUG you may give an otter-grader autograder zip, unpacked or not, or its dist/.

    \b
    Example:
      fairmark grade bioassay submissions.zip --out graded/
    """
    start_time = time.perf_counter()
    from fairmark.cli.summaries import describe_grading, print_lines
    from fairmark.formats import resolve_assignment
    from fairmark.workflows.executors.local import LocalExecutor
    from fairmark.workflows.grade_class import grade_class

    if roster_path and no_roster:
        raise click.UsageError("Give --roster or --no-roster, not both.")
    assignment = resolve_assignment(slug, course_directory, time_limit)
    private_paths = [path, output_path, *([roster_path] if roster_path else [])]
    executor = (
        _create_dask_executor(scheduler, trust)
        if scheduler
        else LocalExecutor(jobs, trust, private_paths)
    )

    try:
        with _open_progress_bar() as report_progress:
            outcome = grade_class(
                assignment,
                path,
                output_path,
                executor,
                seed=seed,
                roster_path=roster_path,
                forget_roster=no_roster,
                report_progress=report_progress,
            )
    except KeyboardInterrupt:
        click.echo("Stopped. Run the same command again to continue.", err=True)
        raise SystemExit(130) from None
    print_lines(describe_grading(outcome, output_path, time.perf_counter() - start_time))
    raise SystemExit(3 if outcome.summary.status_counts["error"] else 0)


def _create_dask_executor(address: str, trust: bool) -> "Executor":
    from fairmark.workflows.executors.cluster import DaskExecutor

    is_loopback = address.removeprefix("tcp://").startswith(("127.", "localhost:", "[::1]"))
    if not is_loopback and not address.startswith("tls://"):
        warning = "Without tls://, the solutions and submissions cross the network unencrypted."
        click.secho(warning, fg="yellow", err=True)
    return DaskExecutor(address, trust)


@contextmanager
def _open_progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Yield a callback that draws a bar on a terminal. It has no thread: workers are forked."""
    if not sys.stderr.isatty():
        yield lambda finished_count, job_count: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("Grading")
    last_draw_time = 0.0
    with ExitStack() as stack:

        def update_bar(finished_count: int, job_count: int) -> None:
            nonlocal last_draw_time
            bar.update(task, completed=finished_count, total=job_count)
            if finished_count == 0:
                stack.enter_context(bar)
            elif (
                finished_count == job_count
                or time.monotonic() - last_draw_time > _REDRAW_INTERVAL_SECONDS
            ):
                last_draw_time = time.monotonic()
                bar.refresh()

        yield update_bar
