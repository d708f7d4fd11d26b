"""Allows or denies each signal, for an unprivileged user on a kernel before 6.12.

There, Landlock lets a process signal any other process of its user, and a seccomp filter cannot
tell a pool's worker from the grader process. So the kernel blocks each `kill` until an unconfined
supervisor process has checked its target.
"""

import contextlib
import errno
import fcntl
import os
import select
import socket
import struct
from pathlib import Path

# From linux/seccomp.h.
_NOTIFICATION = struct.Struct("QIIiIQ6Q")
_RESPONSE = struct.Struct("QqiI")
_IOCTL_RECEIVE, _IOCTL_SEND = 0xC0502100, 0xC0182101
_FLAG_CONTINUE = 1


class SignalSupervisor:
    """Starts the supervisor process, which exits after this process and its unconfined forks."""

    def __init__(self) -> None:
        self._socket, supervisor_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        if os.fork() == 0:
            try:
                os.closerange(0, supervisor_end.fileno())
                os.closerange(supervisor_end.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
                _serve_listeners(supervisor_end)
            finally:
                os._exit(0)
        supervisor_end.close()

    def register_listener(self, listener: int) -> None:
        """Send the seccomp descriptor `listener` to the supervisor, and disconnect from both."""
        with self._socket:
            socket.send_fds(self._socket, [b"."], [listener])
        os.close(listener)


def _serve_listeners(registration_socket: socket.socket) -> None:
    """Serve each listener that arrives on `registration_socket`, until that socket closes."""
    poller = select.poll()
    poller.register(registration_socket, select.POLLIN)
    while True:
        for descriptor, events in poller.poll():
            if descriptor == registration_socket.fileno():
                _, listeners, _, _ = socket.recv_fds(registration_socket, 1, 1)
                if not listeners:
                    return
                poller.register(listeners[0], select.POLLIN)
            elif events & select.POLLIN:
                with contextlib.suppress(OSError):  # the sender has exited in the meantime
                    _answer_notification(descriptor)
            else:
                poller.unregister(descriptor)
                os.close(descriptor)


def _answer_notification(listener: int) -> None:
    """Allow or deny the system call that is pending on `listener`."""
    notification = fcntl.ioctl(listener, _IOCTL_RECEIVE, bytes(_NOTIFICATION.size))
    notification_id, thread_id, _, _, _, _, target_pid, *_ = _NOTIFICATION.unpack(notification)
    error_number = _check_signal(thread_id, target_pid & 0xFFFFFFFF)
    flags = 0 if error_number else _FLAG_CONTINUE
    fcntl.ioctl(listener, _IOCTL_SEND, _RESPONSE.pack(notification_id, 0, -error_number, flags))


def _check_signal(thread_id: int, target_pid: int) -> int:
    """Return 0 if `thread_id` may signal `target_pid`, and otherwise the error number.

    The target must be in the sender's session. No other process may signal the session leader.
    """
    if not 0 < target_pid < 2**31:  # a process group
        return errno.EPERM
    try:
        session_id = os.getsid(target_pid)
        if session_id != os.getsid(thread_id):
            return errno.EPERM
    except ProcessLookupError:
        return errno.ESRCH
    if target_pid == session_id and not Path(f"/proc/{target_pid}/task/{thread_id}").exists():
        return errno.EPERM
    return 0
