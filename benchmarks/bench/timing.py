"""Measure a command's wall time, and the CPU time and memory of its whole process tree."""

import ctypes
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click
import psutil
from msgspec import Struct

from benchmarks.peers import SINGLE_THREAD_ENVIRONMENT

Command = Sequence[str | Path]

FAIRMARK = Path(sys.executable).with_name("fairmark")
_PR_SET_CHILD_SUBREAPER = 36


class Measurement(Struct, frozen=True):
    """The resource usage of a command. `wall` and `cpu` are in seconds."""

    wall: float
    cpu: float | None = None  # None for a single operation of a long-running process
    peak_memory_mb: float = 0  # 0 unless memory was sampled
    exit_status: int = 0

    def __truediv__(self, count: int) -> "Measurement":
        return Measurement(self.wall / count, self.cpu / count, self.peak_memory_mb)

    def __sub__(self, other: "Measurement") -> "Measurement":
        return Measurement(self.wall - other.wall, self.cpu - other.cpu)

    def __str__(self) -> str:
        return ("" if self.cpu is None else f"{self.cpu:.3g} s CPU, ") + f"{self.wall:.3g} s wall"


def combine_measurements(
    measurements: Iterable[Measurement], statistic: Callable[..., float] = statistics.median
) -> Measurement:
    """Apply `statistic` to the wall times and to the CPU times of `measurements`."""
    wall_times, cpu_times = zip(*((each.wall, each.cpu) for each in measurements), strict=True)
    return Measurement(statistic(wall_times), statistic(cpu_times))


def measure_command(
    command: Command,
    cwd: Path,
    *,
    core_count: int | None = None,
    env: dict[str, str] | None = None,
    allowed_statuses: Container[int] = (0,),
    expected_output: str = "",
    sample_memory: bool = False,
) -> Measurement:
    """Run `command` in `cwd` with the environment `env`, pinned to `core_count` cores (or all).

    With `sample_memory`, also record the peak memory. Raise `ClickException` unless the exit status
    is in `allowed_statuses` and the output contains `expected_output`.
    """
    cores = sorted(os.sched_getaffinity(0))
    if core_count and core_count > len(cores):
        raise click.ClickException(f"core_count={core_count} exceeds the {len(cores)} available.")
    command_line = shlex.join(map(str, command))
    click.echo(f"  ({os.path.relpath(cwd)}) {command_line}", err=True)
    # Orphaned processes are reparented to a subreaper, so their CPU time is counted too.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    _reap_orphans()
    with tempfile.TemporaryFile() as output_file:
        start_cpu, start_time, peak_memory_mb = _get_children_cpu_time(), time.perf_counter(), 0.0
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=env or os.environ | SINGLE_THREAD_ENVIRONMENT,
            stdout=output_file,
            stderr=output_file,
            preexec_fn=lambda: os.sched_setaffinity(0, cores[:core_count]),
        )
        while sample_memory and process.poll() is None:
            peak_memory_mb = max(peak_memory_mb, _get_descendants_memory_mb())
            time.sleep(0.2)
        exit_status = process.wait()
        wall = time.perf_counter() - start_time
        _reap_orphans()
        output_file.seek(0)
        output = output_file.read().decode(errors="replace")
    if exit_status not in allowed_statuses:
        raise click.ClickException(
            f"`{command_line}` exited with status {exit_status}:\n{output[-3000:]}"
        )
    if expected_output not in output:
        raise click.ClickException(
            f"`{command_line}` did not print {expected_output!r}:\n{output[-3000:]}"
        )
    return Measurement(wall, _get_children_cpu_time() - start_cpu, peak_memory_mb, exit_status)


def _get_children_cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _reap_orphans() -> None:
    _, running = psutil.wait_procs(psutil.Process().children(), timeout=10)
    if running:
        raise click.ClickException(
            f"Cannot measure CPU time: child processes still run after 10 s: {running}"
        )


def _get_descendants_memory_mb() -> float:
    """Sum the proportional set sizes, so that pages shared by forks are counted once."""
    total_bytes = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total_bytes += process.memory_full_info().pss
    return total_bytes / 2**20
