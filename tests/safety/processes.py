"""Observes the processes that a test has started."""

import time
from contextlib import suppress

import psutil


def wait_until(condition, timeout=240):
    """Call `condition` until its result is true, and return that. Fail after `timeout` seconds."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{condition} is false after {timeout} s"
        time.sleep(0.02)
    return result


def find_processes(temporary_directory):
    """Return the live processes whose `TMPDIR` is in `temporary_directory`.

    Every descendant of a command that was given that `TMPDIR` is among them.
    """
    processes = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("TMPDIR", "").startswith(str(temporary_directory)):
                processes.append(process)
    return processes


def find_leaks(temporary_directory):
    """Return the processes and fairmark's directories that remain in `temporary_directory`."""
    return [*find_processes(temporary_directory), *temporary_directory.glob("fairmark-*")]
