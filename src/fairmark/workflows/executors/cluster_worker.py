"""What runs on a Dask worker.

A Dask worker has threads, so it cannot fork safely. Each thread therefore starts a grader process
of its own, which serves jobs exactly as a local worker does.
"""

import os
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

from msgspec import Struct

from fairmark.errors import FairmarkError, InputError, WorkerLostError
from fairmark.files import write_files
from fairmark.formats import load_assignment
from fairmark.model.result import Result
from fairmark.workflows.executors import Job
from fairmark.workflows.executors.jobs import (
    MAX_ATTEMPTS,
    create_failed_job,
    open_batch_grader,
    serve_jobs,
)
from fairmark.workflows.library_versions import get_library_versions

_IDLE_TIMEOUT_SECONDS = 120  # after a killed run, the solutions must not stay on the worker's disk
_SINGLE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class WorkerConfig(Struct, frozen=True, kw_only=True):
    """Everything that a worker needs, apart from the jobs."""

    run_id: str
    files: dict[str, bytes]  # the assignment's, by POSIX path
    assignment_path: str  # relative to the directory that `files` are written to
    time_limit: float | None
    seed: int
    trust: bool
    library_versions: dict[str, str]


_grader_connections: dict[tuple[str, int], Connection] = {}  # by run id and thread id


def check_versions(expected: dict[str, str]) -> None:
    """Raise InputError unless this machine has the `expected` library versions."""
    actual = get_library_versions()
    differences = [
        f"{name} {actual.get(name)}, not {version}"
        for name, version in expected.items()
        if actual.get(name) != version
    ]
    if differences:
        raise InputError(
            f"A worker on {socket.gethostname()} has {'; '.join(differences)}. "
            "Its scores could differ: install the same versions on every machine."
        )


def grade_job(config: WorkerConfig, job: Job) -> Result:
    """Send `job` to this thread's grader process, which is restarted if it has died."""
    key = config.run_id, threading.get_ident()
    for attempt in [*[job] * MAX_ATTEMPTS, create_failed_job(job.student)]:
        try:
            if key not in _grader_connections:
                _grader_connections[key] = _start_grader_process(config)
            _grader_connections[key].send(attempt)
            response: Result | FairmarkError = _grader_connections[key].recv()
        except (EOFError, ConnectionError):
            _grader_connections.pop(key, None)
            continue
        if isinstance(response, FairmarkError):
            raise response
        return response
    raise WorkerLostError(
        f"The grader process on {socket.gethostname()} died {MAX_ATTEMPTS + 1} times. "
        "See that worker's log."
    )


def stop_graders(run_id: str) -> None:
    """Close the connections of `run_id`, which makes each grader process clean up and exit."""
    for key in [key for key in _grader_connections if key[0] == run_id]:
        del _grader_connections[key]


def _start_grader_process(config: WorkerConfig) -> Connection:
    check_versions(config.library_versions)
    worker_end, grader_end = Pipe()
    with grader_end:
        code = f"from {__name__} import run_grader; run_grader({grader_end.fileno()})"
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            stdin=subprocess.DEVNULL,
            pass_fds=[grader_end.fileno()],
            env=os.environ | _SINGLE_THREAD,
        )
    threading.Thread(target=process.wait, daemon=True).start()  # reaps it
    worker_end.send(config)
    return worker_end


def run_grader(descriptor: int) -> None:
    """Run a grader process, which reads its WorkerConfig and then jobs from `descriptor`."""
    with (
        suppress(EOFError, ConnectionError, KeyboardInterrupt),
        Connection(descriptor) as connection,
        tempfile.TemporaryDirectory(prefix="fairmark-course-") as directory,
    ):
        config: WorkerConfig = connection.recv()
        root = Path(directory)
        write_files(root, config.files)
        try:
            assignment = load_assignment(root / config.assignment_path, config.time_limit)
            with open_batch_grader(assignment, config.seed, config.trust, [root]) as grader:
                serve_jobs(grader, connection, _IDLE_TIMEOUT_SECONDS)
        except FairmarkError as error:
            connection.recv()
            connection.send(error)
