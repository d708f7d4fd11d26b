"""Selects the confinement layers that this kernel and this user support, and applies them."""

import resource
from collections.abc import Sequence
from pathlib import Path

from fairmark.sandbox import limits, rlimits
from fairmark.sandbox.confinement import files, identity, signals, syscalls


def find_missing_support(private_paths: Sequence[str]) -> str | None:
    """Return what this machine lacks to confine code and deny it `private_paths`, or else None."""
    if not syscalls.is_seccomp_supported():
        return "this kernel does not filter system calls (seccomp)"
    if files.get_landlock_version():
        return None
    if not identity.find_unused_user_ids():
        return "this kernel has no Landlock (Linux 5.13 or later), and only root can do without it"
    if problem := files.find_file_mode_problem(private_paths):
        return f"this kernel has no Landlock, so confinement relies on file modes, but {problem}"
    return None


class ConfinementPolicy:
    """Denies `private_paths`, and allows reading the installation and `readable_paths`.

    The fork server builds it once, and each child applies it to itself.
    """

    def __init__(self, private_paths: Sequence[str], readable_paths: Sequence[str]) -> None:
        version = files.get_landlock_version()
        self._rules = files.LandlockRules(private_paths, readable_paths) if version else None
        self._identity = identity.ProcessIdentity(bypass_read_modes=bool(version))
        has_own_user = self._identity.has_own_user
        restricts_signals = has_own_user or version >= files.SIGNAL_VERSION
        self._supervisor = None if restricts_signals else signals.SignalSupervisor()
        self._filter = syscalls.SeccompFilter(
            allow_metadata=has_own_user and not self._identity.bypasses_write_modes,
            allow_truncation=version >= files.TRUNCATION_VERSION or not version,
            allow_unix_sockets=version >= files.UNIX_SOCKET_VERSION,
            allow_signals=restricts_signals,
        )
        # RLIMIT_NPROC counts all threads of a user, so for a shared user it is only a last resort.
        self._thread_limit = (
            2 * limits.MAX_THREADS
            if has_own_user
            else _count_system_threads() + 16 * limits.MAX_THREADS
        )

    def confine_process(self, working_directory: str) -> None:
        """Confine this process irreversibly, with write access to `working_directory` only."""
        self._identity.drop_privileges(working_directory)
        rlimits.lower_limit(resource.RLIMIT_NPROC, self._thread_limit)
        if self._rules:
            self._rules.restrict_process(working_directory)
        listener = self._filter.restrict_process()
        if self._supervisor:
            self._supervisor.register_listener(listener)

    def confine_fork(self) -> None:
        """Stop this fork of a confined process from signalling its parent, where Landlock can."""
        if self._rules:
            self._rules.enter_nested_domain()


def _count_system_threads() -> int:
    return int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[2])
