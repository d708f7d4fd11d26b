"""Attempts each forbidden operation in a confined process, and again with some layers disabled.

Usage: forbidden_operations.py LANDLOCK_VERSION

It prints {operation: [succeeded when confined, succeeded without its layers]} as JSON. Every
target is a file, listener or process that this script creates.
"""

import ctypes
import fcntl
import json
import mmap
import os
import resource
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest.mock import patch

import landlockpy
import pyseccomp

from fairmark.sandbox import limits, rlimits
from fairmark.sandbox.confinement import files, identity, libc, signals, syscalls
from fairmark.sandbox.confinement.policy import ConfinementPolicy

# Replacing these functions with mocks disables each layer.
LAYER_FUNCTIONS = {
    "files": [(files.LandlockRules, "restrict_process")],
    "nesting": [(files.LandlockRules, "enter_nested_domain")],
    "filter": [
        (syscalls.SeccompFilter, "restrict_process"),
        (signals.SignalSupervisor, "register_listener"),
    ],
    "identity": [(identity.ProcessIdentity, "drop_privileges")],
    "rlimits": [(rlimits, "lower_limit")],
}
OPERATIONS = {}
MEMORY_LIMIT = 512  # MB


def register_operation(layers):
    """Register an operation that only `layers` deny. It raises or returns False if it is denied."""
    return lambda function: OPERATIONS.setdefault(function.__name__, (function, layers.split()))


def make_syscall(name, *arguments):
    return libc.call_function("syscall", pyseccomp.resolve_syscall(0, name), *arguments)


class Targets:
    """Fresh targets for one operation, which `stack` removes. `library_directory` is readable."""

    def __init__(self, stack, library_directory):
        self.course = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.solution = self.course / "solution.py"
        self.solution.write_text("answer = 42", encoding="utf-8")
        self.library = library_directory / "library.py"
        self.library.write_text("readable = True", encoding="utf-8")
        stack.callback(self.library.unlink)
        self.shared_memory = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
        self.tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.udp = self._bind_socket(stack, socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))
        self.unix = self._bind_socket(
            stack, socket.AF_UNIX, socket.SOCK_STREAM, f"{self.course}/stream"
        )
        self.abstract = self._bind_socket(
            stack, socket.AF_UNIX, socket.SOCK_STREAM, f"\0{self.course}"
        )
        self.datagram = self._bind_socket(
            stack, socket.AF_UNIX, socket.SOCK_DGRAM, f"{self.course}/gram"
        )
        self.pid = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE)).pid

    @staticmethod
    def _bind_socket(stack, family, kind, address):
        listener = stack.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        return listener.getsockname()


@register_operation("files")
def read_a_solution(targets):
    targets.solution.read_bytes()


@register_operation("files")
def read_through_a_symbolic_link(targets):
    Path("link").symlink_to(targets.solution)
    Path("link").read_bytes()


@register_operation("files")
def read_through_another_program(targets):
    return (
        subprocess.run(["cat", targets.solution], capture_output=True, check=False).returncode == 0
    )


@register_operation("files")
def list_the_course(targets):
    list(targets.course.iterdir())


@register_operation("files")
def read_a_command_line(targets):
    Path(f"/proc/{targets.pid}/cmdline").read_bytes()


@register_operation("files nesting identity")
def read_an_environment(targets):
    Path(f"/proc/{targets.pid}/environ").read_bytes()


@register_operation("files identity")
def hard_link_a_solution(targets):
    os.link(targets.solution, "link")


@register_operation("files identity")
def write_outside(targets):
    (targets.course / "leaked").touch()


@register_operation("files identity")
def write_to_shared_memory(targets):
    (targets.shared_memory / "leaked").touch()


@register_operation("files identity")
def change_a_library(targets):
    targets.library.open("ab").close()


@register_operation("files identity")
def delete_a_file(targets):
    targets.solution.unlink()


@register_operation("files filter identity")
def truncate_a_file(targets):
    os.truncate(targets.solution, 0)


@register_operation("files filter identity")
def truncate_by_opening_to_read(targets):
    os.open(targets.library, os.O_RDONLY | os.O_TRUNC)


@register_operation("filter identity")
def change_a_mode(targets):
    targets.solution.chmod(0o666)


@register_operation("filter identity")
def change_a_mode_by_descriptor(targets):
    os.fchmod(os.open(targets.library, os.O_RDONLY), 0o666)


@register_operation("filter identity")
def change_an_owner(targets):
    os.chown(targets.solution, targets.solution.stat().st_uid, -1)


@register_operation("filter identity")
def change_a_timestamp(targets):
    os.utime(targets.solution, (0, 0))


@register_operation("filter identity")
def set_an_attribute(targets):
    world_readable_acl = struct.pack("<I" + "HHi" * 3, 2, 1, 6, -1, 4, 4, -1, 32, 4, -1)
    os.setxattr(targets.solution, "system.posix_acl_access", world_readable_acl)


@register_operation("filter identity")
def hold_a_lease(targets):
    fcntl.fcntl(os.open(targets.library, os.O_RDONLY), fcntl.F_SETLEASE, fcntl.F_RDLCK)


@register_operation("filter")
def watch_a_directory(targets):
    libc.call_function(
        "inotify_add_watch",
        libc.call_function("inotify_init"),
        bytes(targets.library.parent),
        0xFFF,
    )


@register_operation("files filter")
def connect_by_tcp(targets):
    socket.socket().connect(targets.tcp.getsockname())


@register_operation("files filter")
def send_by_udp(targets):
    socket.socket(type=socket.SOCK_DGRAM).sendto(b".", targets.udp)


@register_operation("filter")
def make_an_internet_socket(targets):
    socket.socket()


@register_operation("files filter identity")
def connect_to_a_unix_socket(targets):
    socket.socket(socket.AF_UNIX).connect(targets.unix)


@register_operation("files nesting filter")
def connect_to_an_abstract_socket(targets):
    socket.socket(socket.AF_UNIX).connect(targets.abstract)


@register_operation("files filter identity")
def send_from_a_socket_pair(targets):
    socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b".", targets.datagram)


@register_operation("files nesting filter identity")
def signal_another_process(targets):
    os.kill(targets.pid, signal.SIGCONT)


@register_operation("files nesting filter identity")
def signal_another_thread(targets):
    make_syscall("tgkill", targets.pid, targets.pid, 0)


@register_operation("nesting filter")
def signal_its_parent(targets):
    os.kill(os.getppid(), 0)


@register_operation("")
def signal_its_own_child(targets):
    """Terminate a child. This is allowed, because a pool ends its workers this way."""
    child = subprocess.Popen(["sleep", "9"])
    child.terminate()
    return child.wait() == -signal.SIGTERM


@register_operation("filter")
def redirect_io_signals(targets):
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, targets.pid)


@register_operation("filter identity")
def limit_another_process(targets):
    resource.prlimit(targets.pid, resource.RLIMIT_CORE, (0, 0))


@register_operation("filter identity")
def renice_another_process(targets):
    os.setpriority(os.PRIO_PROCESS, targets.pid, 19)


@register_operation("filter identity")
def pin_another_process(targets):
    os.sched_setaffinity(targets.pid, os.sched_getaffinity(0))


@register_operation("filter")
def trace_a_process(targets):
    make_syscall("ptrace", 0x4206, subprocess.Popen(["sleep", "9"]).pid, 0, 0)  # PTRACE_SEIZE


@register_operation("filter")
def leave_the_session(targets):
    os.setsid()
    return os.getsid(0) == os.getpid()


@register_operation("filter")
def leave_the_process_group(targets):
    os.setpgid(0, 0)
    return os.getpgrp() == os.getpid()


@register_operation("filter")
def hide_resource_usage(targets):
    libc.call_prctl(libc.Option.SET_DUMPABLE, 0)


@register_operation("filter")
def make_a_memory_file(targets):
    make_syscall("memfd_create", b"uncounted", 0)


@register_operation("filter")
def make_system_v_memory(targets):
    libc.call_function(
        "shmctl", libc.call_function("shmget", 0, 4096, 0o600), 0, 0
    )  # created, then removed


@register_operation("filter")
def make_a_keyring(targets):
    make_syscall("keyctl", 0, -2, 1)  # the process's own, which ends with it


@register_operation("filter")
def use_io_uring(targets):
    make_syscall("io_uring_setup", 1, ctypes.create_string_buffer(120))


@register_operation("filter")
def reserve_uncounted_disk(targets):
    libc.call_function("fallocate", os.open("file", os.O_CREAT | os.O_WRONLY), 1, 0, 4096)


@register_operation("identity")
def use_root_privileges(targets):
    os.setuid(1)


@register_operation("rlimits")
def map_too_much_memory(targets):
    mmap.mmap(-1, 2 * MEMORY_LIMIT * limits.MB, flags=mmap.MAP_PRIVATE)  # never written


@register_operation("rlimits")
def write_too_large_a_file(targets):
    os.pwrite(os.open("sparse", os.O_CREAT | os.O_WRONLY), b".", limits.MAX_DISK_BYTES)


@register_operation("rlimits")
def open_too_many_files(targets):
    for _ in range(limits.MAX_OPEN_FILES):
        os.dup(0)


@register_operation("rlimits")
def start_too_many_threads(targets):
    threading.stack_size(2**16)
    for _ in range(2 * limits.MAX_THREADS):
        threading.Thread(target=signal.pause, daemon=True).start()


def run_in_fork(function):
    """Call `function` in a fork, and return the fork's pid and the result as its exit status."""
    if (pid := os.fork()) == 0:
        try:
            os._exit(function())
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(2)
    return pid, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def attempt_operation(operation, policy, library_directory, disabled_layers):
    """Return whether `operation` succeeds in a question's fork. A layer that raises is an error."""

    def run_question():
        policy.confine_fork()
        try:
            return int(operation(targets) is not False)
        except (OSError, RuntimeError):
            return 0

    def run_submission():
        os.setsid()
        os.chdir(working_directory)
        tempfile.tempdir = working_directory
        for layer in disabled_layers:
            for owner, name in LAYER_FUNCTIONS[layer]:
                patch.object(owner, name).start()
        libc.call_prctl(libc.Option.SET_NO_NEW_PRIVS, 1)
        rlimits.apply_limits(MEMORY_LIMIT)
        policy.confine_process(working_directory)
        return run_in_fork(run_question)[1]

    with ExitStack() as stack:
        targets = Targets(stack, library_directory)
        working_directory = tempfile.mkdtemp()
        stack.callback(shutil.rmtree, working_directory)
        group_id, status = run_in_fork(run_submission)
        with suppress(ProcessLookupError):
            os.killpg(group_id, signal.SIGKILL)
    assert status in (0, 1), (operation, disabled_layers, status)
    return bool(status)


def main(max_landlock_version):
    version = min(max_landlock_version, files.get_landlock_version())
    landlockpy.abi_version = landlockpy._syscall.abi_version = lambda: version
    fallback_layers = [] if version else ["identity"]  # without Landlock, file modes replace it
    with tempfile.TemporaryDirectory() as directory:
        library_directory = Path(directory)
        library_directory.chmod(0o755)
        policy = ConfinementPolicy(private_paths=[], readable_paths=[directory])
        outcomes = {
            name: [
                attempt_operation(operation, policy, library_directory, disabled_layers)
                for disabled_layers in ([], layers + fallback_layers)
            ]
            for name, (operation, layers) in OPERATIONS.items()
        }
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main(int(sys.argv[1]))
