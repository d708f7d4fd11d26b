"""Benchmark fairmark against otter-grader, nbgrader and pytest: `make bench`."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks.bench import command_rows, grading_rows
from benchmarks.bench.table import TableRow, render_markdown
from benchmarks.bench.workspace import BenchmarkOptions, Workspace
from benchmarks.peers import ROOT

BENCHMARKS = {
    "otter": partial(grading_rows.measure_class_grading, "otter"),
    "native": partial(grading_rows.measure_class_grading, "native"),
    "builtin": grading_rows.measure_builtin_assignments,
    "cores": grading_rows.measure_parallel_speedup,
    "check": command_rows.measure_cold_check,
    "help": command_rows.measure_help,
    "watch": command_rows.measure_watch_latency,
    "rerun": grading_rows.measure_rerun,
    "scale": grading_rows.measure_scaling,
    "authoring": command_rows.measure_authoring,
    "export": command_rows.measure_export,
}
METHOD_NOTE = """\
CPU is that of the whole process tree. fairmark's times include start-up, confinement and reports.
The peers grade the first {sample} of the same class on one core. otter's API and nbgrader are not
charged for start-up, and pytest gets scripts, not notebooks. Single commands are medians of
{repeats}. "Own" is the CPU time in students' functions, with follow-through retries, but without
top-level code, calls that raise, and calls that simplify an example."""


@click.command(context_settings={"show_default": True})
@click.option(
    "--only",
    "benchmark_names",
    multiple=True,
    type=click.Choice(list(BENCHMARKS)),
    help="Run only these rows.",
)
@click.option("--reuse-peers", is_flag=True, help="Reuse the peers' times from the previous run.")
@click.option(
    "--size", "class_size", default=200, help="The class size for otter, native, cores and rerun."
)
@click.option(
    "--sample",
    "peer_sample_size",
    default=5,
    type=click.IntRange(min=2),
    help="The number of submissions that each peer grades.",
)
@click.option(
    "--builtin-size",
    "builtin_class_size",
    default=100,
    help="The class size for each built-in assignment.",
)
@click.option("--slug", "builtin_slugs", multiple=True, help="Only these built-in assignments.")
@click.option(
    "--scale",
    "scaling_class_sizes",
    default=(1000, 10_000),
    type=(int, int),
    help="The two class sizes that scale compares.",
)
@click.option(
    "--large",
    "large_slug",
    default="bioassay",
    help="The built-in assignment that authoring also measures, or '' for none.",
)
@click.option(
    "--repeats",
    "repeat_count",
    default=3,
    type=click.IntRange(min=1),
    help="The number of runs of a short command.",
)
@click.option(
    "--work",
    "work_directory",
    type=click.Path(path_type=Path, resolve_path=True),
    default=ROOT / "build/bench",
    help="The directory for the generated assignments, submissions and results.",
)
def main(benchmark_names: tuple[str, ...], work_directory: Path, **option_values: Any) -> None:
    """Print each ratio and its target. Each timed command is logged, so that it can be rerun."""
    options = BenchmarkOptions(**option_values)
    workspace, rows = Workspace(work_directory, options), list[TableRow]()
    load_average, failed = os.getloadavg()[0], False
    for name in benchmark_names or BENCHMARKS:
        try:
            for row in BENCHMARKS[name](workspace):
                rows.append(row)
                click.echo("  ".join(row.format_cells()), err=True)
        except click.ClickException as error:  # report it, and run the remaining benchmarks
            error.show()
            rows.append(TableRow(name, "FAILED: see above"))
            failed = True
    method_note = METHOD_NOTE.format(sample=options.peer_sample_size, repeats=options.repeat_count)
    click.echo(f"\n{render_markdown(rows)}\n\n{method_note}")
    core_count = len(os.sched_getaffinity(0))
    click.echo(f"{core_count} cores, with a load of {load_average:.1f} at the start.")
    if options.reuse_peers:
        click.echo("The peers' times are from an earlier run, with that run's sample.")
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
