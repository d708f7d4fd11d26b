"""The grader's end of the channel to one sandboxed process."""

import socket
from collections.abc import Callable
from contextlib import AbstractContextManager

from fairmark.runtimes.replies import ExecutableNeeded, Reply, decode_reply
from fairmark.runtimes.request_codec import encode_request
from fairmark.runtimes.requests import Request, Resumption
from fairmark.sandbox.channel import Channel
from fairmark.sandbox.monitor import ResourceMonitor

# Given a Stan program, and a context in which the process is suspended, it returns the answer.
ExecutableProvider = Callable[[str, Callable[[], AbstractContextManager[None]]], Resumption]


class Connection:
    """Exchanges messages on `channel_socket`, while `monitor` enforces the limits."""

    def __init__(
        self,
        channel_socket: socket.socket,
        monitor: ResourceMonitor,
        provide_executable: ExecutableProvider,
    ) -> None:
        self.monitor = monitor
        self.channel = Channel(channel_socket, monitor.poll_usage)
        self._provide_executable = provide_executable

    def send_request(self, request: Request) -> None:
        """Send a `request` that holds no callback and no handle."""
        self.channel.send_frame(encode_request(request))

    def receive_reply(self) -> Reply:
        """Return the next reply. Stan programs are compiled on the way, outside the time limit."""
        while isinstance(reply := decode_reply(self.channel.receive_frame()), ExecutableNeeded):
            self.send_request(
                self._provide_executable(reply.source, self.monitor.suspend_processes)
            )
        return reply
