"""Proxies for the functions and objects that live in a sandbox."""

from typing import Any, Protocol

from fairmark.runtimes.request_codec import ObjectReference
from fairmark.runtimes.requests import CallFunction, GetAttribute, GetNextItem, ValueRequest
from fairmark.values.codec import Handle


class RequestSender(Protocol):
    def send_request(self, request: ValueRequest, label: str) -> Any: ...


class RemoteProxy(ObjectReference):
    """An object that is not data. It equals only itself, whatever its class defines.

    `target` is its handle or top-level name in the process of `session`, and `label` is how
    feedback refers to it.
    """

    def __init__(
        self, session: RequestSender, target: str | int, label: str, type_name: str
    ) -> None:
        self._session = session
        self._target = target
        self._label = label
        self.type_name = type_name

    def __repr__(self) -> str:
        return f"<{self.type_name}>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or isinstance(self._target, str):
            raise AttributeError(name)
        return self._session.send_request(GetAttribute(self._target, name), f"{self._label}.{name}")

    def get_handle(self, session: object) -> int | None:
        return self._target if self._session is session and isinstance(self._target, int) else None


class RemoteFunction(RemoteProxy):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._session.send_request(CallFunction(self._target, args, kwargs), self._label)


class RemoteIterator(RemoteProxy):
    def __iter__(self) -> "RemoteIterator":
        return self

    def __next__(self) -> Any:
        assert isinstance(self._target, int)
        return self._session.send_request(GetNextItem(self._target), self._label)


def create_proxy(session: RequestSender, label: str, handle: Handle) -> RemoteProxy:
    """Return the proxy for `handle`, an object in the process of `session`."""
    kind = RemoteFunction if handle.callable else RemoteIterator if handle.iterator else RemoteProxy
    return kind(session, handle.number, label, handle.type_name[:80])
