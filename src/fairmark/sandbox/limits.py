"""What one submission may use, over all its processes. docs/safety.md states the same figures.

The assignment sets the limits on time and memory, and `values.codec` those on one reply.
"""

from fairmark.model.execution_error import ExecutionError

MB = 2**20

MAX_DISK_BYTES = 512 * MB
MAX_FILES = 10_000
MAX_OPEN_FILES = 256  # in each process
MAX_PROCESSES = 64
MAX_THREADS = 256
MAX_REPLY_BYTES = 512 * MB  # of all replies in one check, as the grader process holds them

DISK_FULL_SUMMARY = f"wrote more than its {MAX_DISK_BYTES // MB} MB of disk"


def check_process_counts(process_tree: dict[int, list[int]]) -> None:
    """Raise ExecutionError if `process_tree` has too many processes or threads."""
    if len(process_tree) > MAX_PROCESSES:
        raise ExecutionError("cap", f"started more than {MAX_PROCESSES} processes")
    if sum(map(len, process_tree.values())) > MAX_THREADS:
        raise ExecutionError("cap", f"started more than {MAX_THREADS} threads")
