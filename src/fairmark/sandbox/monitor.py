"""Enforces the limits on a process tree, from outside.

Time is CPU time, plus a separate count of time spent asleep. Waiting for a processor is neither,
so a busy machine changes no verdict. The wall clock is only a last resort.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

import psutil

from fairmark.model.execution_error import ExecutionError
from fairmark.sandbox import limits, usage
from fairmark.sandbox.channel import POLL_INTERVAL_SECONDS
from fairmark.sandbox.launcher import SandboxProcess
from fairmark.sandbox.processes import apply_to_processes, get_process_tree

CHECK_BUDGET_FACTOR = 6  # all the calls of one check may take this many time limits

# How many time limits one call may spend:
_SLEEP_FACTOR = 1.5
_CALLBACK_FACTOR = 2  # as CPU time in the grader's functions that it calls
_STALL_FACTOR = 30  # on the wall clock, while not runnable
_WALL_CLOCK_FACTOR = 200

_PROCESS_START_SECONDS = (
    0.01  # the least charge for a poll with new processes, which may exit unseen
)
_SHORT_CALL_SECONDS = 0.002  # too short to start too many threads
_OUTPUT_FLOOD_CHARACTERS = limits.MB  # beyond this, a timeout is attributed to printing


class ResourceMonitor:
    """Measures `process` at most once a poll interval, so that quick calls cost nothing.

    `memory_limit` is in MB. A method that finds a limit exceeded raises ExecutionError.
    """

    def __init__(self, process: SandboxProcess, memory_limit: int) -> None:
        self._process = process
        self._memory_limit = memory_limit
        self.memory_used = 0  # MB above the libraries at the last poll; an upper bound
        self.reset_baseline()
        self.begin_call(time_limit=0)

    def reset_baseline(self) -> None:
        """Forget all measurements, such as those of a child that another monitor was charging."""
        self._polled_at = time.monotonic()
        self._cpu_seconds = inf
        self._process_tree: dict[int, list[int]] = {}
        self.renew_budget()

    def renew_budget(self) -> None:
        """Start a new sum of time and of reply sizes over several calls."""
        self.total_seconds = 0.0
        self._reply_bytes = 0
        self._extra_budget = 0.0

    def begin_call(self, time_limit: float, budget: float = inf) -> None:
        """Start timing a call of at most `time_limit` s. `budget` bounds `total_seconds`."""
        self._time_limit, self._budget = time_limit, budget + self._extra_budget
        self._began_at = time.monotonic()
        self.call_seconds = self._callback_seconds = 0.0
        self._sleep_seconds = self._stall_seconds = 0.0

    def end_call(self, reply_bytes: int = 0) -> None:
        """Check what the call left behind, so that no verdict depends on the timing of polls."""
        self._reply_bytes += reply_bytes
        if self._reply_bytes > limits.MAX_REPLY_BYTES:
            megabytes = limits.MAX_REPLY_BYTES // limits.MB
            raise ExecutionError("cap", f"returned too much data in one check ({megabytes} MB)")
        if time.monotonic() - self._began_at > _SHORT_CALL_SECONDS:
            limits.check_process_counts(get_process_tree(self._process.pid))

    def extend_limit(self, time_limit: float) -> None:
        """Give the current call `time_limit` seconds, and the budget room for such calls."""
        extra = max(self._extra_budget, CHECK_BUDGET_FACTOR * (time_limit - self._time_limit))
        self._budget += extra - self._extra_budget
        self._time_limit, self._extra_budget = time_limit, extra

    def charge_callback(self, seconds: float) -> None:
        """Count `seconds` of CPU time that the grader process spent for the current call."""
        self._callback_seconds += seconds

    @contextmanager
    def exclude_calls(self) -> Iterator[None]:
        """Leave the calls made in this block out of `total_seconds`."""
        total_seconds = self.total_seconds
        yield
        self.total_seconds = total_seconds

    @contextmanager
    def suspend_processes(self) -> Iterator[None]:
        """Stop the processes and their clock while the grader process does long work for them."""
        started_at = time.monotonic()
        suspended: dict[int, list[int]] = {}
        try:
            while running := {
                pid: threads
                for pid, threads in get_process_tree(self._process.pid).items()
                if pid not in suspended
            }:
                suspended |= running
                apply_to_processes(running, psutil.Process.suspend)
                limits.check_process_counts(suspended)
            yield
        finally:
            apply_to_processes(suspended, psutil.Process.resume)
            self._polled_at = time.monotonic()
            self._began_at += self._polled_at - started_at

    def poll_usage(self, is_overdue: bool) -> None:
        """Check every limit. `is_overdue` says that a reply has been pending for an interval."""
        now = time.monotonic()
        if now - self._polled_at < POLL_INTERVAL_SECONDS * 0.9:
            return
        # A longer gap means that the grader process was delayed, or the machine was suspended.
        elapsed = min(now - max(self._polled_at, self._began_at), 5 * POLL_INTERVAL_SECONDS)
        previous_tree, self._process_tree = self._process_tree, get_process_tree(self._process.pid)
        limits.check_process_counts(self._process_tree)
        current = usage.measure_usage(self._process_tree)
        self._check_memory(current.resident_bytes)
        self._check_disk()
        self._polled_at = time.monotonic()

        has_new_process = not self._process_tree.keys() <= previous_tree.keys()
        spent = max(
            current.cpu_seconds - self._cpu_seconds, _PROCESS_START_SECONDS * has_new_process
        )
        self._cpu_seconds = current.cpu_seconds
        self.call_seconds += spent
        self.total_seconds += spent
        if not (current.is_runnable if sys.platform == "linux" else spent):
            self._stall_seconds += elapsed
            if is_overdue and not current.is_reading_disk:
                self._sleep_seconds += max(elapsed - spent, 0)
                self.total_seconds += max(elapsed - spent, 0)
        self._check_time(now - self._began_at)

    def _check_time(self, wall_seconds: float) -> None:
        limit_text = f"its time limit of {self._time_limit:g} s"
        wall_unit = max(self._time_limit, 1)
        if (
            self.call_seconds > self._time_limit
            or self._callback_seconds > _CALLBACK_FACTOR * self._time_limit
            or wall_seconds > _WALL_CLOCK_FACTOR * wall_unit
        ):
            advice = "Is there an endless loop, or a slow call inside a long one?"
            written = usage.count_written_characters(self._process_tree)
            if not self._callback_seconds and written > _OUTPUT_FLOOD_CHARACTERS:
                advice = "It was printing without end"
            raise ExecutionError("time", f"ran past {limit_text}. {advice}")
        if (
            self._sleep_seconds > _SLEEP_FACTOR * self._time_limit
            or self._stall_seconds > _STALL_FACTOR * wall_unit
        ):
            raise ExecutionError("time", f"slept or waited past {limit_text}")
        if self.total_seconds > self._budget:
            summary = f"ran past the time limit of {self._budget:g} s for all its calls"
            raise ExecutionError("time", summary)

    def _check_memory(self, resident_bytes: int) -> None:
        baseline = self._process.library_bytes
        self.memory_used = (resident_bytes - baseline) // limits.MB
        if self.memory_used > self._memory_limit:
            self.memory_used = (usage.measure_memory(self._process_tree) - baseline) // limits.MB
        if self.memory_used > self._memory_limit:
            raise ExecutionError("memory", f"used more than its {self._memory_limit} MB of memory")

    def _check_disk(self) -> None:
        try:
            size, file_count = usage.measure_disk(self._process.directory, self._process_tree)
        except OSError:
            if sys.platform != "linux":  # Windows refuses to list a directory during its deletion
                return
            summary = "made a folder that is unreadable or nested too deeply"
            raise ExecutionError("cap", summary) from None
        if size > limits.MAX_DISK_BYTES:
            raise ExecutionError("cap", limits.DISK_FULL_SUMMARY)
        if file_count > limits.MAX_FILES:
            raise ExecutionError("cap", f"made more than {limits.MAX_FILES:,} files")
