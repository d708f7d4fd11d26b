"""Run `otter run` on each submission in a fork, so that otter is imported only once.

Usage, in the peers' environment: `python run_otter_batch.py ZIP (SUBMISSION OUTPUT_DIRECTORY)...`.
"""

import multiprocessing
import os
import resource
import sys
from pathlib import Path

import nbconvert.preprocessors  # noqa: F401  (otter would import it in each fork)
from otter.cli import cli

CPU_LIMIT_SECONDS = 10  # per process, because otter has no timeout for an infinite loop


def run_otter(archive: str, submission_file: str, output_directory: str) -> None:
    """Grade `submission_file` with `archive`, writing results and a log to `output_directory`."""
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT_SECONDS, CPU_LIMIT_SECONDS))
    os.chdir(output_directory)
    with Path("otter.log").open("wb") as log_file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log_file.fileno(), stream.fileno())
    cli(["run", "--autograder", archive, "--output-dir", output_directory, submission_file])


if __name__ == "__main__":
    archive, *arguments = sys.argv[1:]
    for paths in zip(arguments[::2], arguments[1::2], strict=True):
        process = multiprocessing.get_context("fork").Process(
            target=run_otter, args=(archive, *paths)
        )
        process.start()
        process.join()
