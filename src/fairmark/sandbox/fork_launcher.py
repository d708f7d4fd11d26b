"""Starts sandboxed processes on Linux, as forks of a server that has imported the libraries."""

import os
import signal
import socket
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path

import msgspec

from fairmark.errors import WorkerLostError
from fairmark.sandbox import confinement
from fairmark.sandbox.fork_messages import LaunchRequest, LaunchResponse
from fairmark.sandbox.guest import GuestSpec
from fairmark.sandbox.launcher import (
    WORKER_LOST_MESSAGE,
    SandboxProcess,
    build_command,
    build_environment,
)
from fairmark.sandbox.scratch import remove_directory


class ForkLauncher:
    """A `Launcher` that forked grader processes can share. Any of them restarts a dead server."""

    supports_fork = True

    def __init__(
        self, guest: GuestSpec, private_paths: Sequence[Path] = (), confined: bool = True
    ) -> None:
        if confined:
            confinement.require_support(private_paths)
        self._guest = guest
        self._private_paths = [str(path.resolve()) for path in private_paths]
        self._confined = confined
        self._shared_libraries: list[str] = []
        self._start_server()

    @property
    def server_pid(self) -> int:
        return self._server.pid

    def share_libraries(self, names: Sequence[str]) -> None:
        self._shared_libraries = list(dict.fromkeys([*self._shared_libraries, *names]))
        with suppress(OSError):  # `launch_process` restarts a dead server
            self._request_socket.send(msgspec.msgpack.encode(LaunchRequest(self._shared_libraries)))

    def launch_process(self, libraries: Sequence[str], memory_limit: int) -> SandboxProcess:
        own_libraries = [name for name in libraries if name not in self._shared_libraries]
        request = LaunchRequest(self._shared_libraries, own_libraries, memory_limit)
        # Retry first: only a subserver may have died, and a restart kills every running program.
        for _ in range(2):
            with suppress(WorkerLostError):
                return self._send_request(request)
        self.close()
        self._start_server()
        return self._send_request(request)

    def create_private_directory(self) -> Path | None:
        with suppress(OSError):
            return Path(tempfile.mkdtemp(dir=self._root))
        return None

    def close(self) -> None:
        if os.getpid() == self._owner_pid:
            with suppress(OSError):
                self._request_socket.shutdown(socket.SHUT_RDWR)
            self._server.wait()
            remove_directory(self._root)  # the server has done so, unless it was killed
        self._request_socket.close()

    def _start_server(self) -> None:
        self._owner_pid = os.getpid()
        self._root = os.path.realpath(tempfile.mkdtemp(prefix="fairmark-"))
        Path(self._root).chmod(0o711)  # each submission's user must reach its own subdirectory
        self._request_socket, server_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        mode = "confined" if self._confined else "unconfined"
        with server_end:
            arguments = [str(server_end.fileno()), self._guest.module, mode, self._root]
            self._server = subprocess.Popen(
                build_command("fork_server", *arguments, *self._private_paths),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[server_end.fileno()],
                env=build_environment(self._guest),
                cwd="/",
                start_new_session=True,  # Ctrl-C must not reach the server, which has to clean up
            )

    def _send_request(self, request: LaunchRequest) -> SandboxProcess:
        channel_socket, child_channel = socket.socketpair()
        control_socket, child_control = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with child_channel, child_control, suppress(OSError):
            descriptors = [child_channel.fileno(), child_control.fileno()]
            socket.send_fds(self._request_socket, [msgspec.msgpack.encode(request)], descriptors)
        # The channel closes if the child dies first, and the control socket if the server does.
        is_ready = control_socket in wait([control_socket, channel_socket])
        if not is_ready or not (message := _receive_message(control_socket)):
            channel_socket.close()
            control_socket.close()
            raise WorkerLostError(WORKER_LOST_MESSAGE)
        child = msgspec.msgpack.decode(message, type=LaunchResponse)
        terminate = partial(_terminate_process, child, channel_socket, control_socket)
        return SandboxProcess(
            child.pid, channel_socket, Path(child.directory), child.library_bytes, terminate
        )


def _terminate_process(
    child: LaunchResponse, channel_socket: socket.socket, control_socket: socket.socket
) -> int:
    """Have the server kill `child`, remove its directory and return its exit status."""
    with channel_socket, control_socket:
        control_socket.shutdown(socket.SHUT_WR)
        status = _receive_message(control_socket)
    if not status:
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    remove_directory(child.directory)
    if not status:
        raise WorkerLostError(WORKER_LOST_MESSAGE)
    return msgspec.msgpack.decode(status, type=int)


def _receive_message(control_socket: socket.socket) -> bytes:
    with suppress(ConnectionError):
        return control_socket.recv(8192)
    return b""
