"""Keeps process pools and file copies working under confinement. Safety does not depend on it.

The C library keeps semaphores and shared memory in /dev/shm. All submissions would share that
directory, so they are denied it, and these shims use files in the working directory instead.
"""

import _multiprocessing
import _posixshmem
import contextlib
import ctypes
import errno
import functools
import mmap
import multiprocessing.heap
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

_CPU_COUNT = 4  # so that a default pool is within the process limit on any machine
_SEMAPHORE_BYTES = 32
_LIBC = ctypes.CDLL(None)
_STARTUP_DIRECTORY = str(Path(__file__).parent)


def install_shims() -> None:
    """Install the shims in this process, its forks, and every Python that they start."""
    import_paths = [_STARTUP_DIRECTORY, *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, dict.fromkeys(import_paths)))
    os.environ.setdefault("USER", "student")  # the user id may have no account name
    for owner, name, replacement in (
        (_multiprocessing, "SemLock", _FileSemaphore),
        (_multiprocessing, "sem_unlink", _unlink_backing_file),
        (_posixshmem, "shm_open", _open_shared_memory),
        (_posixshmem, "shm_unlink", _unlink_backing_file),
        (multiprocessing.heap.Arena, "_dir_candidates", []),
        (os, "cpu_count", lambda: _CPU_COUNT),
        (os, "chmod", _ignore_metadata_errors(os.chmod)),
        (os, "utime", _ignore_metadata_errors(os.utime)),
    ):
        setattr(owner, name, replacement)


def _get_backing_path(name: str) -> Path:
    """Return the file that holds the semaphore or shared memory `name`."""
    return Path(tempfile.gettempdir(), f".shm-{name.lstrip('/')}")


def _open_shared_memory(name: str, flags: int, mode: int = 0o600) -> int:
    return os.open(_get_backing_path(name), flags, mode)


def _unlink_backing_file(name: str) -> None:
    _get_backing_path(name).unlink()


class _FileSemaphore(_multiprocessing.SemLock):  # type: ignore[misc]
    """CPython's semaphore, stored in a memory-mapped file."""

    _memory: Any

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Self:
        with _get_backing_path(name).open("xb") as file:
            file.write(bytes(_SEMAPHORE_BYTES))
        semaphore = cls._rebuild(0, kind, maxvalue, name)
        _LIBC.sem_init(semaphore._memory, True, value)
        if unlink:
            _unlink_backing_file(name)
            semaphore.__dict__["name"] = None
        return semaphore

    @classmethod
    def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str) -> Self:
        with _get_backing_path(name).open("r+b") as file:
            memory = (ctypes.c_char * _SEMAPHORE_BYTES).from_buffer(mmap.mmap(file.fileno(), 0))
        # If the name is None, CPython uses the handle as the address of the semaphore.
        semaphore: Self = super()._rebuild(ctypes.addressof(memory), kind, maxvalue, None)
        semaphore.__dict__.update(_memory=memory, name=name)
        return semaphore

    @property
    def name(self) -> Any:
        return self.__dict__["name"]


def _ignore_metadata_errors(function: Callable[..., None]) -> Callable[..., None]:
    """Wrap `function` so that it ignores EPERM for a path in the working directory.

    A seccomp filter cannot read paths, so it may deny every chmod, which would break `shutil.copy`.
    """

    @functools.wraps(function)
    def change_metadata(path: Any, *args: Any, **kwargs: Any) -> None:
        try:
            function(path, *args, **kwargs)
        except PermissionError as error:
            with contextlib.suppress(TypeError):  # `path` is a file descriptor
                directory = Path(tempfile.gettempdir()).resolve()
                if error.errno == errno.EPERM and Path(path).resolve().is_relative_to(directory):
                    return
            raise

    return change_metadata


if __name__ == "sitecustomize":
    install_shims()
    # /proc is denied, and loky's workers crash if psutil is importable but cannot read it.
    if any("popen_loky" in argument for argument in sys.orig_argv):
        sys.modules["psutil"] = None  # type: ignore[assignment]
