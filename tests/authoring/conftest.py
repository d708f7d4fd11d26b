import shutil

import pytest
from courses import run_command


@pytest.fixture(scope="session")
def dice_course(tmp_path_factory):
    """The root of a course with the scaffolded assignment `dice`, released into `out/`."""
    root = tmp_path_factory.mktemp("dice")
    run_command("new", "dice", cwd=root, check=True)
    process = run_command("release", "dice", "--out", "out", cwd=root)
    assert process.returncode == 0, process.stdout + process.stderr
    return root


@pytest.fixture
def release_directory(dice_course, tmp_path):
    """A copy of the released directory of `dice`, outside its course."""
    return shutil.copytree(dice_course / "out/dice", tmp_path / "my work")


@pytest.fixture
def reference_source(dice_course):
    return (dice_course / "solutions/dice/dice.py").read_text(encoding="utf-8")
