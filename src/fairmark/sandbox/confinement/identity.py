"""Drops root's privileges. Under root, each submission runs as a user that owns nothing else."""

import ctypes
import os
from pathlib import Path

from fairmark.sandbox.confinement import libc
from fairmark.sandbox.confinement.libc import Option

# From linux/capability.h, linux/securebits.h and linux/prctl.h.
_CHOWN, _DAC_OVERRIDE, _DAC_READ_SEARCH, _KILL, _SETGID, _SETUID, _SETPCAP = 0, 1, 2, 5, 6, 7, 8
_CAPABILITY_VERSION_3 = 0x20080522
_NO_SETUID_FIXUP = 1 << 2
_AMBIENT_RAISE = 2

_CapabilityHeader = ctypes.c_uint32 * 2
# The effective, permitted and inheritable sets: their low words, and then their high words.
_CapabilitySets = ctypes.c_uint32 * 6


def find_unused_user_ids() -> range:
    """Return ids that this process may switch to and that no account is likely to have.

    The range is empty unless this process has root's capabilities.
    """
    if not _has_capabilities(_CHOWN, _DAC_OVERRIDE, _KILL, _SETGID, _SETUID, _SETPCAP):
        return range(0)
    lines = Path("/proc/self/uid_map").read_text(encoding="ascii").splitlines()
    count, first = max((int(count), int(first)) for first, _, count in map(str.split, lines))
    if count < 2**15:
        return range(0)
    # Below `nobody` in a rootless container; elsewhere, above the ranges that containers are given.
    end = first + min(count, 2**31) - 8
    return range(end - min(count // 2, 2**24), end)


class ProcessIdentity:
    """The user id and the capabilities of a confined process.

    With `bypass_read_modes`, the new user keeps a capability that overrides file modes, so that it
    can read a Python under /root. Landlock must then restrict what it reads.
    """

    def __init__(self, *, bypass_read_modes: bool) -> None:
        self._user_ids = find_unused_user_ids()
        self._kept_capability: int | None = None
        if self._user_ids and bypass_read_modes:
            # By default Docker grants only CAP_DAC_OVERRIDE, the broader of the two.
            can_read_only = _has_capabilities(_DAC_READ_SEARCH)
            self._kept_capability = _DAC_READ_SEARCH if can_read_only else _DAC_OVERRIDE
        self.has_own_user = bool(self._user_ids)
        self.bypasses_write_modes = self._kept_capability == _DAC_OVERRIDE
        # Process ids repeat across containers, which would then share one user's process limit.
        self._user_id_offset = Path("/proc/self/ns/pid").stat().st_ino * 7919

    def drop_privileges(self, working_directory: str) -> None:
        """Drop capabilities. Under root, also become a new user that owns `working_directory`."""
        if self._user_ids:
            index = (self._user_id_offset + os.getpid()) % len(self._user_ids)
            _switch_user(self._user_ids[index], working_directory)
        mask = 0 if self._kept_capability is None else 1 << self._kept_capability
        header = _CapabilityHeader(_CAPABILITY_VERSION_3, 0)
        libc.call_function("capset", header, _CapabilitySets(mask, mask, mask))
        if self._kept_capability is not None:
            libc.call_prctl(Option.CAP_AMBIENT, _AMBIENT_RAISE, self._kept_capability)
        libc.call_prctl(Option.SET_DUMPABLE, 1)  # the grader process reads its usage from /proc
        libc.call_prctl(Option.SET_NO_NEW_PRIVS, 1)


def _has_capabilities(*capabilities: int) -> bool:
    sets = _CapabilitySets()
    libc.call_function("capget", _CapabilityHeader(_CAPABILITY_VERSION_3, 0), sets)
    return all(sets[0] >> capability & 1 for capability in capabilities)


def _switch_user(user_id: int, working_directory: str) -> None:
    """Give `working_directory` to `user_id`, and switch to that user and group."""
    for directory, _, file_names in os.walk(working_directory):
        for path in (directory, *(f"{directory}/{name}" for name in file_names)):
            os.lchown(path, user_id, user_id)
    # The switch then keeps the capabilities, and the caller chooses which of them to drop.
    libc.call_prctl(Option.SET_SECUREBITS, _NO_SETUID_FIXUP)
    os.setgroups([])
    os.setresgid(user_id, user_id, user_id)
    os.setresuid(user_id, user_id, user_id)
