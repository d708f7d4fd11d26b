"""The interface for starting sandboxed processes, and what its two implementations share."""

import os
import socket
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from fairmark.sandbox.guest import GuestSpec

# The instructor's other variables may hold tokens and passwords.
_INHERITED_VARIABLES = (
    *("PATH", "PYTHONPATH", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "HOME", "TMPDIR"),
    *("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
    *("SYSTEMROOT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"),
)
_FIXED_VARIABLES = {
    # A thread pool in the parent hangs its forked child, and would inflate the CPU time.
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
    "FAIRMARK_SANDBOX": "1",
    "MALLOC_ARENA_MAX": "2",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
WORKER_LOST_MESSAGE = "fairmark's worker process ended unexpectedly"


@dataclass(frozen=True)
class SandboxProcess:
    """A guest process that waits for requests, in an empty directory of its own."""

    pid: int
    socket: socket.socket
    directory: Path
    library_bytes: int  # memory that is not charged to it
    terminate: Callable[[], int]  # kills it, removes its directory and returns its exit status


class Launcher(Protocol):
    supports_fork: bool  # whether its processes may fork

    def __init__(self, guest: GuestSpec, private_paths: Sequence[Path], confined: bool) -> None:
        """Host `guest`. If `confined`, deny it `private_paths`, or raise InputError."""

    def share_libraries(self, names: Sequence[str]) -> None:
        """Preload the libraries `names` in every later process. This call does not block."""

    def launch_process(self, libraries: Sequence[str], memory_limit: int) -> SandboxProcess:
        """Start a process with the shared libraries, `libraries` and `memory_limit` MB more."""

    def create_private_directory(self) -> Path | None:
        """Return a temporary directory that no guest can read, if this launcher has any."""

    def close(self) -> None: ...


def build_command(module: str, *arguments: str) -> list[str]:
    """Return the command that runs `module` of this package with `arguments`."""
    return [sys.executable, "-P", "-m", f"fairmark.sandbox.{module}", *arguments]


def build_environment(guest: GuestSpec) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
    return inherited | guest.environment | _FIXED_VARIABLES
