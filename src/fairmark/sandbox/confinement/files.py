"""The paths that a submission may read and write. Landlock denies every other path."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import landlockpy
from landlockpy import AccessFS, AccessNet, Ruleset, Scope

# The first Landlock version that restricts each kind of operation.
TRUNCATION_VERSION = 3
SIGNAL_VERSION = 6
UNIX_SOCKET_VERSION = 9

_READ_FILE_ACCESS = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ_DIRECTORY_ACCESS = _READ_FILE_ACCESS | AccessFS.READ_DIR
_NULL_DEVICE_ACCESS = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_WORKING_DIRECTORY_ACCESS = ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
_SCOPES = Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET

_PREFIX_PATTERNS = ("bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg", "*-conda-linux-gnu")
_SYSTEM_PATHS = """
    /bin /lib /lib64 /usr/share /nix/store
    /etc/ld.so.cache /etc/localtime /etc/fonts /etc/mime.types /etc/os-release
    /dev/zero /dev/random /dev/urandom
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup/cpu.max
    /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""
_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[2]


def get_landlock_version() -> int:
    """Return the kernel's Landlock version, or 0 if it has none or a container forbids it."""
    try:
        return landlockpy.abi_version()
    except OSError:
        return 0


class LandlockRules:
    """Allows reading the installation and `readable_paths`, except for `private_paths` in them."""

    def __init__(self, private_paths: Sequence[str], readable_paths: Sequence[str]) -> None:
        denied = [Path(path).resolve() for path in private_paths]
        roots = {
            path.resolve()
            for path in (*_list_installation_paths(denied), *map(Path, readable_paths))
        }
        allowed = {path for root in roots if root.exists() for path in _exclude_paths(root, denied)}
        self._grants = [
            (str(path), _READ_DIRECTORY_ACCESS if path.is_dir() else _READ_FILE_ACCESS)
            for path in sorted(allowed)
            if allowed.isdisjoint(path.parents)
        ]
        self._grants.append((os.devnull, _NULL_DEVICE_ACCESS))
        # Importing a package lists its parent directory.
        if not _contains_any_path(_PACKAGE_DIRECTORY.parent, denied):
            self._grants.append((str(_PACKAGE_DIRECTORY.parent), AccessFS.READ_DIR))
        self._supports_scopes = get_landlock_version() >= SIGNAL_VERSION

    def restrict_process(self, working_directory: str) -> None:
        """Apply the rules to this process, with write access to `working_directory` only."""
        with Ruleset(scoped=_SCOPES) as ruleset:
            for path, access in self._grants:
                ruleset.allow_path(path, access)
            ruleset.allow_path(working_directory, _WORKING_DIRECTORY_ACCESS)
            ruleset.restrict()

    def enter_nested_domain(self) -> None:
        """Enter a domain inside the current one, so that this process cannot signal its parent."""
        if self._supports_scopes:
            # Every Landlock layer denies moving a file between directories unless it grants REFER.
            with Ruleset(
                handled_fs=AccessFS.REFER, handled_net=AccessNet.NONE, scoped=_SCOPES
            ) as ruleset:
                ruleset.allow_path("/", AccessFS.REFER)
                ruleset.restrict()


def find_file_mode_problem(private_paths: Sequence[str]) -> str | None:
    """Return why file modes alone cannot confine another user, or None if they can.

    That user must be able to read Python and fairmark, and none of `private_paths`.
    """
    for required in (Path(os.__file__).parent, Path(sys.prefix), _PACKAGE_DIRECTORY):
        if not _is_world_accessible(required):
            return f"other users cannot read {required}: install Python and fairmark where they can"
    if not _is_world_accessible(Path(tempfile.gettempdir())):
        return f"other users cannot enter {tempfile.gettempdir()}: set TMPDIR to /tmp"
    for path in map(Path, private_paths):
        if _is_world_accessible(path):
            return f"every user can read {path}: run chmod o-rwx on it"
    return None


def _list_installation_paths(denied: list[Path]) -> Iterator[Path]:
    """Yield the paths that Python needs. Omit import paths that overlap one of `denied`."""
    yield _PACKAGE_DIRECTORY
    yield from map(Path, _SYSTEM_PATHS.split())
    # Never a whole prefix: after `python -m venv .`, the course directory is a prefix.
    for prefix in {sys.prefix, sys.base_prefix, "/usr", "/usr/local"}:
        for pattern in _PREFIX_PATTERNS:
            yield from Path(prefix).glob(pattern)
    for entry in (Path(entry).resolve() for entry in sys.path if entry):
        overlaps = _contains_any_path(entry, denied) or any(map(entry.is_relative_to, denied))
        if not overlaps or entry.name in ("site-packages", "dist-packages"):
            yield entry


def _contains_any_path(directory: Path, paths: list[Path]) -> bool:
    return any(path.is_relative_to(directory) for path in paths)


def _exclude_paths(root: Path, denied: list[Path]) -> Iterator[Path]:
    """Yield paths that cover all of `root` except `denied`. Landlock has no rule that denies."""
    if not _contains_any_path(root, denied):
        yield root
    elif root not in denied:
        for child in root.iterdir():
            if not child.is_symlink():
                yield from _exclude_paths(child, denied)


def _is_world_accessible(path: Path) -> bool:
    """Return whether file modes let any user read the file, or enter the directory, `path`."""
    path = path.resolve()
    return all(
        component.stat().st_mode & (stat.S_IXOTH if component.is_dir() else stat.S_IROTH)
        for component in (path, *path.parents)
        if component.exists()
    )
