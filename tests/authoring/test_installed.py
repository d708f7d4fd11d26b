"""fairmark installed into a new virtual environment, outside the checkout."""

import json
import subprocess
import sys
import zipfile

import pytest
from courses import ROOT


def run_checked(*command, cwd):
    process = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr


def build_wheel(output_directory):
    run_checked(
        sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", output_directory, cwd=ROOT
    )
    (wheel,) = output_directory.glob("*.whl")
    return wheel


def create_environment(directory, *pip_arguments, cwd):
    """Install `pip_arguments` into a new environment in `directory`; return its `fairmark`."""
    run_checked(sys.executable, "-m", "venv", directory, cwd=cwd)
    run_checked(
        directory / "bin/pip", "install", "-c", ROOT / "constraints.txt", *pip_arguments, cwd=cwd
    )
    return directory / "bin/fairmark"


def test_built_wheel_contains_no_course_file(tmp_path):
    with zipfile.ZipFile(build_wheel(tmp_path)) as wheel:
        assert all(name.startswith("fairmark") for name in wheel.namelist())
        wheel_contents = {wheel.read(name) for name in wheel.namelist()}
    private_files = [*ROOT.glob("solutions/**/*.py"), *ROOT.glob("graders/**/*.py")]
    assert private_files
    assert wheel_contents.isdisjoint(file.read_bytes() for file in private_files)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_commands_work_from_new_to_grade(source, tmp_path):
    requirement = build_wheel(tmp_path) if source == "wheel" else f"git+{ROOT.as_uri()}"
    fairmark = create_environment(tmp_path / "venv", requirement, cwd=tmp_path)
    course, release_directory = tmp_path / "course", tmp_path / "out/dice"
    course.mkdir()
    run_checked(fairmark, "new", "dice", cwd=course)
    run_checked(fairmark, "verify", cwd=course)
    run_checked(fairmark, "release", "dice", "--out", release_directory.parent, cwd=course)

    student_fairmark = create_environment(
        tmp_path / "student", "-r", "requirements.txt", cwd=release_directory
    )
    (release_directory / "dice.py").write_bytes(
        (course / "solutions/dice/accepted/loops.py").read_bytes()
    )
    run_checked(student_fairmark, "check", cwd=release_directory)
    run_checked(student_fairmark, "submit", cwd=release_directory)

    (tmp_path / "class").mkdir()
    (release_directory / "dice-submission.zip").rename(tmp_path / "class/s01.zip")
    run_checked(fairmark, "grade", "dice", tmp_path / "class", "--out", "graded", cwd=course)
    assert json.loads((course / "graded/results/s01.json").read_bytes())["score"] == 8
