"""Serves the grader's requests inside the sandbox, for any language."""

import builtins
import gc
import os
import random
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, assert_never

from msgspec.structs import replace

from fairmark.runtimes import requests
from fairmark.runtimes.interpreter import GraderLink, Interpreter
from fairmark.runtimes.replies import CallbackCalled, ChildExited, Reply, Returned, encode_reply
from fairmark.runtimes.request_codec import ReferenceKind, decode_request
from fairmark.sandbox.channel import POLL_INTERVAL_SECONDS, Channel, ChannelClosedError
from fairmark.sandbox.working_directory import WorkingDirectory
from fairmark.values.codec import encode_value

InterpreterFactory = Callable[[requests.LoadProgram, GraderLink], Interpreter]


class RequestServer:
    """Serves `connection` with an interpreter from `create_interpreter`.

    `after_fork` is called in each child that it forks for a session.
    """

    _directory: WorkingDirectory
    _interpreter: Interpreter

    def __init__(
        self,
        connection: socket.socket,
        create_interpreter: InterpreterFactory,
        after_fork: Callable[[], None],
    ) -> None:
        self._channel = Channel(connection)
        self._create_interpreter = create_interpreter
        self._after_fork = after_fork
        self._objects: list[Any] = []  # by handle
        self._lock = threading.RLock()  # a program's threads may call back at the same time
        self._pid = os.getpid()  # of the one process that may use the channel

    def serve_forever(self) -> NoReturn:
        try:
            with suppress(ChannelClosedError):
                self._serve_until_resumed()
            os._exit(0)
        finally:
            os._exit(1)

    def send_reply(self, reply: Reply) -> None:
        """Send `reply`, unless this is a process that the program has forked."""
        if os.getpid() == self._pid:
            with self._lock:
                self._channel.send_frame(encode_reply(reply))

    def wait_for_grader(self, reply: Reply) -> Any:
        if os.getpid() != self._pid:
            raise RuntimeError("a function from the grader cannot be called in another process")
        with self._lock:
            self.send_reply(reply)
            resumption = self._serve_until_resumed()
        if isinstance(resumption, requests.ResumeWithError):
            raise getattr(builtins, resumption.exception_name)(resumption.message)
        return resumption.value

    def _serve_until_resumed(self) -> requests.Resumption:
        while True:
            request = decode_request(self._channel.receive_frame(2**32), self._resolve_reference)
            match request:
                case requests.ResumeWithValue() | requests.ResumeWithError():
                    return request
                case requests.LoadProgram():
                    self._load_program(request)
                case requests.ForkChild():
                    self._fork_child()
                case _:
                    self._answer_request(request)

    def _load_program(self, request: requests.LoadProgram) -> None:
        self._directory = WorkingDirectory(request.files)
        self._interpreter = self._create_interpreter(request, self)
        loaded = self._interpreter.load_program()
        self._directory.save_snapshot()
        self.send_reply(loaded)

    def _fork_child(self) -> None:
        self.send_reply(Returned(encode_value(None, self._store_object)))  # ready for the socket
        _, (descriptor,), _, _ = socket.recv_fds(self._channel.socket, 1, 1)
        random_state = random.getstate()  # a fork reseeds it
        gc.freeze()  # or a collection in the child would copy every page that it touches
        if pid := _fork_with_retry():
            os.close(descriptor)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            self.send_reply(ChildExited(status, self._directory.restore_snapshot()))
        else:
            self._channel.close()
            self._channel = Channel(socket.socket(fileno=descriptor))
            self._pid = os.getpid()
            random.setstate(random_state)
            self._after_fork()

    def _answer_request(self, request: requests.ValueRequest) -> None:
        picture = isinstance(request, requests.CallFunction) and request.render_picture
        reply: Reply
        try:
            started_at = time.process_time()
            value = self._evaluate_request(request)
            seconds = time.process_time() - started_at
            encoded = encode_value(value, self._store_object, picture=picture)
            reply = Returned(encoded, self._interpreter.take_output(), seconds)
        except BaseException as error:
            raised = self._interpreter.handle_exception(error)
            reply = replace(raised, printed=self._interpreter.take_output())
        if os.getpid() != self._pid:  # the call forked, and this is the copy
            os._exit(0)
        self.send_reply(reply)

    def _evaluate_request(self, request: requests.ValueRequest) -> object:
        interpreter = self._interpreter
        match request:
            case requests.CallFunction(str(name), args, kwargs):
                return interpreter.get_variable(name)(*args, **kwargs)
            case requests.CallFunction(handle, args, kwargs):
                return self._objects[int(handle)](*args, **kwargs)
            case requests.GetVariable(name):
                return interpreter.get_variable(name)
            case requests.GetAttribute(handle, name):
                return getattr(self._objects[handle], name)
            case requests.GetNextItem(handle):
                return next(self._objects[handle])
            case requests.FindDependencies(names):
                return interpreter.find_dependencies(names)
            case requests.RunExamples(sources):
                return interpreter.run_examples(sources)
            case requests.RunCaseFunction(name, file_source):
                interpreter.run_case_function(name, file_source)
            case requests.RunOverlay(source):
                interpreter.run_overlay(source)
            case requests.SubstituteFunctions(functions):
                interpreter.substitute_functions(functions)
            case _:
                assert_never(request)
        return None

    def _store_object(self, value: object) -> int:
        """Keep `value`, which cannot be sent as data, and return its handle."""
        self._objects.append(value)
        return len(self._objects) - 1

    def _resolve_reference(self, kind: ReferenceKind, number: int) -> object:
        def call_grader(*args: object, **kwargs: object) -> object:
            arguments = encode_value((args, kwargs), self._store_object)
            return self.wait_for_grader(CallbackCalled(number, arguments))

        return self._objects[number] if kind == "handle" else call_grader


def _fork_with_retry() -> int:
    """Fork. Another submission of the same user may hold every process until it is next polled."""
    for _ in range(5):
        with suppress(BlockingIOError):
            return os.fork()
        time.sleep(POLL_INTERVAL_SECONDS)
    return os.fork()
