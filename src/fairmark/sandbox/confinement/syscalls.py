"""The system calls that a submission may make. Any other, present or future, fails with ENOSYS."""

import ctypes
import errno
import fcntl
import os
import socket
import tempfile
import termios
from collections.abc import Iterator

import pyseccomp
from pyseccomp import ALLOW, ERRNO, MASKED_EQ, NOTIFY, Arg

from fairmark.sandbox.confinement import libc
from fairmark.sandbox.confinement.libc import Option

# These affect only the caller, or what Landlock and file modes already restrict.
_ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile splice
    copy_file_range close close_range dup dup2 dup3 pipe pipe2 creat ftruncate fsync fdatasync
    flock fadvise64 stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink
    unlinkat rename renameat renameat2 link linkat symlink symlinkat mknod mknodat
    brk mmap munmap mremap mprotect madvise msync mincore membarrier get_mempolicy mbind
    fork vfork execve execveat exit exit_group wait4 waitid arch_prctl set_tid_address
    set_robust_list rseq futex futex_waitv restart_syscall sched_yield
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack signalfd4 pause alarm getitimer setitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times timerfd_create timerfd_settime
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 sendto sendmsg recvfrom recvmsg shutdown getsockname
    getpeername getsockopt setsockopt
    getpid gettid getppid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid
    getgroups getrlimit setrlimit getrusage getpriority getcpu getrandom uname sysinfo
    setuid setgid setresuid setresgid
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max
    sched_get_priority_min landlock_create_ruleset landlock_add_rule landlock_restrict_self
"""
_METADATA_CALLS = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
"""
# Callers have a fallback for these when they fail with EOPNOTSUPP.
_UNSUPPORTED_CALLS = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
"""
# Not F_SETOWN, which directs signals at any process, nor F_SETLEASE, which blocks a file's users.
_FCNTL_COMMANDS = """
    F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL F_GETLK F_SETLK F_SETLKW F_GETPIPE_SZ
"""
_IOCTL_REQUESTS = "TCGETS TIOCGWINSZ FIONREAD FIONBIO FIOCLEX FIONCLEX"
_PRCTL_OPTIONS = "SET_PDEATHSIG GET_DUMPABLE SET_NAME GET_NAME SET_CHILD_SUBREAPER SET_NO_NEW_PRIVS"

# From linux/sched.h and linux/seccomp.h.
_CLONE_NAMESPACES_OR_PARENT = 0x7E028000
_SET_MODE_FILTER, _GET_ACTION_AVAIL, _NEW_LISTENER = 1, 2, 1 << 3
_SECCOMP_CALL = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, "seccomp")

# An action, the names of the calls that it applies to, and the conditions on their arguments.
_Rule = tuple[int, str, tuple[Arg, ...]]


class _BpfProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def is_seccomp_supported() -> bool:
    """Return whether this kernel can filter system calls."""
    action = ctypes.byref(ctypes.c_uint32(ALLOW))
    try:
        libc.call_function("syscall", _SECCOMP_CALL, _GET_ACTION_AVAIL, 0, action)
    except OSError:
        return False
    return True


class SeccompFilter:
    """A compiled filter. Set an `allow_` parameter only if another layer restricts those calls.

    Without `allow_signals`, each signal waits for the decision of a `SignalSupervisor`.
    """

    def __init__(
        self,
        *,
        allow_metadata: bool,
        allow_truncation: bool,
        allow_unix_sockets: bool,
        allow_signals: bool,
    ) -> None:
        rules = pyseccomp.SyscallFilter(ERRNO(errno.ENOSYS))
        for action, names, conditions in (
            *_list_process_rules(allow_signals),
            *_list_file_rules(allow_metadata, allow_truncation),
            *_list_socket_rules(allow_unix_sockets),
        ):
            for name in names.split():
                number = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name)
                if number >= 0:  # otherwise this architecture has no such call
                    rules.add_rule(action, number, *conditions)
        rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, 2)  # a binary search tree, which loads faster
        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            bytecode = file.read()
        self._program = _BpfProgram(len(bytecode) // 8, bytecode)
        self._flags = 0 if allow_signals else _NEW_LISTENER

    def restrict_process(self) -> int:
        """Apply the filter to this process. Return its listener descriptor if it has one, or 0."""
        program = ctypes.byref(self._program)
        return libc.call_function("syscall", _SECCOMP_CALL, _SET_MODE_FILTER, self._flags, program)


def _match_argument(index: int, value: int, mask: int = 0xFFFFFFFF) -> Arg:
    """Return the condition that the bits `mask` of the argument at `index` equal `value`."""
    return Arg(index, MASKED_EQ, mask, value)


def _list_process_rules(allow_signals: bool) -> Iterator[_Rule]:
    yield ALLOW, _ALLOWED_CALLS, ()
    yield ALLOW, "clone", (_match_argument(0, 0, _CLONE_NAMESPACES_OR_PARENT),)
    yield ALLOW, "prlimit64 sched_setaffinity", (_match_argument(0, 0),)
    yield ALLOW, "setpriority", (_match_argument(0, os.PRIO_PROCESS), _match_argument(1, 0))
    yield ALLOW if allow_signals else NOTIFY, "kill tgkill", ()
    # These succeed and do nothing, so that one signal to the process group kills every process.
    yield ERRNO(0), "setsid setpgid", ()
    for name in _PRCTL_OPTIONS.split():
        yield ALLOW, "prctl", (_match_argument(0, Option[name]),)


def _list_file_rules(allow_metadata: bool, allow_truncation: bool) -> Iterator[_Rule]:
    yield ALLOW if allow_metadata else ERRNO(errno.EPERM), _METADATA_CALLS, ()
    yield ERRNO(errno.EOPNOTSUPP), _UNSUPPORTED_CALLS, ()
    for name in _FCNTL_COMMANDS.split():
        yield ALLOW, "fcntl", (_match_argument(1, getattr(fcntl, name)),)
    for name in _IOCTL_REQUESTS.split():
        yield ALLOW, "ioctl", (_match_argument(1, getattr(termios, name)),)
    if allow_truncation:
        yield ALLOW, "open openat truncate", ()
        return
    # O_TRUNC also empties a file that is opened read-only, so it is allowed only for writing.
    for name, flags_index in (("open", 1), ("openat", 2)):
        yield ALLOW, name, (_match_argument(flags_index, 0, os.O_TRUNC),)
        yield ALLOW, name, (_match_argument(flags_index, os.O_WRONLY, os.O_ACCMODE),)
        yield ALLOW, name, (_match_argument(flags_index, os.O_RDWR, os.O_ACCMODE),)


def _list_socket_rules(allow_unix_sockets: bool) -> Iterator[_Rule]:
    is_unix = _match_argument(0, socket.AF_UNIX)
    if allow_unix_sockets:
        yield ALLOW, "socket socketpair", (is_unix,)
        yield ERRNO(errno.EACCES), "socket", (Arg(0, pyseccomp.NE, socket.AF_UNIX),)
        yield ALLOW, "bind listen accept accept4 connect", ()
    else:  # stream pairs only, because a datagram socket can send to any address
        yield ALLOW, "socketpair", (is_unix, _match_argument(1, socket.SOCK_STREAM, 0xF))
        yield ERRNO(errno.EACCES), "socket", ()
