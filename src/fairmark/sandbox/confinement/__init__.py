"""Removes from a process every privilege that a submission must not have.

| module     | restricts                                                |
|------------|----------------------------------------------------------|
| `files`    | what can be read and written (Landlock)                  |
| `syscalls` | sockets, other processes and file metadata (seccomp)     |
| `identity` | root's capabilities; under root, it assigns a user id    |
| `signals`  | signals, where neither Landlock nor a user id does       |

`policy` combines them. This module can be imported on any platform; the others need Linux.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from fairmark.errors import InputError


def get_unsupported_reason(private_paths: Sequence[Path] = ()) -> str | None:
    """Return why this machine cannot confine code and deny it `private_paths`, or else None."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        from fairmark.sandbox.confinement.policy import find_missing_support
    except RuntimeError:  # pyseccomp raises this when its C library is missing
        return "libseccomp is not installed"
    return find_missing_support([str(path.resolve()) for path in private_paths])


def require_support(private_paths: Sequence[Path] = ()) -> None:
    """Raise InputError unless this machine can confine code and deny it `private_paths`."""
    if reason := get_unsupported_reason(private_paths):
        raise InputError(
            f"This machine cannot confine submissions: {reason}. They could read the solutions "
            "and your files. Grade in a container (see the Dockerfile) or, on Windows, in WSL 2; "
            "or pass --trust if you trust this code."
        )
