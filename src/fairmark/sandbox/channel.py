"""Length-prefixed frames over a socket, read so that the peer can never block the reader."""

import socket
import struct
import time
from collections.abc import Callable

from fairmark.errors import BadReplyError
from fairmark.values.codec.nodes import MAX_MESSAGE_BYTES

POLL_INTERVAL_SECONDS = 0.1

_HEADER = struct.Struct("!I")


class ChannelClosedError(Exception):
    """The peer has closed the connection."""


class Channel:
    """Sends and receives frames on `connection`.

    While it waits, it calls `on_poll` at least once a poll interval; that function aborts the wait
    by raising. Its argument says whether the current frame has been pending for a whole interval.
    """

    def __init__(
        self, connection: socket.socket, on_poll: Callable[[bool], None] | None = None
    ) -> None:
        self.socket = connection
        self._on_poll = on_poll
        self._buffer = bytearray()
        connection.settimeout(POLL_INTERVAL_SECONDS if on_poll else None)

    def send_frame(self, frame: bytes) -> None:
        unsent = memoryview(_HEADER.pack(len(frame)) + frame)
        overdue_at = time.monotonic() + POLL_INTERVAL_SECONDS
        while unsent:
            try:
                unsent = unsent[self.socket.send(unsent) :]
            except TimeoutError:
                pass
            except OSError as error:
                raise ChannelClosedError from error
            if unsent and self._on_poll:
                self._on_poll(time.monotonic() >= overdue_at)

    def receive_frame(self, max_bytes: int = MAX_MESSAGE_BYTES) -> bytes:
        """Return the next frame. Raises BadReplyError if it announces more than `max_bytes`."""
        overdue_at = time.monotonic() + POLL_INTERVAL_SECONDS
        self._fill_buffer(_HEADER.size, overdue_at)
        (size,) = _HEADER.unpack_from(self._buffer)
        if size > max_bytes:
            raise BadReplyError(f"a reply may hold at most {max_bytes >> 20} MB")
        end = _HEADER.size + size
        self._fill_buffer(end, overdue_at)
        frame = bytes(memoryview(self._buffer)[_HEADER.size : end])
        del self._buffer[:end]
        return frame

    def close(self) -> None:
        self.socket.close()

    def _fill_buffer(self, size: int, overdue_at: float) -> None:
        while len(self._buffer) < size:
            try:
                chunk = self.socket.recv(65536)
            except TimeoutError:
                pass
            except OSError as error:
                raise ChannelClosedError from error
            else:
                if not chunk:
                    raise ChannelClosedError
                self._buffer += chunk
            if self._on_poll:
                self._on_poll(len(self._buffer) < size and time.monotonic() >= overdue_at)
