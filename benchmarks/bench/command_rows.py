"""The table rows for a student's checks, and for the commands other than `fairmark grade`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import click
import jupytext
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.bench.peer_timing import get_peer_measurement
from benchmarks.bench.submissions import SLUG, make_correct_submission
from benchmarks.bench.table import TableRow, compare_times
from benchmarks.bench.timing import FAIRMARK, Measurement, combine_measurements, measure_command
from benchmarks.bench.workspace import NOTEBOOK_NAME, Workspace, write_file
from benchmarks.peers import ROOT
from fairmark.formats.native.course import AssignmentPaths, Course

_TIMED_CHECK_CELL = """\
import time
start_time = time.perf_counter()
import fairmark
fairmark.check({question_id!r})
time.perf_counter() - start_time"""


def measure_cold_check(workspace: Workspace) -> Iterator[TableRow]:
    """Compare `fairmark check`, including its start-up, with `otter check`."""
    command = [FAIRMARK, "check", NOTEBOOK_NAME]
    measurement = combine_measurements(
        measure_command(command, workspace.release_directory)
        for _ in range(workspace.options.repeat_count)
    )
    yield TableRow("`check` from cold, all questions", str(measurement))
    baseline = get_peer_measurement(workspace, "otter check")
    yield compare_times("otter check", baseline, measurement, "wall", 4)


def measure_help(workspace: Workspace) -> Iterator[TableRow]:
    """Compare `fairmark --help` with `pytest --help`."""
    measurement = combine_measurements(
        measure_command([FAIRMARK, "--help"], ROOT) for _ in range(workspace.options.repeat_count)
    )
    yield TableRow("`--help`", str(measurement))
    baseline = get_peer_measurement(workspace, "pytest --help")
    yield compare_times("pytest --help", baseline, measurement, "wall", 1)


def measure_watch_latency(workspace: Workspace) -> Iterator[TableRow]:
    """Compare the time from a save to the result of `check --watch` with `otter check`."""
    notebook_file, latencies = workspace.release_directory / NOTEBOOK_NAME, []
    command = [FAIRMARK, "check", NOTEBOOK_NAME, "--watch", "--question", "q6"]
    with subprocess.Popen(command, cwd=notebook_file.parent, stdout=subprocess.PIPE) as process:

        def wait_for_result() -> None:
            if not any(b"Watching" in line for line in process.stdout):
                raise click.ClickException("`fairmark check --watch` exited unexpectedly.")

        try:
            wait_for_result()
            for save_index in range(3 * workspace.options.repeat_count):
                text = make_correct_submission(f"save {save_index}").render_notebook(notebook_file)
                time.sleep(0.5)
                start_time = time.perf_counter()
                write_file(notebook_file, text)
                wait_for_result()
                latencies.append(time.perf_counter() - start_time)
        finally:
            process.terminate()
    measurement = Measurement(statistics.median(latencies))
    yield TableRow("`check --watch` of the sampler, after a save", str(measurement))
    baseline = get_peer_measurement(workspace, "otter check")
    yield compare_times("otter check", baseline, measurement, "wall", 20)


def measure_authoring(workspace: Workspace) -> Iterator[TableRow]:
    """Time `verify`, `release`, `pytest graders/SLUG` and `fairmark.check` in a notebook."""
    assignments = [workspace.native_assignment]
    if workspace.options.large_slug:
        assignments.append(Course(ROOT).get_assignment(workspace.options.large_slug))
    for assignment in assignments:
        slug, course_directory = assignment.slug, assignment.root
        output_directory = workspace.reset_directory(f"release-{slug}")
        commands = {
            f"`verify {slug}`": [FAIRMARK, "verify", slug],
            f"`release {slug}`": [FAIRMARK, "release", slug, "--out", output_directory],
            f"`pytest graders/{slug}`": [sys.executable, "-m", "pytest", "-q", f"graders/{slug}"],
        }
        for label, command in commands.items():
            yield TableRow(label, str(measure_command(command, course_directory)))
        (notebook_file,) = output_directory.rglob(f"{slug}.ipynb")
        yield from _measure_notebook_check(
            assignment, notebook_file, workspace.options.repeat_count
        )


def measure_export(workspace: Workspace) -> Iterator[TableRow]:
    """Time `fairmark export` for the smallest and the largest class that this run has graded."""
    workspace.grade_class("native", core_count=1)
    classes_by_size = {
        len(submissions): (output_directory, submissions)
        for output_directory, submissions in workspace.graded_classes.items()
    }
    for size in sorted({min(classes_by_size), max(classes_by_size)}):
        output_directory, submissions = classes_by_size[size]
        rows = "".join(f"{each.student_id},{each.student_id},A,\n" for each in submissions)
        sheet_file = workspace.reset_directory("export") / "canvas.csv"
        write_file(sheet_file, f"Student,ID,Section,{SLUG} (1)\n{rows}")
        command = [FAIRMARK, "export", output_directory, sheet_file, "--column", f"{SLUG} (1)"]
        yield TableRow(f"`export` of {size:,}", str(measure_command(command, workspace.root)))


def _measure_notebook_check(
    assignment: AssignmentPaths, notebook_file: Path, repeat_count: int
) -> Iterator[TableRow]:
    """Time the first `fairmark.check` in a kernel, and the median of `repeat_count` later ones.

    Overwrite `notebook_file` with the reference solution of `assignment`.
    """
    reference = jupytext.read(assignment.reference_file, fmt="py:percent")
    cells = [new_code_cell(c.source) for c in reference.cells if "__main__" not in c.source]
    jupytext.write(notebook := new_notebook(cells=cells), notebook_file)
    question_id = next(q for q, each in assignment.settings.questions.items() if not each.written)
    check_source = _TIMED_CHECK_CELL.format(question_id=question_id)
    check_cells = [new_code_cell(check_source) for _ in range(1 + repeat_count)]
    notebook.cells += check_cells
    NotebookClient(notebook, resources={"metadata": {"path": notebook_file.parent}}).execute()
    outputs = [cell.outputs for cell in notebook.cells[-len(check_cells) :]]
    if f"pass {question_id}" not in (feedback := outputs[-1][-2].data["text/plain"]):
        raise click.ClickException(
            f"The reference failed fairmark.check({question_id!r}):\n{feedback}"
        )
    first_time, *later_times = (float(each[-1].data["text/plain"]) for each in outputs)
    label = f"notebook check of {assignment.slug} {question_id}"
    yield TableRow(f"{label}, the first", str(Measurement(first_time)))
    yield TableRow(f"{label}, later ones", str(Measurement(statistics.median(later_times))))
