"""The messages between a `ForkLauncher` and its `ForkServer`."""

from msgspec import Struct


class LaunchRequest(Struct, frozen=True):
    """Sent with a channel socket and a control socket. Without them it only preloads."""

    shared_libraries: list[str]
    own_libraries: list[str] = []  # those that only this process needs
    memory_limit: int = 0  # MB


class LaunchResponse(Struct, frozen=True):
    """Sent on the control socket by the new process, before it runs any untrusted code."""

    pid: int
    directory: str
    library_bytes: int
