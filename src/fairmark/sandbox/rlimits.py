"""The limits that Linux enforces for each process. `monitor` enforces the sums."""

import resource
from pathlib import Path

from fairmark.sandbox import limits


def apply_limits(memory_limit: int) -> None:
    """Allow this process `memory_limit` MB more than it has now, so that libraries are free."""
    pages = Path("/proc/self/statm").read_bytes().split()
    mapped, data = (int(pages[field]) * resource.getpagesize() for field in (0, 5))
    lower_limit(resource.RLIMIT_DATA, data + memory_limit * limits.MB)
    # Looser, because libraries and threads reserve addresses that they never use.
    lower_limit(resource.RLIMIT_AS, mapped + (2 * memory_limit + 1024) * limits.MB)
    lower_limit(resource.RLIMIT_FSIZE, limits.MAX_DISK_BYTES)
    lower_limit(resource.RLIMIT_NOFILE, limits.MAX_OPEN_FILES)
    lower_limit(resource.RLIMIT_CORE, 0)


def lower_limit(kind: int, value: int) -> None:
    """Set the soft and the hard limit `kind` to `value`, unless the hard limit is lower."""
    _, hard_limit = resource.getrlimit(kind)
    if hard_limit != resource.RLIM_INFINITY:
        value = min(value, hard_limit)
    resource.setrlimit(kind, (value, value))
