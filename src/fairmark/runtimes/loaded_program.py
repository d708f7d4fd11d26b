"""One program in its own process, which is loaded once and then forked for each session."""

import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from fairmark.errors import BadReplyError, WorkerLostError
from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes.connection import Connection, ExecutableProvider
from fairmark.runtimes.error_formatter import (
    ErrorFormatter,
    create_exit_error,
    create_protocol_error,
)
from fairmark.runtimes.program import Program
from fairmark.runtimes.replies import (
    MAX_NAMES,
    CheckpointReached,
    ChildExited,
    Loaded,
    Reply,
    Statement,
    StatementSkipped,
)
from fairmark.runtimes.requests import ForkChild, LoadProgram, ResumeWithError, ResumeWithValue
from fairmark.sandbox.channel import ChannelClosedError
from fairmark.sandbox.launcher import SandboxProcess
from fairmark.sandbox.monitor import ResourceMonitor
from fairmark.sandbox.processes import kill_descendants, list_descendants

IMPORT_TIME_LIMIT = 60  # CPU seconds for importing a library
_MAX_CRASHES = 16  # each statement that takes its process down costs one load
_GRACE_SECONDS = 1  # CPU time for a process to fork, to report an exit or to obey an interrupt

# Given a checkpoint's name, it may open sessions, and returns whether it knows the name.
CheckpointHandler = Callable[[str], bool]


@dataclass(frozen=True)
class Limits:
    time: float  # CPU seconds for one top-level statement
    memory: int  # MB
    slow_statement_count: int = 3  # see `ProgramRules`


@dataclass(frozen=True)
class _Parent:
    """The process that has run the top level."""

    process: SandboxProcess
    connection: Connection


class LoadedProgram:
    """Runs `program` in a process from `launch_process`, and again whenever that process is lost.

    A top-level statement that raises, hangs or crashes is skipped, and recorded in `errors`.
    Sessions run in forks if `can_fork` is set and there is no `on_checkpoint` handler. Otherwise
    they run in the program's own process, which is reloaded for the next session.
    """

    def __init__(
        self,
        program: Program,
        limits: Limits,
        seed: int,
        *,
        launch_process: Callable[[], SandboxProcess],
        can_fork: bool,
        errors: ErrorFormatter,
        provide_executable: ExecutableProvider,
        on_checkpoint: CheckpointHandler | None = None,
    ) -> None:
        self.errors = errors
        self.load_count = 0
        self._program = program
        self._limits = limits
        self._seed = seed
        self._launch_process = launch_process
        self._can_fork = can_fork and not on_checkpoint
        self._provide_executable = provide_executable
        self._on_checkpoint = on_checkpoint
        self._parent: _Parent | None = None
        self._names: Loaded | None = None
        self._fatal_indices: set[int] = set()  # statements that hung or crashed never run again
        self._crashes: list[ExecutionError] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> int:
        """Terminate the process, and return its exit status. A later use loads it again."""
        parent, self._parent = self._parent, None
        return parent.process.terminate() if parent else 0

    def get_names(self) -> Loaded:
        """Return the top-level names. Raises ExecutionError if the program cannot be loaded."""
        if not self._names:
            self._load_program()
        assert self._names
        return self._names

    def reload_program(self) -> None:
        """Run the top level again in a new process, without the statements that were fatal."""
        self.close()
        self.errors.keep_skips(self._fatal_indices)
        self._load_program()

    def fork_child(self) -> Connection:
        """Connect to a process in the state just after loading. End it with `terminate_child`."""
        parent = self._parent or self._load_program()
        if not self._can_fork:
            return parent.connection
        grader_end, child_end = socket.socketpair()
        try:
            with child_end:
                parent.connection.monitor.begin_call(_GRACE_SECONDS)
                parent.connection.send_request(ForkChild())
                parent.connection.channel.receive_frame()
                socket.send_fds(parent.process.socket, [b"."], [child_end.fileno()])
        except (ExecutionError, ChannelClosedError, BadReplyError, OSError):
            grader_end.close()
            with suppress(WorkerLostError):  # the fork server's fault, so forking is tried again
                self.close()
                self._can_fork = False
            return self.fork_child()
        return self._connect_socket(grader_end, parent.process)

    def terminate_child(self, connection: Connection, kill: bool) -> int:
        """End the process of `connection`, undo its changes and return its exit status.

        With `kill`, it is not given the chance to exit by itself.
        """
        parent = self._parent
        if not parent or connection is parent.connection:
            return self.close()
        if kill:
            kill_descendants(parent.process.pid)
        connection.channel.close()
        parent.connection.monitor.reset_baseline()
        parent.connection.monitor.begin_call(_GRACE_SECONDS)
        with suppress(ExecutionError, ChannelClosedError, BadReplyError):
            if isinstance(reply := parent.connection.receive_reply(), ChildExited):
                if not reply.is_restored or list_descendants(parent.process.pid):
                    self.close()
                return reply.status
        return self.close()

    def _connect_socket(self, channel_socket: socket.socket, process: SandboxProcess) -> Connection:
        monitor = ResourceMonitor(process, self._limits.memory)
        return Connection(channel_socket, monitor, self._provide_executable)

    def _load_program(self) -> _Parent:
        while len(self._crashes) < _MAX_CRASHES:
            process = self._launch_process()
            parent = self._parent = _Parent(process, self._connect_socket(process.socket, process))
            self.load_count += 1
            if self._run_top_level(parent):
                return parent
        self._names = Loaded([], [], is_forkable=False)
        raise ExecutionError("died", f"could not be loaded: the top-level code {self._crashes[-1]}")

    def _run_top_level(self, parent: _Parent) -> bool:
        """Load the program. Return False if the process is lost, so that another load is needed."""
        monitor = parent.connection.monitor
        running: Statement | None = None
        slow_budget = self._limits.slow_statement_count * self._limits.time
        monitor.begin_call(IMPORT_TIME_LIMIT)
        try:
            parent.connection.send_request(self._create_load_request())
            for _ in range(MAX_NAMES * 10):
                reply = self._await_statement(parent, running)
                monitor.end_call()
                match reply:
                    case Statement():
                        if running and running.imports_library:
                            slow_budget += monitor.call_seconds
                        running = reply
                        self._begin_statement(monitor, running, slow_budget)
                    case StatementSkipped(statement, raised):
                        error = self.errors.convert_exception(raised)
                        self.errors.record_skip(statement, error)
                        if statement == running and error.cause in ("memory", "cap"):
                            raise error  # the memory or the disk may still be full
                    case CheckpointReached(name):
                        if not self._handle_checkpoint(parent, name):
                            return False
                    case Loaded():
                        self._names = reply
                        if not reply.is_forkable or list_descendants(parent.process.pid):
                            self._can_fork = False
                        monitor.renew_budget()
                        return True
            raise BadReplyError("too many statements")
        except ChannelClosedError:
            crash = create_exit_error(self.close())
        except (BadReplyError, OSError) as error:
            crash = create_protocol_error(error)
        except ExecutionError as error:
            crash = error
        self.close()
        self._crashes.append(crash)
        if running:
            self._record_fatal(running, crash)
        return False

    def _create_load_request(self) -> LoadProgram:
        program = self._program
        return LoadProgram(
            program.module_name,
            program.cells,
            program.files,
            program.is_notebook,
            program.emulate_kernel,
            self._seed,
            frozenset(self._fatal_indices),
            definitions_only=len(self._crashes) >= _MAX_CRASHES // 2,
        )

    def _begin_statement(
        self, monitor: ResourceMonitor, statement: Statement, slow_budget: float
    ) -> None:
        """Start timing `statement`. Its limit shrinks once the top level has used `slow_budget`."""
        limits = self._limits
        share = 1 if monitor.total_seconds < slow_budget else 0.1
        time_limit = (
            IMPORT_TIME_LIMIT if statement.imports_library else max(limits.time * share, 0.3)
        )
        budget = (limits.slow_statement_count + 1) * limits.time + 2 * IMPORT_TIME_LIMIT
        monitor.begin_call(time_limit, budget)

    def _handle_checkpoint(self, parent: _Parent, name: str) -> bool:
        """Run the handler outside the top level's time. Return whether the process survived."""
        with parent.connection.monitor.exclude_calls():
            is_known = not self._on_checkpoint or self._on_checkpoint(name)
        if self._parent is not parent:
            return False
        parent.connection.monitor.begin_call(self._limits.time)
        unknown = ResumeWithError("FileNotFoundError", f"there is no test {name}")
        parent.connection.send_request(ResumeWithValue() if is_known else unknown)
        return True

    def _await_statement(self, parent: _Parent, running: Statement | None) -> Reply:
        """Return the next reply. Interrupt a slow statement first, which saves loading again."""
        monitor, pid = parent.connection.monitor, parent.process.pid
        try:
            return parent.connection.receive_reply()
        except ExecutionError as error:
            if not running or error.cause != "time" or not hasattr(signal, "SIGUSR1"):
                raise
            if monitor.memory_used > self._limits.memory / 4 or list_descendants(pid):
                raise  # what it has accumulated would be charged to the questions
            self._record_fatal(running, error)
            os.kill(pid, signal.SIGUSR1)
            monitor.begin_call(_GRACE_SECONDS)
            return parent.connection.receive_reply()

    def _record_fatal(self, statement: Statement, error: ExecutionError) -> None:
        self._fatal_indices.add(statement.index)
        self.errors.record_skip(statement, error)
