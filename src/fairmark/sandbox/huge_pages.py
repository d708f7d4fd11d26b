"""Makes a process cheaper to fork. The cost of a fork and of an exit grows with the page count."""

from contextlib import suppress
from pathlib import Path

from fairmark.sandbox.confinement import libc

_HUGE_PAGE_BYTES = 2**21
_MADV_COLLAPSE = 25  # since Linux 6.1


def collapse_heap() -> None:
    """Ask the kernel to back this process's anonymous memory with huge pages."""
    size = _HUGE_PAGE_BYTES
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, mode, _, _, _, *name = line.split()
        if mode == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = (int(address, 16) for address in span.split(b"-"))
            for page in range(start + -start % size, end - size + 1, size):
                with suppress(OSError):
                    libc.call_function("madvise", page, size, _MADV_COLLAPSE)
