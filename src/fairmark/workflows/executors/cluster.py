"""Grades on a Dask cluster, which needs no shared file system. This is the client's side."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from fairmark.errors import InputError, WorkerLostError
from fairmark.model.assignment import Assignment
from fairmark.model.result import Result
from fairmark.workflows.executors import Job, cluster_worker
from fairmark.workflows.executors.cluster_worker import WorkerConfig
from fairmark.workflows.executors.jobs import create_failed_job
from fairmark.workflows.library_versions import get_library_versions

CONNECT_TIMEOUT_SECONDS = 20  # for the scheduler, and again for its first worker
_QUEUED_JOBS_PER_THREAD = 3  # keeps the workers busy, while the other submissions stay on disk


@dataclass(frozen=True)
class DaskExecutor:
    address: str  # of the scheduler
    trust: bool = False  # run the submissions unconfined

    @contextmanager
    def run_jobs(
        self, assignment: Assignment, seed: int, jobs: Iterator[Job], job_count: int
    ) -> Iterator[Iterator[Result]]:
        source = assignment.source
        config = WorkerConfig(
            run_id=secrets.token_hex(8),
            files=source.read_files(),
            assignment_path=source.path.relative_to(source.root).as_posix(),
            time_limit=source.time_limit,
            seed=seed,
            trust=self.trust,
            library_versions=get_library_versions(),
        )
        with _connect_client(self.address) as client:
            client.run(cluster_worker.check_versions, config.library_versions)
            try:
                yield _collect_results(client, config, jobs)
            finally:
                with suppress(OSError, RuntimeError):
                    client.run(cluster_worker.stop_graders, config.run_id, on_error="ignore")


def _connect_client(address: str) -> Any:
    try:
        import distributed
    except ImportError as error:
        raise InputError("--scheduler needs Dask: install fairmark[cluster].") from error
    client_type: Any = distributed.Client
    try:
        client = client_type(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    try:
        client.wait_for_workers(1, timeout=CONNECT_TIMEOUT_SECONDS)
    except TimeoutError as error:
        client.close()
        raise InputError(
            f"The scheduler at {address} has no workers (timeout {CONNECT_TIMEOUT_SECONDS} s). "
            "Start one."
        ) from error
    return client


def _collect_results(client: Any, config: WorkerConfig, jobs: Iterator[Job]) -> Iterator[Result]:
    import distributed

    # A task, not scattered data, so that the scheduler can recompute it when a worker is lost.
    shared_config = client.submit(_return_config, config, key=f"fairmark-config-{config.run_id}")
    as_completed: Any = distributed.as_completed
    completed = as_completed(loop=client.loop)
    pending_jobs: dict[Any, Job] = {}  # by future

    def submit_job(job: Job) -> None:
        key = f"fairmark-grade-{secrets.token_hex(8)}"
        future = client.submit(cluster_worker.grade_job, shared_config, job, key=key)
        pending_jobs[future] = job
        completed.add(future)

    def fill_queue() -> None:
        capacity = _QUEUED_JOBS_PER_THREAD * max(sum(client.nthreads().values()), 1)
        for job in islice(jobs, max(capacity - len(pending_jobs), 0)):
            submit_job(job)

    try:
        fill_queue()
        for future in completed:
            job = pending_jobs.pop(future)
            try:
                result = future.result()
            except distributed.KilledWorker as error:
                if job.submission is None:
                    raise WorkerLostError(
                        f"The cluster's workers died repeatedly on student {job.student!r}."
                    ) from error
                submit_job(create_failed_job(job.student))
                continue
            fill_queue()
            yield result
    except (distributed.CancelledError, OSError) as error:
        raise WorkerLostError("Lost the scheduler. Run this again to continue.") from error


def _return_config(config: WorkerConfig) -> WorkerConfig:
    return config
