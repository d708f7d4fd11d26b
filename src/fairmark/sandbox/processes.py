"""Finds and kills the processes that a submission has started."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import psutil

_KERNEL_LISTS_CHILDREN = Path(f"/proc/self/task/{os.getpid()}/children").exists()


def get_process_tree(pid: int) -> dict[int, list[int]]:
    """Map `pid` and each descendant to its thread ids, where the system lists them."""
    if not _KERNEL_LISTS_CHILDREN:
        return {each: _list_threads(each) for each in (pid, *_scan_children(pid, recursive=True))}
    tree, pending = {}, [pid]
    for parent in pending:
        tree[parent] = _list_threads(parent)
        pending += _read_children(parent, tree[parent])
    return tree


def list_children(pid: int) -> list[int]:
    if _KERNEL_LISTS_CHILDREN:
        return _read_children(pid, _list_threads(pid))
    return _scan_children(pid, recursive=False)


def list_descendants(pid: int) -> list[int]:
    return [member for member in get_process_tree(pid) if member != pid]


def kill_descendants(pid: int) -> None:
    apply_to_processes(list_descendants(pid), psutil.Process.kill)


def apply_to_processes(pids: Iterable[int], action: Callable[[psutil.Process], None]) -> None:
    """Call `action` on each of `pids` that still exists."""
    for pid in pids:
        with suppress(psutil.Error):
            action(psutil.Process(pid))


def _scan_children(pid: int, recursive: bool) -> list[int]:
    """Scan the whole process table, which is 100 times slower than `_read_children`."""
    with suppress(psutil.Error):
        return [child.pid for child in psutil.Process(pid).children(recursive)]
    return []


# These two run for every question, and pathlib would triple their cost.
def _read_children(pid: int, threads: list[int]) -> list[int]:
    children: list[int] = []
    for thread in threads:
        with suppress(OSError), open(f"/proc/{pid}/task/{thread}/children", "rb", 0) as file:  # noqa: PTH123
            children += map(int, file.read().split())
    return children


def _list_threads(pid: int) -> list[int]:
    try:
        return list(map(int, os.listdir(f"/proc/{pid}/task")))  # noqa: PTH208
    except OSError:
        return []
