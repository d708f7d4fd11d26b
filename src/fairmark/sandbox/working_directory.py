"""A program's working directory, which is restored after each fork has used it.

The sandboxed process does this itself, so a link left there cannot mislead a privileged process.
"""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

# A file's inode, size and change time; None for a directory.
_FileStamp = tuple[int, int, int] | None
_DESCRIPTORS = range(3, 32)  # of the files that top-level code may have left open


class WorkingDirectory:
    """The current directory, filled with `files` by relative POSIX path."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._path = os.getcwd()  # noqa: PTH109
        self._stamps: dict[str, _FileStamp] | None = None
        self._offsets: dict[int, int] = {}  # by file descriptor
        for name, content in files.items():
            path = Path(name)
            with suppress(OSError):  # a name that clashes with another must not stop the rest
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)

    def save_snapshot(self) -> None:
        """Record the files, and the offsets of open files, which a fork shares with its parent."""
        with suppress(OSError):
            self._stamps = self._scan_files(None)
        for descriptor in _DESCRIPTORS:
            try:  # noqa: SIM105
                self._offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
            except OSError:
                pass

    def restore_snapshot(self) -> bool:
        """Remove the files added since the snapshot, and return whether it then matches."""
        if self._stamps is None:
            return False
        try:
            for descriptor, offset in self._offsets.items():
                os.lseek(descriptor, offset, os.SEEK_SET)
            stamps = self._scan_files(self._stamps)
            for path in stamps.keys() - self._stamps.keys():
                remove = shutil.rmtree if stamps.pop(path) is None else os.unlink
                remove(path)
        except (OSError, RecursionError):
            return False
        return stamps == self._stamps

    def _scan_files(self, known: Mapping[str, _FileStamp] | None) -> dict[str, _FileStamp]:
        """Stamp every file. Descend only into the directories in `known`, if that is given."""
        stamps: dict[str, _FileStamp] = {}
        directories = [self._path]
        for directory in directories:
            with os.scandir(directory) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        stamps[entry.path] = None
                        if known is None or entry.path in known:
                            directories.append(entry.path)
                    else:
                        status = entry.stat(follow_symlinks=False)
                        stamps[entry.path] = (status.st_ino, status.st_size, status.st_ctime_ns)
        return stamps
