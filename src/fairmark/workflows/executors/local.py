"""Grades on the cores of this machine, in workers forked from one prepared grader."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import TYPE_CHECKING, cast

from fairmark.errors import FairmarkError, WorkerLostError
from fairmark.model.assignment import Assignment
from fairmark.model.result import Result
from fairmark.workflows.executors import Job
from fairmark.workflows.executors.jobs import (
    MAX_ATTEMPTS,
    create_failed_job,
    open_batch_grader,
    run_job,
    serve_jobs,
)

if TYPE_CHECKING:
    from fairmark.grading.grader import Grader


@dataclass(frozen=True)
class LocalExecutor:
    worker_count: int | None = None  # all usable cores by default
    trust: bool = False  # run the submissions unconfined
    private_paths: Sequence[Path] = ()  # what submissions must not read, besides the assignment

    @contextmanager
    def run_jobs(
        self, assignment: Assignment, seed: int, jobs: Iterator[Job], job_count: int
    ) -> Iterator[Iterator[Result]]:
        with open_batch_grader(assignment, seed, self.trust, self.private_paths) as grader:
            if sys.platform != "linux":  # forking is not safe there
                yield (run_job(grader, job) for job in jobs)
                return
            gc.freeze()  # or each worker's first collection would copy every page
            worker_count = self.worker_count or len(os.sched_getaffinity(0))
            with closing(_WorkerPool(grader)) as pool:
                yield pool.run_jobs(jobs, min(worker_count, job_count))


class _WorkerPool:
    """Forked workers that are replaced when they die.

    `concurrent.futures` fails every task when one worker dies, and cannot stop a busy worker.
    """

    def __init__(self, grader: "Grader") -> None:
        self._grader = grader
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}
        self._running_jobs: dict[Connection, Job] = {}
        self._loss_counts: Counter[str] = Counter()  # by student

    def run_jobs(self, jobs: Iterator[Job], worker_count: int) -> Iterator[Result]:
        connections = [self._start_worker() for _ in range(worker_count)]
        for connection, job in zip(connections, jobs, strict=False):
            self._send_job(connection, job)
        while self._running_jobs:
            for connection in cast(list[Connection], wait(list(self._running_jobs))):
                job = self._running_jobs.pop(connection)
                try:
                    response = connection.recv()
                except (EOFError, OSError):
                    self._replace_worker(connection, job)
                    continue
                if isinstance(response, FairmarkError):
                    raise response
                if next_job := next(jobs, None):
                    self._send_job(connection, next_job)
                yield response

    def close(self) -> None:
        for connection in list(self._processes):
            self._terminate_worker(connection)

    def _start_worker(self) -> Connection:
        context = multiprocessing.get_context("fork")
        parent_end, worker_end = context.Pipe()
        process = context.Process(target=self._run_worker, args=(worker_end,))
        process.start()
        worker_end.close()
        self._processes[parent_end] = process
        return parent_end

    def _run_worker(self, connection: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent terminates its workers
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        serve_jobs(self._grader, connection)

    def _send_job(self, connection: Connection, job: Job) -> None:
        self._running_jobs[connection] = job
        with suppress(OSError):  # a dead worker is detected when its connection is read
            connection.send(job)

    def _replace_worker(self, connection: Connection, job: Job) -> None:
        self._terminate_worker(connection)
        self._loss_counts[job.student] += 1
        loss_count = self._loss_counts[job.student]
        if loss_count > 2 * MAX_ATTEMPTS:
            raise WorkerLostError(
                f"A worker died {loss_count} times on student {job.student!r}. "
                "Check that this machine has enough memory."
            )
        retry = job if loss_count < MAX_ATTEMPTS else create_failed_job(job.student)
        self._send_job(self._start_worker(), retry)

    def _terminate_worker(self, connection: Connection) -> None:
        process = self._processes.pop(connection)
        process.kill()
        process.join()
        connection.close()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
