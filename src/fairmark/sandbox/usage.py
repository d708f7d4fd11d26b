"""Measures a process tree and its working directory, from outside."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from fairmark.sandbox import limits


@dataclass(frozen=True)
class ResourceUsage:
    cpu_seconds: float  # including the children that have been reaped
    resident_bytes: int  # a shared page counts once for each process
    is_runnable: bool  # whether any thread is running or waiting for a processor
    is_reading_disk: bool


def measure_usage(process_tree: dict[int, list[int]]) -> ResourceUsage:
    cpu_seconds, resident_bytes, states = 0.0, 0, set()
    for process in _iterate_processes(process_tree):
        with suppress(psutil.Error), process.oneshot():
            cpu_seconds += sum(process.cpu_times()[:4])
            resident_bytes += process.memory_info().rss
    if sys.platform == "linux":  # other systems report every live process as running
        thread_ids = (thread for threads in process_tree.values() for thread in threads)
        for thread in _iterate_processes(thread_ids):
            with suppress(psutil.Error):
                states.add(thread.status())
    return ResourceUsage(
        cpu_seconds,
        resident_bytes,
        is_runnable=psutil.STATUS_RUNNING in states,
        is_reading_disk=psutil.STATUS_DISK_SLEEP in states,
    )


def measure_memory(pids: Iterable[int]) -> int:
    """Return the bytes that `pids` use, counting a shared page once. This call is slow."""
    total = first_resident = 0
    for process in _iterate_processes(pids):
        with suppress(psutil.Error):
            resident = process.memory_info().rss
            try:
                total += process.memory_full_info().pss
            except (psutil.AccessDenied, AttributeError):  # assume that a fork shares all it can
                total += max(resident - first_resident, 0)
            first_resident = first_resident or resident
    return total


def measure_disk(directory: Path, pids: Iterable[int]) -> tuple[int, int]:
    """Return the size and the count of the files in `directory` or deleted but open in `pids`.

    Raises OSError if a subdirectory cannot be read.
    """
    sizes = dict(_list_deleted_open_files(pids))
    file_count, pending = 0, [str(directory)]
    while pending and file_count <= 2 * limits.MAX_FILES:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                file_count += 1
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                else:
                    with suppress(FileNotFoundError):
                        sizes[entry.inode()] = entry.stat(follow_symlinks=False).st_size
    return sum(sizes.values()), file_count


def count_written_characters(pids: Iterable[int]) -> int:
    with suppress(psutil.Error, AttributeError):  # only Linux counts them
        return sum(process.io_counters().write_chars for process in _iterate_processes(pids))
    return 0


def _list_deleted_open_files(pids: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Yield the inode and the size of each."""
    for pid in pids:
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
            for descriptor in descriptors:
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                    yield status.st_ino, status.st_size


def _iterate_processes(pids: Iterable[int]) -> Iterator[psutil.Process]:
    for pid in pids:
        try:
            yield psutil.Process(pid)
        except psutil.Error:
            continue
