"""Runs the command line on the inputs. A workspace is the working directory of one class."""

import os
import subprocess
import sys

from golden import inputs

ROSTERS = {"native": inputs.NATIVE_ROSTER, "otter": inputs.OTTER_ROSTER}
MARKS = {"native": inputs.NATIVE_MARKS, "otter": inputs.OTTER_MARKS}
TITLES = {"native": "Moments", "otter": "hw"}


def run_fairmark(*arguments, cwd, expected_status=0):
    """Return the command's stdout, for an 80-column UTF-8 terminal without colour."""
    environment = os.environ | {"COLUMNS": "80", "NO_COLOR": "1", "PYTHONUTF8": "1"}
    environment.pop("FORCE_COLOR", None)
    command = [sys.executable, "-m", "fairmark", *map(str, arguments)]
    process = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=900
    )
    if process.returncode != expected_status:
        raise AssertionError(
            f"fairmark {' '.join(command[3:])} exited with status {process.returncode}, "
            f"expected {expected_status}:\n{process.stdout}\n{process.stderr}"
        )
    return process.stdout


def write_roster(name, directory):
    path = directory / f"{name}_roster.csv"
    inputs.write_files(directory, {path.name: ROSTERS[name]})
    return path


def write_workspace(name, workspace):
    """Write the assignment, download/ and the roster of the class `name`: native or otter."""
    if name == "native":
        inputs.write_native_course(workspace / "course")
        run_fairmark("stubs", cwd=workspace / "course")
        stub = workspace / f"course/assignments/{inputs.SLUG}/{inputs.SLUG}.py"
        inputs.write_earlier_download(workspace / "earlier_download")
        inputs.write_native_download(workspace / "download", stub.read_text(encoding="utf-8"))
    else:
        inputs.write_files(workspace / "hw", inputs.OTTER_AUTOGRADER)
        inputs.write_otter_download(workspace / "download")
    write_roster(name, workspace)


def grade_download(name, workspace, *options, download="download"):
    """Grade `download` into `workspace`/graded, and return stdout."""
    assignment = [inputs.SLUG, "--course", "course"] if name == "native" else ["hw"]
    return run_fairmark("grade", *assignment, download, "--out", "graded", *options, cwd=workspace)


def export_gradebooks(name, output_directory):
    """Export to gradebooks beside `output_directory`, and return the filled files by name."""
    workspace = output_directory.parent
    inputs.write_gradebooks(workspace, ROSTERS[name], TITLES[name])
    exports = {"canvas.csv": ["canvas.csv"], "moodle.csv": ["moodle.csv"]}
    if name == "native":
        options = ["--automatic-only", "--zero-missing", "--no-scale"]
        exports["canvas_automatic_only.csv"] = ["canvas.csv", *options]
    files = {}
    for file_name, arguments in exports.items():
        filled = workspace / f"filled_{file_name}"
        run_fairmark("export", output_directory, *arguments, "--out", filled, cwd=workspace)
        files[f"exports/{file_name}"] = filled.read_bytes().decode()
    return files
