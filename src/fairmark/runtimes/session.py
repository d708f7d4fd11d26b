"""A sequence of requests to one fork of a loaded program. Its side effects end with it."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from msgspec.structs import replace

from fairmark.errors import BadReplyError
from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes.connection import Connection
from fairmark.runtimes.error_formatter import create_exit_error, create_protocol_error
from fairmark.runtimes.loaded_program import LoadedProgram
from fairmark.runtimes.proxies import RemoteFunction, create_proxy
from fairmark.runtimes.replies import CallbackCalled, Raised, Returned, SamplerStarted
from fairmark.runtimes.request_codec import encode_request
from fairmark.runtimes.requests import (
    CallFunction,
    FindDependencies,
    GetVariable,
    Request,
    ResumeWithError,
    ResumeWithValue,
    Resumption,
    SubstituteFunctions,
    ValueRequest,
)
from fairmark.sandbox.channel import ChannelClosedError
from fairmark.sandbox.monitor import CHECK_BUDGET_FACTOR
from fairmark.values.codec import Handle, decode_value

PYMC_ALLOWANCE_SECONDS = 120  # extra CPU time for a call that makes PyMC compile and sample


@dataclass(frozen=True)
class CallRecord:
    """One request and how it ended."""

    label: str  # such as "s_eff", or "goals_model(...)" for a function that it returned
    request: ValueRequest
    reply: Returned | ExecutionError
    value: Any = None


class Session:
    """Forks `program` at the first request, and again after a call has lost that process.

    Each call may take `time_limit` CPU seconds. `substitutes` replace top-level functions by
    name. `cache` holds the replies to calls of top-level functions on plain data, by request.
    """

    def __init__(
        self,
        program: LoadedProgram,
        time_limit: float,
        substitutes: Mapping[str, Callable[..., Any]] | None = None,
        cache: MutableMapping[bytes, Returned] | None = None,
    ) -> None:
        self._program = program
        self._time_limit = time_limit
        self._substitutes = dict(substitutes or {})
        self._cache = cache
        self._callbacks: list[Callable[..., Any]] = []
        self._connection: Connection | None = None
        self._records: list[CallRecord] | None = None
        self._render_pictures = False
        self._called_labels: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._disconnect(kill=False)

    @property
    def is_connected(self) -> bool:
        return self._connection is not None

    @contextmanager
    def record_calls(self, render_pictures: bool = False) -> Iterator[list[CallRecord]]:
        """Yield a list that receives a record of each request in the block.

        With `render_pictures`, a figure from a function's first call in this session has its PNG.
        """
        self._records, self._render_pictures = [], render_pictures
        try:
            yield self._records
        finally:
            self._records, self._render_pictures = None, False

    def renew_budget(self) -> None:
        """Start a new budget for the time and the replies of all following calls together."""
        if self._connection:
            self._connection.monitor.renew_budget()

    def lookup_name(self, name: str) -> Any:
        """Return the top-level function `name` as a proxy, or the variable `name` as a copy."""
        if name in self._program.get_names().function_names:
            return RemoteFunction(self, name, name, "function")
        return self.send_request(GetVariable(name), name)

    def find_dependencies(self, names: Iterable[str]) -> set[str]:
        """Return the top-level `names`, and all those that calling them may use."""
        roots = sorted(names)
        try:
            used = self.send_request(FindDependencies(roots), "")
        except ExecutionError:
            used = []
        return {*roots, *(n for n in (used if type(used) is list else []) if type(n) is str)}

    def send_request(self, request: ValueRequest, label: str) -> Any:
        """Return the value of `request`, or raise ExecutionError. Feedback calls it `label`."""
        records = [] if self._records is None else self._records
        try:
            reply, value = self._evaluate_request(request, label)
        except ExecutionError as error:
            records.append(CallRecord(label, request, error))
            raise
        records.append(CallRecord(label, request, reply, value))
        return value

    def _evaluate_request(self, request: ValueRequest, label: str) -> tuple[Returned, Any]:
        if isinstance(request, GetVariable):
            names = self._program.get_names()
            if request.name not in names.variable_names:
                defined_names = names.function_names + names.variable_names
                raise self._program.errors.explain_undefined(request.name, defined_names)
        elif isinstance(request, CallFunction) and label not in self._called_labels:
            self._called_labels.add(label)
            request = replace(request, render_picture=self._render_pictures)

        callback_count = len(self._callbacks)
        frame = self._encode_request(request)
        is_top_level_call = isinstance(request, CallFunction) and isinstance(request.target, str)
        cache = (
            self._cache if is_top_level_call and callback_count == len(self._callbacks) else None
        )
        handles: list[Handle] = []

        def wrap_handle(handle: Handle) -> object:
            handles.append(handle)
            return create_proxy(self, f"{label}(...)", handle)

        try:
            reply = cache[frame] if cache and frame in cache else self._exchange_frame(frame, label)
            value = decode_value(reply.value, wrap_handle)
        except BadReplyError as error:
            self._disconnect(kill=True)
            raise create_protocol_error(error) from None
        if handles:
            self._cache = None  # a later request may refer to an object of this session
        elif cache is not None:
            cache[frame] = reply
        return reply, value

    def _exchange_frame(self, frame: bytes, label: str) -> Returned:
        """Send `frame`, serve callbacks until its reply arrives, and return that reply."""
        connection = self._connection or self._connect()
        monitor = connection.monitor
        monitor.begin_call(self._time_limit, CHECK_BUDGET_FACTOR * self._time_limit)
        try:
            connection.channel.send_frame(frame)
            while isinstance(reply := connection.receive_reply(), CallbackCalled | SamplerStarted):
                if isinstance(reply, SamplerStarted):
                    monitor.extend_limit(self._time_limit + PYMC_ALLOWANCE_SECONDS)
                    continue
                started_at = time.thread_time()
                resumption = self._encode_request(self._run_callback(reply, label))
                monitor.charge_callback(time.thread_time() - started_at)
                connection.channel.send_frame(resumption)
            monitor.end_call(reply.value.estimated_bytes if isinstance(reply, Returned) else 0)
        except ChannelClosedError:
            raise create_exit_error(self._disconnect(kill=True)) from None
        except BaseException:
            self._disconnect(kill=True)
            raise
        if isinstance(reply, Raised):
            error = self._program.errors.convert_exception(reply)
            if error.cause in ("memory", "cap"):  # the memory or the disk may still be full
                self._disconnect(kill=True)
            raise error
        if not isinstance(reply, Returned):
            raise BadReplyError("the reply is of the wrong kind")
        return reply

    def _run_callback(self, call: CallbackCalled, label: str) -> Resumption:
        match decode_value(call.arguments, partial(create_proxy, self, label)):
            case (tuple(args), dict(kwargs)) if 0 <= call.number < len(self._callbacks):
                try:
                    return ResumeWithValue(self._callbacks[call.number](*args, **kwargs))
                except ExecutionError as error:  # the callback is a function in another sandbox
                    message = f"the function called {error.summary}"
                    return ResumeWithError(error.exception_name, message)
        raise BadReplyError("no such callback")

    def _encode_request(self, request: Request) -> bytes:
        return encode_request(request, self, self._register_callback)

    def _register_callback(self, function: Callable[..., Any]) -> int:
        self._callbacks.append(function)
        return len(self._callbacks) - 1

    def _connect(self) -> Connection:
        connection = self._connection = self._program.fork_child()
        connection.monitor.renew_budget()
        if self._substitutes:
            self._exchange_frame(self._encode_request(SubstituteFunctions(self._substitutes)), "")
        return connection

    def _disconnect(self, kill: bool) -> int:
        connection, self._connection = self._connection, None
        return self._program.terminate_child(connection, kill) if connection else 0
