"""Run `otter run` and `fairmark grade`, and read their scores into one structure."""

import hashlib
import json
import re
import subprocess
import sys
from itertools import chain
from pathlib import Path

import click
import msgspec
from msgspec import Struct

from benchmarks.peers import run_peer
from fairmark.model.result import Result

# Errors in otter's log that the submission caused, which mean a score of 0.
_SUBMISSION_ERRORS = rb"DeadKernelError|NoSuchKernel|OtterRuntimeError"
# The start of a message that fairmark adds, which is not one of the instructor's.
_FAIRMARK_NOTE_PREFIX = "This question gives its points only"
TIME_LIMIT_SECONDS = 2  # per question, in fairmark


class Scores(Struct):
    """What one grader gave one submission."""

    total: float
    questions: dict[str, tuple[float, float]] = {}  # score and maximum; empty if grading failed
    messages: dict[str, list[str]] = {}  # the instructor's, for success and failure

    def __str__(self) -> str:
        details = ", ".join(f"{q} {a:g}/{b:g}" for q, (a, b) in sorted(self.questions.items()))
        return f"{self.total:g} ({details or 'not graded'})"


def grade_with_otter(
    archive: Path, submission_files: list[Path], cache_directory: Path
) -> list[Scores]:
    """Return the scores that the autograder `archive` gives each of `submission_files`.

    otter is slow, so it grades only the files that have no result in `cache_directory`.
    """
    result_directories = {file: cache_directory / _hash_file(file) for file in submission_files}
    uncached = [pair for pair in result_directories.items() if _read_otter_scores(pair[1]) is None]
    if uncached:
        for _, directory in uncached:
            directory.mkdir(parents=True, exist_ok=True)
        script_file = Path(__file__).with_name("run_otter_batch.py")
        run_peer("python", "-P", script_file, archive, *chain(*uncached), cwd=cache_directory)
    scores = [_read_otter_scores(directory) for directory in result_directories.values()]
    if None in scores:
        log_file = result_directories[submission_files[scores.index(None)]] / "otter.log"
        raise click.ClickException(f"otter failed with an internal error: see {log_file}")
    return scores


def _hash_file(file: Path) -> str:
    return hashlib.sha256(file.name.encode() + file.read_bytes()).hexdigest()[:16]


def _read_otter_scores(directory: Path) -> Scores | None:
    """Read the scores in `directory`. Return None if otter has not run there, or crashed."""
    results_file, log_file = directory / "results.json", directory / "otter.log"
    if not results_file.exists():
        submission_failed = log_file.exists() and re.search(
            _SUBMISSION_ERRORS, log_file.read_bytes()
        )
        return Scores(0) if submission_failed else None
    results = json.loads(results_file.read_bytes())
    tests = [test for test in results["tests"] if "score" in test]
    return Scores(
        _round_points(results.get("score", sum(test["score"] for test in tests))),
        {t["name"]: (_round_points(t["score"]), _round_points(t["max_score"])) for t in tests},
        {t["name"]: sorted(re.findall(r" message: (.*)", t["output"])) for t in tests},
    )


def grade_with_fairmark(
    autograder: Path, class_directory: Path, output_directory: Path
) -> dict[str, Scores]:
    """Grade `class_directory` into `output_directory`, and return the scores by student id."""
    command = [sys.executable, "-m", "fairmark", "grade", autograder, class_directory]
    command += ["--out", output_directory, "--time-limit", str(TIME_LIMIT_SECONDS), "--jobs", "1"]
    process = subprocess.run(command, capture_output=True, encoding="utf-8")
    if process.returncode:
        raise click.ClickException(
            f"fairmark failed on {autograder}:\n{process.stdout}{process.stderr}"
        )
    files = output_directory.glob("results/*.json")
    return {
        f.stem: _extract_scores(msgspec.json.decode(f.read_bytes(), type=Result)) for f in files
    }


def _extract_scores(result: Result) -> Scores:
    scores = Scores(_round_points(result.score))
    for question in result.questions if result.status == "graded" else []:
        scores.questions[question.id] = (
            _round_points(question.score),
            _round_points(question.max_score),
        )
        messages = (
            c.message if c.score or c.status == "passed" else c.hint for c in question.checks
        )
        scores.messages[question.id] = sorted(
            m for m in messages if m and not m.startswith(_FAIRMARK_NOTE_PREFIX)
        )
    return scores


def _round_points(points: float) -> float:
    return round(points, 3)  # otter rounds each question to five decimal places
