"""A library that only some programs mention is imported in a subserver, for those programs only."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import closing
from textwrap import dedent

import psutil
import pytest
from safety.processes import find_leaks, find_processes, wait_until

from fairmark.errors import WorkerLostError
from fairmark.model.document import Cell
from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes.loaded_program import Limits
from fairmark.runtimes.program import Program
from fairmark.runtimes.python.runtime import PythonRuntime
from fairmark.runtimes.session import Session
from fairmark.sandbox import confinement

if reason := confinement.get_unsupported_reason():
    pytest.skip(reason, allow_module_level=True)

from fairmark.sandbox.fork_launcher import ForkLauncher
from fairmark.sandbox.fork_server import MAX_SUBSERVERS

LIBRARY, OTHER_LIBRARY = "scipy.special", "scipy.linalg"
MEMORY_LIMIT = 256
SOURCE = """
    import os, socket, stat, subprocess, sys

    def count_sockets():
        count = 0
        for descriptor in range(256):
            try: count += stat.S_ISSOCK(os.fstat(descriptor).st_mode)
            except OSError: pass
        return count

    top_level_socket_count = count_sockets()
    server_pid = os.getppid()

    def list_modules(): return sorted(sys.modules)
    def list_directory(path): return os.listdir(path)
    def create_socket(): socket.socket()
    def probe_process(pid): os.kill(pid, 0)
    def start_subprocess(): return subprocess.Popen(["sleep", "600"]).pid
"""


@pytest.fixture
def temporary_directory(tmp_path, monkeypatch):
    """The `TMPDIR` of the servers, by which their descendants are found."""
    (directory := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(directory))
    monkeypatch.setattr(tempfile, "tempdir", str(directory))
    return directory


@pytest.fixture
def library_directory(tmp_path, monkeypatch):
    """A directory on the servers' import path."""
    (directory := tmp_path / "libraries").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(directory))
    return directory


@pytest.fixture
def launcher(temporary_directory, library_directory):
    with closing(ForkLauncher(PythonRuntime.create_guest_spec())) as launcher:
        yield launcher


def load_program(launcher, library=""):
    """Return `SOURCE` as a program that mentions `library` in a comment, and never imports it."""
    program = Program("work", (Cell("work.py", f"# {library}\n{dedent(SOURCE)}"),))
    return PythonRuntime(launcher).load_program(program, Limits(10, MEMORY_LIMIT), seed=0)


def call_function(program, name, *arguments):
    with Session(program, time_limit=10) as session:
        return session.lookup_name(name)(*arguments)


def get_variable(program, name):
    with Session(program, time_limit=10) as session:
        return session.lookup_name(name)


def fill_subservers(launcher):
    """Start the maximum number of subservers, each for a library that is not installed."""
    for index in range(MAX_SUBSERVERS):
        launcher.launch_process([f"absent_{index}"], MEMORY_LIMIT).terminate()


def test_a_program_does_not_see_the_library_of_an_earlier_program(launcher):
    with load_program(launcher) as program:
        original_modules = call_function(program, "list_modules")
    with load_program(launcher, OTHER_LIBRARY) as program:
        assert OTHER_LIBRARY in call_function(program, "list_modules")
    with load_program(launcher) as program:
        assert call_function(program, "list_modules") == original_modules
    with load_program(launcher, LIBRARY) as program:
        assert {LIBRARY, OTHER_LIBRARY} & set(call_function(program, "list_modules")) == {LIBRARY}
    assert OTHER_LIBRARY not in original_modules


def test_programs_with_the_same_libraries_share_a_subserver(launcher):
    server_pids = []
    for library in (LIBRARY, OTHER_LIBRARY, LIBRARY, ""):
        with load_program(launcher, library) as program:
            server_pids.append(get_variable(program, "server_pid"))
    assert server_pids[0] == server_pids[2]
    assert server_pids[3] == launcher.server_pid
    assert len(set(server_pids)) == 3


def test_an_existing_subserver_imports_a_library_that_is_shared_later(launcher):
    with load_program(launcher, LIBRARY) as program:
        assert "colorsys" not in call_function(program, "list_modules")
    launcher.share_libraries(["colorsys"])
    with load_program(launcher, LIBRARY) as program:
        assert "colorsys" in call_function(program, "list_modules")


def test_a_program_in_a_subserver_is_confined(launcher, temporary_directory):
    with load_program(launcher, LIBRARY) as program:
        subserver_pid = get_variable(program, "server_pid")
        assert subserver_pid != launcher.server_pid
        for call in (
            ("list_directory", str(temporary_directory)),
            ("list_directory", ".."),
            ("create_socket",),
            ("probe_process", subserver_pid),
            ("probe_process", launcher.server_pid),
        ):
            with pytest.raises(ExecutionError, match="PermissionError"):
                call_function(program, *call)


def test_a_program_inherits_no_socket_but_its_channel(launcher):
    # Each program starts while the servers hold the control sockets of all the earlier ones.
    libraries = ("", LIBRARY, OTHER_LIBRARY, LIBRARY, "")
    programs = [load_program(launcher, library) for library in libraries]
    for program in programs:
        assert get_variable(program, "top_level_socket_count") == 1
        assert call_function(program, "count_sockets") == 1
    for program in programs:
        program.close()


def test_past_the_subserver_limit_a_program_has_the_same_modules(launcher):
    with (
        closing(ForkLauncher(PythonRuntime.create_guest_spec())) as fresh_launcher,
        load_program(fresh_launcher, LIBRARY) as program,
    ):
        expected_modules = call_function(program, "list_modules")
    fill_subservers(launcher)
    with load_program(launcher, LIBRARY) as program:
        assert get_variable(program, "server_pid") == launcher.server_pid
        assert call_function(program, "list_modules") == expected_modules
    with load_program(launcher) as program:
        assert LIBRARY not in call_function(program, "list_modules")


def test_a_subserver_exempts_the_shared_libraries_from_the_memory_limit(launcher):
    launcher.share_libraries([LIBRARY])
    processes = [launcher.launch_process(names, MEMORY_LIMIT) for names in ([], ["colorsys"])]
    for process in processes:
        process.terminate()
    assert processes[1].library_bytes >= processes[0].library_bytes


def test_a_subserver_killed_during_a_session_is_not_an_error_of_the_program(launcher):
    with load_program(launcher, LIBRARY) as program:
        with Session(program, time_limit=10) as session:
            subserver_pid = session.lookup_name("server_pid")
            subprocess_pid = session.lookup_name("start_subprocess")()
            os.kill(subserver_pid, signal.SIGKILL)
            wait_until(lambda: not psutil.pid_exists(subprocess_pid), timeout=30)
            with pytest.raises(WorkerLostError):
                session.lookup_name("list_modules")()
        assert LIBRARY in call_function(program, "list_modules")
        assert get_variable(program, "server_pid") not in (subserver_pid, launcher.server_pid)


def test_a_subserver_killed_during_an_import_affects_no_other_program(launcher, library_directory):
    marker = library_directory / "killed"
    (library_directory / "crashes_once.py").write_text(
        f"import os\nif not os.path.exists({str(marker)!r}):\n"
        f"    os.mkdir({str(marker)!r})\n    os.kill(os.getpid(), 9)\n",
        encoding="utf-8",
    )
    with load_program(launcher) as program, Session(program, time_limit=10) as session:
        server_pid = session.lookup_name("server_pid")
        launcher.launch_process(["crashes_once"], MEMORY_LIMIT).terminate()
        assert marker.exists()
        assert session.lookup_name("server_pid") == server_pid == launcher.server_pid


def test_closing_the_launcher_leaks_nothing(temporary_directory):
    with closing(ForkLauncher(PythonRuntime.create_guest_spec())) as launcher:
        sessions = [Session(load_program(launcher, name), 10) for name in ("", LIBRARY)]
        pids = {session.lookup_name("start_subprocess")() for session in sessions}
        assert pids < {process.pid for process in find_processes(temporary_directory)}
    assert not find_leaks(temporary_directory)


def test_killing_the_grader_process_leaks_nothing(temporary_directory, library_directory):
    # One subserver has a running child, and another is blocked in an import.
    marker = library_directory / "importing"
    (library_directory / "blocks.py").write_text(
        f"import os, time\nos.mkdir({str(marker)!r})\ntime.sleep(600)\n", encoding="utf-8"
    )
    script = f"""
        from fairmark.runtimes.python.runtime import PythonRuntime
        from fairmark.sandbox.fork_launcher import ForkLauncher

        launcher = ForkLauncher(PythonRuntime.create_guest_spec())
        processes = [
            launcher.launch_process(names, 256) for names in ([], [{LIBRARY!r}], ["blocks"])
        ]
    """
    with subprocess.Popen([sys.executable, "-c", dedent(script)]) as grader_process:
        try:
            wait_until(marker.exists)
            assert len(list(temporary_directory.glob("fairmark-*/*"))) == 2
        finally:
            grader_process.kill()
    wait_until(lambda: not find_leaks(temporary_directory))
