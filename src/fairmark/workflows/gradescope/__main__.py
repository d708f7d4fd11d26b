"""Grades the one submission in a Gradescope container. `run_autograder` starts it."""

import sys
from pathlib import Path

from msgspec.structs import replace

from fairmark.files import write_atomically
from fairmark.formats.native.course import Course
from fairmark.formats.native.loader import load_native_assignment
from fairmark.intake.attempts import Person, SubmissionAttempt
from fairmark.intake.nodes import DiskNode
from fairmark.intake.selection import ExpectedSubmission
from fairmark.intake.unpack import unpack_attempt
from fairmark.model.result import Result
from fairmark.report.gradescope import render_gradescope_results
from fairmark.workflows.executors import Job
from fairmark.workflows.executors.jobs import open_batch_grader, run_job

_DEFAULT_CONTAINER_MB = 768
_RESERVED_MB = 400  # for the grader process, the loaded libraries and the reference
_MIN_MEMORY_LIMIT_MB = 64
_CGROUP_LIMIT_FILES = ("memory.max", "memory/memory.limit_in_bytes")


def grade_container(root: Path) -> Result:
    """Grade `root/submission` on the assignment in `root/source`."""
    course = Course(root / "source/course")
    (slug,) = course.slugs
    assignment = load_native_assignment(course.get_assignment(slug))
    # Code that allocates too much must fail its question before the kernel kills the container.
    available = max(_read_container_memory() - _RESERVED_MB, _MIN_MEMORY_LIMIT_MB)
    assignment = replace(assignment, memory_limit=min(assignment.memory_limit, available))
    seed = int((root / "source/seed").read_text(encoding="ascii"))
    attempt = SubmissionAttempt(Person("submission"), [("", DiskNode(root / "submission"))])
    unpacked = unpack_attempt(attempt, ExpectedSubmission(slug, assignment.stubs))

    private_paths = [root / name for name in ("source", "results", "submission")]
    with open_batch_grader(assignment, seed, False, private_paths) as grader:
        result = run_job(grader, Job("submission", unpacked.submission, note=unpacked.problem))
    return replace(result, notes=[*unpacked.flags, *result.notes])


def _read_container_memory() -> int:
    """Return the container's memory limit in MB."""
    paths = [Path("/sys/fs/cgroup", name) for name in _CGROUP_LIMIT_FILES]
    texts = [path.read_text(encoding="ascii").strip() for path in paths if path.is_file()]
    # An absent limit reads as "max", or as a number near 2**63.
    limits = [int(text) >> 20 for text in texts if text.isdigit() and int(text) < 2**60]
    return min(limits, default=_DEFAULT_CONTAINER_MB)


def main(root: Path) -> None:
    """Write results.json. If this raises, the script's "NOT GRADED" notice stays in its place."""
    result = grade_container(root)
    print(f"{result.assignment}: {result.status}, with seed {result.seed}.")
    write_atomically(root / "results/results.json", render_gradescope_results(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
