"""The fork server: it imports libraries once, and forks and kills a process for each program.

It never sees a submission, a grader or a solution, because its children inherit its memory. Each
request comes with two sockets: the child's channel, and a control socket. When the grader process
closes the control socket, or dies, the child's process tree is killed.

Importing a library can change other libraries, so a library that only some submissions use is not
imported here. A subserver, forked from this one, imports it and serves those submissions alone.
"""

import gc
import os
import selectors
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn, cast

import msgspec
import psutil

from fairmark.sandbox import huge_pages, rlimits
from fairmark.sandbox.confinement.libc import Option, call_prctl
from fairmark.sandbox.fork_messages import LaunchRequest, LaunchResponse
from fairmark.sandbox.guest import Guest
from fairmark.sandbox.processes import list_children
from fairmark.sandbox.scratch import remove_directory

if TYPE_CHECKING:
    from fairmark.sandbox.confinement.policy import ConfinementPolicy

MAX_SUBSERVERS = 16  # beyond this, each process imports its own libraries
_LAUNCHES_BEFORE_HUGE_PAGES = 8  # a single `check` would not repay the cost of collapsing


@dataclass
class _Child:
    pid: int
    control_socket: socket.socket
    directory: str
    is_killed: bool = False

    def kill_group(self) -> None:
        self.is_killed = True
        for kill in (os.killpg, os.kill):  # it may not lead its group yet
            with suppress(ProcessLookupError):
                kill(self.pid, signal.SIGKILL)


@dataclass(frozen=True)
class _Subserver:
    pid: int
    request_socket: socket.socket


class ForkServer:
    """Serves `request_socket`. Each child runs `guest` under `policy`, in a directory in `root`.

    A subserver starts from its parent's `library_bytes`, because a fork's own resident size omits
    the mapped library files until it touches them.
    """

    def __init__(
        self,
        request_socket: socket.socket,
        guest: Guest,
        policy: "ConfinementPolicy | None",
        root: str,
        library_bytes: int = 0,
    ) -> None:
        self._request_socket = request_socket
        self._guest = guest
        self._policy = policy
        self._root = root
        self._children: dict[int, _Child] = {}
        self._subservers: dict[tuple[str, ...], _Subserver] = {}  # by their own libraries
        self._libraries: set[str] = set()
        self._library_bytes = library_bytes
        self._launch_count = 0  # since the last import
        self._wakeup_reader, self._wakeup_writer = socket.socketpair()
        self._wakeup_writer.setblocking(False)
        self._selector = selectors.PollSelector()
        self._selector.register(request_socket, selectors.EVENT_READ)
        self._selector.register(self._wakeup_reader, selectors.EVENT_READ)

    def serve_requests(self) -> None:
        """Serve until the request socket closes, and then kill every descendant."""
        call_prctl(Option.SET_CHILD_SUBREAPER, 1)  # adopt whatever outlives a child
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        signal.set_wakeup_fd(self._wakeup_writer.fileno(), warn_on_full_buffer=False)
        try:
            while True:
                for key, _ in self._selector.select():
                    if key.data:
                        self._selector.unregister(key.fileobj)
                        key.data.kill_group()
                    elif key.fileobj is self._wakeup_reader:
                        self._wakeup_reader.recv(4096)
                    elif not self._handle_request():
                        return
                self._reap_children()
                self._reap_subservers()
        finally:
            # If a subserver's parent dies, the signal follows the closing of the request socket.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            for child in self._children.values():
                child.kill_group()
            self._children.clear()
            for subserver in self._subservers.values():
                os.kill(subserver.pid, signal.SIGKILL)  # it may be busy with an import
                os.waitpid(subserver.pid, 0)
            self._kill_orphans()

    def _handle_request(self) -> bool:
        """Handle one request. Return False if the launcher has closed the socket."""
        message, descriptors, _, _ = socket.recv_fds(self._request_socket, 65536, 2)
        if not message:
            return False
        request = msgspec.msgpack.decode(message, type=LaunchRequest)
        self._preload_libraries(request.shared_libraries)
        if descriptors:
            channel_socket, control_socket = (socket.socket(fileno=each) for each in descriptors)
            with channel_socket:
                if self._delegate_request(request, channel_socket, control_socket):
                    control_socket.close()
                else:
                    self._fork_child(request, channel_socket, control_socket)
        return True

    def _preload_libraries(self, names: Sequence[str]) -> None:
        if not self._library_bytes or not self._libraries.issuperset(names):
            self._guest.preload_libraries(names)
            self._libraries.update(names)
            gc.freeze()  # or a collection in a child would copy every page that it touches
            self._library_bytes = max(self._library_bytes, psutil.Process().memory_info().rss)
            self._launch_count = 0

    def _delegate_request(self, request: LaunchRequest, *sockets: socket.socket) -> bool:
        """Forward `request` to the subserver for its own libraries. Return whether one took it."""
        if not (key := tuple(request.own_libraries)):
            return False
        if key not in self._subservers:
            if len(self._subservers) == MAX_SUBSERVERS:
                return False
            self._subservers[key] = self._start_subserver(sockets)
        forwarded = LaunchRequest([*request.shared_libraries, *key], [], request.memory_limit)
        try:
            socket.send_fds(
                self._subservers[key].request_socket,
                [msgspec.msgpack.encode(forwarded)],
                [each.fileno() for each in sockets],
            )
        except ConnectionError:  # it has died; once it is reaped, a request starts another
            return False
        return True

    def _start_subserver(self, pending_sockets: Sequence[socket.socket]) -> _Subserver:
        parent_end, subserver_end = socket.socketpair(type=socket.SOCK_SEQPACKET)

        def run_subserver() -> None:
            for inherited in (parent_end, *pending_sockets):
                inherited.close()
            call_prctl(Option.SET_PDEATHSIG, signal.SIGTERM)
            ForkServer(
                subserver_end, self._guest, self._policy, self._root, self._library_bytes
            ).serve_requests()

        with subserver_end:
            return _Subserver(self._fork_process(run_subserver), parent_end)

    def _fork_child(
        self, request: LaunchRequest, channel_socket: socket.socket, control_socket: socket.socket
    ) -> None:
        self._launch_count += 1
        if self._launch_count == _LAUNCHES_BEFORE_HUGE_PAGES:
            huge_pages.collapse_heap()
        directory = tempfile.mkdtemp(prefix="", dir=self._root)
        pid = self._fork_process(
            lambda: self._run_guest(request, directory, channel_socket, control_socket)
        )
        child = self._children[pid] = _Child(pid, control_socket, directory)
        self._selector.register(control_socket, selectors.EVENT_READ, child)

    def _fork_process(self, run: Callable[[], None]) -> int:
        """Call `run` in a fork that has none of this server's sockets, and return its pid."""
        if pid := os.fork():
            return pid
        try:
            signal.set_wakeup_fd(-1)
            for number in (signal.SIGCHLD, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)
            for inherited in (
                *(self._request_socket, self._wakeup_reader, self._wakeup_writer),
                *(child.control_socket for child in self._children.values()),
                *(subserver.request_socket for subserver in self._subservers.values()),
            ):
                inherited.close()
            run()
        except Exception:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)

    def _run_guest(
        self,
        request: LaunchRequest,
        directory: str,
        channel_socket: socket.socket,
        control_socket: socket.socket,
    ) -> NoReturn:
        policy = self._policy
        os.setsid()
        call_prctl(Option.SET_CHILD_SUBREAPER, 1)  # orphans stay in the monitored tree
        self._preload_libraries(request.own_libraries)
        os.chdir(directory)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = directory
        rlimits.apply_limits(request.memory_limit)
        if policy:
            policy.confine_process(directory)
        call_prctl(Option.SET_PDEATHSIG, signal.SIGKILL)  # a change of user clears it
        response = LaunchResponse(os.getpid(), directory, self._library_bytes)
        control_socket.send(msgspec.msgpack.encode(response))
        control_socket.close()
        os.dup2(1, 2)
        gc.enable()

        def confine_fork() -> None:
            call_prctl(Option.SET_PDEATHSIG, signal.SIGKILL)
            if policy:
                policy.confine_fork()

        self._guest.serve_requests(channel_socket, confine_fork)

    def _reap_children(self) -> None:
        """Report the exit status of each killed child. This never blocks."""
        for child in [child for child in self._children.values() if child.is_killed]:
            pid, status = os.waitpid(child.pid, os.WNOHANG)
            if pid:
                del self._children[pid]
                self._kill_orphans()
                try:
                    exit_code = os.waitstatus_to_exitcode(status)
                    child.control_socket.send(msgspec.msgpack.encode(exit_code))
                except OSError:  # the grader process, which normally removes it, has died
                    remove_directory(child.directory)
                child.control_socket.close()

    def _reap_subservers(self) -> None:
        """Remove each subserver that has died, and kill the processes that it has left."""
        for key, subserver in list(self._subservers.items()):
            if os.waitpid(subserver.pid, os.WNOHANG)[0]:
                self._subservers.pop(key).request_socket.close()
                self._kill_orphans()

    def _kill_orphans(self) -> None:
        """Kill adopted processes, and then the children that they leave, until none is left."""
        own_pid, own_session = os.getpid(), os.getsid(0)
        while orphans := [
            pid
            for pid in list_children(own_pid)
            if pid not in self._children and os.getsid(pid) != own_session
        ]:
            for pid in orphans:
                os.kill(pid, signal.SIGKILL)
            for pid in orphans:
                os.waitpid(pid, 0)


def main(descriptor: str, guest_module: str, mode: str, root: str, *private_paths: str) -> None:
    """Run the server with the arguments that `ForkLauncher` passes."""
    gc.disable()
    try:
        guest, policy = cast(Guest, import_module(guest_module)), None
        if mode == "confined":
            from fairmark.sandbox.confinement.policy import ConfinementPolicy  # needs libseccomp

            policy = ConfinementPolicy([root, *private_paths], guest.prepare_confinement())
        ForkServer(socket.socket(fileno=int(descriptor)), guest, policy, root).serve_requests()
    finally:
        remove_directory(root)
    os._exit(0)  # finalising the libraries would only delay the launcher


if __name__ == "__main__":
    main(*sys.argv[1:])
