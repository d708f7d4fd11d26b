"""The interface between the sandbox and the code that it hosts."""

import socket
from collections.abc import Callable, Sequence
from typing import NoReturn, Protocol

from msgspec import Struct


class GuestSpec(Struct, frozen=True):
    """What a launcher needs in order to host a guest."""

    module: str  # the name of a module that implements `Guest`
    environment: dict[str, str] = {}  # variables to add to the sandbox's own


class Guest(Protocol):
    """The functions of a guest module. It is imported in the sandbox, never by the launcher."""

    def prepare_confinement(self) -> list[str]:
        """Adapt this process to confinement, and return the extra paths that it must read."""

    def preload_libraries(self, names: Sequence[str]) -> None:
        """Import the libraries `names`, before any limit applies."""

    def serve_requests(self, connection: socket.socket, after_fork: Callable[[], None]) -> NoReturn:
        """Serve `connection` until it closes. Call `after_fork` in each session's fork."""
