"""What a worker does with each job, on this machine or another."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from fairmark.errors import FairmarkError, WorkerLostError
from fairmark.model.assignment import Assignment
from fairmark.model.result import Result
from fairmark.workflows.executors import Job

if TYPE_CHECKING:
    from fairmark.grading.grader import Grader

MAX_ATTEMPTS = 4


@contextmanager
def open_batch_grader(
    assignment: Assignment, seed: int, trust: bool, private_paths: Sequence[Path]
) -> Iterator["Grader"]:
    """Yield a grader that is prepared for a batch. With `trust`, submissions run unconfined."""
    from fairmark.grading.grader import Grader  # a rerun that grades nothing must not import NumPy

    with Grader(assignment, seed=seed, confined=not trust, private_paths=private_paths) as grader:
        for attempt in range(1, MAX_ATTEMPTS + 1):
            try:
                grader.prepare_batch()
                break
            except WorkerLostError:
                if attempt == MAX_ATTEMPTS:
                    raise
        yield grader


def run_job(grader: "Grader", job: Job) -> Result:
    """Grade `job`. A defect in fairmark gives the status "error", and the batch continues."""
    if job.submission is None:
        return grader.create_empty_result(job.student, job.status, job.note)
    for _ in range(MAX_ATTEMPTS):
        try:
            result = grader.grade_submission(job.submission, job.student)
            # A result that cannot be serialised fails here, where it affects one student only.
            return msgspec.json.decode(msgspec.json.encode(result), type=Result)
        except WorkerLostError:
            continue
        except FairmarkError:
            raise
        except Exception as error:
            traceback.print_exc()  # not in the note, which the student sees
            note = f"fairmark failed on this submission, with {type(error).__name__}."
            return grader.create_empty_result(job.student, "error", note)
    return run_job(grader, create_failed_job(job.student))


def create_failed_job(student: str) -> Job:
    """Return the job that records an error for `student` after the last attempt."""
    note = f"The grading process died on each of {MAX_ATTEMPTS} attempts."
    return Job(student, None, "error", note)


def serve_jobs(grader: "Grader", connection: Connection, idle_timeout: float | None = None) -> None:
    """Answer each job on `connection`, until it closes or is idle for `idle_timeout` seconds."""
    with suppress(EOFError, ConnectionError):
        while connection.poll(idle_timeout):
            job = connection.recv()
            try:
                connection.send(run_job(grader, job))
            except FairmarkError as error:
                connection.send(error)
