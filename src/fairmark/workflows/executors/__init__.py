"""Executors, which grade a stream of jobs on this machine or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Protocol

from msgspec import Struct

from fairmark.model.assignment import Assignment
from fairmark.model.result import Result, SubmissionStatus
from fairmark.model.submission import Submission


class Job(Struct, frozen=True):
    """One student to grade. Without a `submission`, the result has `status` and `note`."""

    student: str
    submission: Submission | None
    status: SubmissionStatus = "unreadable"
    note: str = ""


class Executor(Protocol):
    def run_jobs(
        self, assignment: Assignment, seed: int, jobs: Iterator[Job], job_count: int
    ) -> AbstractContextManager[Iterator[Result]]:
        """Yield one result for each of the `job_count` jobs, in any order."""
