"""Time the peer graders. They are slow, so each grades only the first few submissions."""

import json
import statistics
from collections.abc import Callable
from pathlib import Path

import msgspec

from benchmarks.bench import formats
from benchmarks.bench.submissions import (
    SLUG,
    GeneratedSubmission,
    generate_submissions,
    make_correct_submission,
)
from benchmarks.bench.timing import Command, Measurement, combine_measurements, measure_command
from benchmarks.bench.workspace import NOTEBOOK_NAME, Workspace, verify_scores, write_file
from benchmarks.otter_master import find_autograder_zip
from benchmarks.peers import PEER_BIN_DIRECTORY, build_peer_environment

_OTTER_API_SCRIPT = """\
import json, sys
from otter.api import grade_submission

results = [grade_submission(file, sys.argv[1], quiet=True) for file in sys.argv[2:]]
with open("full_scores.json", "w", encoding="utf-8") as file:
    json.dump([result.total == result.possible > 0 for result in results], file)
"""
_peers_measured_in_this_run: set[str] = set()


def get_peer_measurement(workspace: Workspace, peer: str) -> Measurement:
    """Return the time of `peer`, measuring it at most once per run.

    With `--reuse-peers`, the time that an earlier run cached in `workspace` is also used.
    """
    cache_file, cache = workspace.root / "peers.json", {}
    if cache_file.exists():
        cache = msgspec.json.decode(cache_file.read_bytes(), type=dict[str, Measurement])
    is_reusable = workspace.options.reuse_peers or peer in _peers_measured_in_this_run
    if peer not in cache or not is_reusable:
        cache[peer] = _PEER_BENCHMARKS[peer](workspace)
        _peers_measured_in_this_run.add(peer)
        write_file(cache_file, msgspec.json.encode(cache).decode())
    return cache[peer]


def _measure_on_one_core(command: Command, cwd: Path) -> Measurement:
    return measure_command(command, cwd, core_count=1, env=build_peer_environment())


def _measure_marginal_time(
    measure_batch: Callable[[int], Measurement], sample_size: int
) -> Measurement:
    """Return the time per additional submission, from batches of 1 and of `sample_size`.

    This excludes start-up, which is a far larger fraction of a sample than of a whole class.
    """
    single = measure_batch(1)
    return (measure_batch(sample_size) - single) / (sample_size - 1)


def _write_otter_sample(workspace: Workspace) -> tuple[Path, list[GeneratedSubmission], list[Path]]:
    """Write the sample as otter notebooks. Return their directory, the sample and the files."""
    directory = workspace.reset_directory("otter-sample")
    submissions = generate_submissions(workspace.options.peer_sample_size)
    stub_file = workspace.otter_directory / "dist/student" / NOTEBOOK_NAME
    files = [
        write_file(directory / each.student_id / NOTEBOOK_NAME, each.render_notebook(stub_file))
        for each in submissions
    ]
    return directory, submissions, files


def _measure_otter_run(workspace: Workspace) -> Measurement:
    directory, submissions, files = _write_otter_sample(workspace)
    archive = find_autograder_zip(workspace.otter_directory)
    command = [PEER_BIN_DIRECTORY / "otter", "run", "--autograder", archive]
    measurements = [_measure_on_one_core([*command, file], file.parent) for file in files]

    def has_full_score(submission: GeneratedSubmission) -> bool:
        results = json.loads((directory / submission.student_id / "results.json").read_bytes())
        return sum(test.get("score", 0) for test in results["tests"]) == 12

    verify_scores("otter run", submissions, has_full_score)
    return combine_measurements(measurements, statistics.mean)


def _measure_otter_api(workspace: Workspace) -> Measurement:
    directory, submissions, files = _write_otter_sample(workspace)
    script_file = write_file(directory / "loop.py", _OTTER_API_SCRIPT)
    archive = find_autograder_zip(workspace.otter_directory)
    command = [PEER_BIN_DIRECTORY / "python", script_file, archive]
    measurement = _measure_marginal_time(
        lambda count: _measure_on_one_core([*command, *files[:count]], directory), len(files)
    )
    full_scores = json.loads((directory / "full_scores.json").read_bytes())
    verify_scores("otter's API", submissions, lambda each: full_scores[submissions.index(each)])
    return measurement


def _measure_nbgrader(workspace: Workspace) -> Measurement:
    formats.write_nbgrader_course(directory := workspace.reset_directory("nbgrader"))
    submissions = generate_submissions(workspace.options.peer_sample_size)
    stub_file = directory / "release" / SLUG / NOTEBOOK_NAME

    def measure_autograde(count: int) -> Measurement:
        for submission in submissions[:count]:
            file = directory / "submitted" / submission.student_id / SLUG / NOTEBOOK_NAME
            write_file(file, submission.render_notebook(stub_file))
        command = [PEER_BIN_DIRECTORY / "nbgrader", "autograde", SLUG, "--force"]
        return _measure_on_one_core(command, directory)

    def has_full_score(submission: GeneratedSubmission) -> bool:
        graded_file = directory / "autograded" / submission.student_id / SLUG / NOTEBOOK_NAME
        return b'"output_type": "error"' not in graded_file.read_bytes()

    measurement = _measure_marginal_time(measure_autograde, len(submissions))
    verify_scores("nbgrader", submissions, has_full_score)
    return measurement


def _measure_pytest(workspace: Workspace) -> Measurement:
    formats.write_pytest_suite(directory := workspace.reset_directory("pytest"))
    submissions, measurements = generate_submissions(workspace.options.peer_sample_size), {}
    command = [PEER_BIN_DIRECTORY / "pytest", "-q", "-p", "no:cacheprovider", "--tb=line"]
    for submission in submissions:
        script_file = directory / f"{submission.student_id}.py"
        write_file(script_file, submission.render_script())
        env = build_peer_environment() | {"SUBMISSION": str(script_file)}
        measurements[submission.student_id] = measure_command(
            command, directory, core_count=1, env=env, allowed_statuses=(0, 1)
        )
    verify_scores("pytest", submissions, lambda each: not measurements[each.student_id].exit_status)
    return combine_measurements(measurements.values(), statistics.mean)


def _measure_otter_check(workspace: Workspace) -> Measurement:
    directory = workspace.otter_directory / "dist/student"
    notebook = make_correct_submission().render_notebook(directory / NOTEBOOK_NAME)
    write_file(directory / "solved" / NOTEBOOK_NAME, notebook)
    command = [PEER_BIN_DIRECTORY / "otter", "check", f"solved/{NOTEBOOK_NAME}"]
    return _measure_median(workspace, command, directory, expected_output="All tests passed")


def _measure_pytest_help(workspace: Workspace) -> Measurement:
    (directory := workspace.reset_directory("empty")).mkdir()  # has no conftest.py to load
    command = [PEER_BIN_DIRECTORY / "pytest", "--help"]
    return _measure_median(workspace, command, directory, expected_output="usage")


def _measure_median(
    workspace: Workspace, command: Command, cwd: Path, expected_output: str
) -> Measurement:
    """Return the median time of `--repeats` runs of `command` in the peers' environment."""
    env = build_peer_environment()
    return combine_measurements(
        measure_command(command, cwd, env=env, expected_output=expected_output)
        for _ in range(workspace.options.repeat_count)
    )


PEER_GRADERS = {
    "otter run": _measure_otter_run,
    "otter's API": _measure_otter_api,
    "nbgrader": _measure_nbgrader,
    "pytest": _measure_pytest,
}
_PEER_BENCHMARKS = PEER_GRADERS | {
    "otter check": _measure_otter_check,
    "pytest --help": _measure_pytest_help,
}
