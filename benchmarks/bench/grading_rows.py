"""The table rows for `fairmark grade`. Confinement and all reports are enabled, as by default."""

import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import formats
from benchmarks.bench.peer_timing import PEER_GRADERS, get_peer_measurement
from benchmarks.bench.submissions import SLUG, generate_submissions
from benchmarks.bench.table import TableRow, compare_times
from benchmarks.bench.timing import FAIRMARK, Measurement, measure_command
from benchmarks.bench.workspace import FormatName, Workspace, write_file
from benchmarks.example_class import write_class
from benchmarks.peers import ROOT
from fairmark.formats.native.course import Course

_MIN_SPEEDUPS = {"pytest": 12, "otter's API": 30}


def measure_class_grading(format_name: FormatName, workspace: Workspace) -> Iterator[TableRow]:
    """Compare the time per submission in `format_name`, on one core, with each peer's."""
    size = workspace.options.class_size
    measurement = workspace.grade_class(format_name, core_count=1) / size
    label = f"{size} in the {format_name} format, one core, a submission"
    yield TableRow(label, str(measurement))
    for peer in PEER_GRADERS:
        baseline = get_peer_measurement(workspace, peer)
        yield compare_times(peer, baseline, measurement, "cpu", _MIN_SPEEDUPS.get(peer))


def measure_builtin_assignments(workspace: Workspace) -> Iterator[TableRow]:
    """Compare each built-in assignment's CPU time with the time spent in student code."""
    course, size = Course(ROOT), workspace.options.builtin_class_size
    for slug in workspace.options.builtin_slugs or course.slugs:
        directory = workspace.reset_directory(f"builtin-{slug}")
        write_class(course.get_assignment(slug), directory / "class", size)
        log_file = directory / "student_cpu.log"
        command = [sys.executable, "-m", "benchmarks.bench.instrumented_cli", log_file, "grade"]
        command += [slug, directory / "class", "--out", directory / "graded", "--seed", "1"]
        # The target is for CPU time, so use every core to shorten the run.
        measurement = measure_command(command, ROOT) / size
        student_cpu = sum(map(float, log_file.read_bytes().split())) / size
        yield TableRow(
            f"{size} of {slug}, a submission, over 1.5 x own + 0.1 s",
            f"{measurement}; own {student_cpu:.3g} s",
            measurement.cpu / (1.5 * student_cpu + 0.1),
            max_ratio=1,
        )


def measure_parallel_speedup(workspace: Workspace) -> Iterator[TableRow]:
    """Compare the wall time of a class on two cores with that on one."""
    serial = workspace.grade_class("native", core_count=1)
    parallel = workspace.grade_class("native", core_count=2)
    yield TableRow(f"{workspace.options.class_size} in the native format, two cores", str(parallel))
    yield compare_times("one core", serial, parallel, "wall", 1.8)


def measure_rerun(workspace: Workspace) -> Iterator[TableRow]:
    """Compare a second run on unchanged submissions with the first run, in each format."""
    size = workspace.options.class_size
    for format_name in ("native", "otter"):
        first_run = workspace.grade_class(format_name, core_count=1)
        command = workspace.build_grade_command(format_name, core_count=1)
        rerun = measure_command(command, workspace.root, core_count=1)
        label = f"rerun of {size} in the {format_name} format, over the first run, by wall"
        yield TableRow(label, str(rerun), rerun.wall / first_run.wall, max_ratio=0.05)


def measure_scaling(workspace: Workspace) -> Iterator[TableRow]:
    """Compare the time per submission and the peak memory of two class sizes."""
    course_directory = workspace.reset_directory("tiny")
    formats.write_single_question_course(course_directory)
    measurements: list[Measurement] = []
    for size in workspace.options.scaling_class_sizes:
        submissions = generate_submissions(size, question_count=1)
        for submission in submissions:
            script_file = course_directory / f"class-{size}" / f"{submission.student_id}.py"
            write_file(script_file, submission.answers[0])
        output_directory = course_directory / f"graded-{size}"
        command = [FAIRMARK, "grade", SLUG, f"class-{size}", "--out", output_directory]
        command += ["--seed", "1"]
        measurement = measure_command(command, course_directory, sample_memory=True) / size
        measurements.append(measurement)
        workspace.record_graded_class(output_directory, submissions)
        yield TableRow(
            f"{size:,} of one question, a submission",
            f"{measurement}; {measurement.peak_memory_mb:.0f} MB",
        )
    small, large = measurements
    yield TableRow(
        "- the larger over the smaller, by cpu", "", large.cpu / small.cpu, max_ratio=1.1
    )
    yield TableRow("- the same, by wall", "", large.wall / small.wall, max_ratio=1.1)
    memory_ratio = large.peak_memory_mb / small.peak_memory_mb
    yield TableRow("- the same, by peak memory", "", memory_ratio, max_ratio=1.25)
    report_file = output_directory / "report.html"
    size_and_time = (
        f"{report_file.stat().st_size / 2**20:.2f} MB, {_measure_page_load(report_file)}"
    )
    yield TableRow("- its class report opens in Chromium", size_and_time)


def _measure_page_load(page_file: Path) -> str:
    """Return the formatted time that Chromium takes to load and render `page_file`."""
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        except Error:
            return "NOT TRIED: Chromium is not installed"
        start_time = time.perf_counter()
        page.goto(page_file.as_uri())
        page.screenshot()  # forces layout, so that its time is included
        return str(Measurement(time.perf_counter() - start_time))
