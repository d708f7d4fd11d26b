"""Starts a new Python for each process, on systems where forking is not safe."""

import os
import secrets
import socket
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fairmark.errors import InputError, WorkerLostError
from fairmark.sandbox import confinement, limits
from fairmark.sandbox.guest import GuestSpec
from fairmark.sandbox.launcher import (
    WORKER_LOST_MESSAGE,
    SandboxProcess,
    build_command,
    build_environment,
)
from fairmark.sandbox.processes import kill_descendants
from fairmark.sandbox.scratch import remove_directory

_LIBRARY_ALLOWANCE_BYTES = 512 * limits.MB  # a spawned process imports its own libraries


class SpawnLauncher:
    """A `Launcher` that cannot confine, and repeats the imports in every process."""

    supports_fork = False

    def __init__(
        self, guest: GuestSpec, private_paths: Sequence[Path] = (), confined: bool = False
    ) -> None:
        if confined:
            confinement.require_support(private_paths)
            raise InputError("SpawnLauncher needs confined=False: it cannot confine a process.")
        self._guest = guest
        self._shared_libraries: list[str] = []

    def share_libraries(self, names: Sequence[str]) -> None:
        self._shared_libraries += names

    def launch_process(self, libraries: Sequence[str], memory_limit: int) -> SandboxProcess:
        directory = tempfile.mkdtemp(prefix="fairmark-")
        token = secrets.token_hex(16)
        names = dict.fromkeys([*self._shared_libraries, *libraries])
        temporary_paths = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), directory)
        child = subprocess.Popen(
            build_command("spawned_process", self._guest.module, *names),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=build_environment(self._guest) | temporary_paths,
            cwd=directory,
        )
        # A loopback socket is the one channel with timeouts that every platform has.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            assert child.stdin
            with child.stdin:
                child.stdin.write(f"{os.getpid()} {listener.getsockname()[1]} {token}".encode())
            connection = _accept_connection(listener, token, child)

        def terminate_process() -> int:
            kill_descendants(child.pid)
            child.kill()
            status = child.wait()
            connection.close()
            remove_directory(directory)
            return status

        return SandboxProcess(
            child.pid, connection, Path(directory), _LIBRARY_ALLOWANCE_BYTES, terminate_process
        )

    def create_private_directory(self) -> Path | None:
        return None

    def close(self) -> None:
        pass


def _accept_connection(
    listener: socket.socket, token: str, child: "subprocess.Popen[bytes]"
) -> socket.socket:
    """Return the first connection to `listener` that sends `token`, while `child` is alive."""
    listener.settimeout(1)
    while child.poll() is None:
        with suppress(TimeoutError):
            connection, _ = listener.accept()
            connection.settimeout(30)
            if connection.recv(len(token)) == token.encode():
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return connection
            connection.close()
    raise WorkerLostError(WORKER_LOST_MESSAGE)
