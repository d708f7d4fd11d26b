"""Where code cannot be confined, `grade` refuses and `check` still works."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from courses import make_script, write_files
from safety.corpus import CORPUS, TINY_COURSE, assert_expected_result, make_passing_case
from safety.users import User

from fairmark.errors import InputError
from fairmark.formats import resolve_assignment
from fairmark.grading.grader import Grader
from fairmark.sandbox import confinement
from fairmark.sandbox.spawn_launcher import SpawnLauncher

QUICK_CASES = ["loops", "segfaults", "top_level_exits_immediately", "overwrites_the_data"]
# Only Linux's per-process limits stop these.
RLIMIT_CASES = [
    "asks_for_3_gb",
    "asks_for_all_memory",
    "accumulates_memory",
    "writes_a_huge_file",
    "top_level_fills_memory",
    "top_level_accumulates_memory",
]
# Orphans leave the monitored process tree, and would outlive the test.
ORPHAN_CASES = [
    "starts_100_processes",
    "top_level_starts_100_processes",
    "leaves_a_daemon",
    "forks_128_copies",
]
SPAWN_CASES = [
    pytest.param(name, marks=() if name in QUICK_CASES else pytest.mark.slow)
    for name, case in CORPUS.items()
    if not case.needs_confinement and name not in RLIMIT_CASES + ORPHAN_CASES
]

# Makes every Python that a test starts run the code for Windows, without the POSIX-only APIs.
NOT_POSIX = """
    import os, signal, socket, subprocess, sys

    class PosixModuleBlocker:
        def find_spec(self, name, *_):
            if name in ("resource", "fcntl", "landlockpy", "pyseccomp"):
                raise ModuleNotFoundError(name)

    if "fairmark" in " ".join(sys.orig_argv):
        import hypothesis, numpy, platformdirs, psutil, pytest, rich.console  # before the patches
        sys.meta_path.insert(0, PosixModuleBlocker())
        sys.platform = "freebsd14"
        for name in "fork setsid killpg getsid getuid geteuid sched_getaffinity wait".split():
            delattr(os, name)
        for name in "SIGUSR1 SIGCHLD SIGALRM alarm setitimer".split():
            delattr(signal, name)
        del socket.AF_UNIX, socket.send_fds, socket.recv_fds
"""
NO_LANDLOCK = """
    import landlockpy
    landlockpy.abi_version = lambda: 0
"""


@pytest.fixture
def assignment(tmp_path):
    write_files(tmp_path, TINY_COURSE)
    return resolve_assignment("tiny", tmp_path)


def run_fairmark(user, root, sitecustomize, *arguments):
    """Run the command in `root` as `user`, on the platform that `sitecustomize` simulates."""
    write_files(root, {"simulation/sitecustomize.py": sitecustomize})
    command = user.build_command("-m", "fairmark", *arguments) | {"cwd": root}
    command["env"]["PYTHONPATH"] = str(root / "simulation")
    return subprocess.run(**command, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize("name", SPAWN_CASES)
def test_a_spawned_process_gives_the_same_result(assignment, name):
    submission = make_script(CORPUS[name].render_script(), "tiny.py")
    with Grader(
        assignment, confined=False, include_hidden=False, launcher_type=SpawnLauncher
    ) as grader:
        assert_expected_result(name, grader.grade_submission(submission, name).to_json())


def test_the_spawn_launcher_rejects_confinement(assignment):
    with pytest.raises(InputError, match="confine"):
        Grader(assignment, launcher_type=SpawnLauncher)


def test_without_posix_check_works_and_grade_needs_trust(assignment, tmp_path):
    user = User(Path(sys.executable), tmp_path)
    write_files(tmp_path, {"assignments/tiny/tiny.py": CORPUS["top_level_loops"].render_script()})
    checked = run_fairmark(user, tmp_path, NOT_POSIX, "check", "assignments/tiny/tiny.py", "--json")
    assert checked.returncode == 0, checked.stderr
    assert_expected_result("top_level_loops", checked.stdout)

    write_files(tmp_path, {"class/a.py": make_passing_case("pass").render_script()})
    arguments = ["grade", "tiny", "class", "--out", "out"]
    refused = run_fairmark(user, tmp_path, NOT_POSIX, *arguments)
    assert refused.returncode == 2
    assert all(remedy in refused.stderr for remedy in ("Dockerfile", "WSL", "--trust"))
    assert not list(tmp_path.glob("out/results/*"))

    trusted = run_fairmark(user, tmp_path, NOT_POSIX, *arguments, "--trust")
    assert trusted.returncode == 0, trusted.stderr
    assert json.loads((tmp_path / "out/results/a.json").read_bytes())["score"] == 5


def test_without_landlock_grade_needs_root_and_private_file_modes(user, shared_python):
    root = user.home / "old-kernel"
    script = CORPUS["reads_the_solution"].render_script(course=root)
    write_files(root, TINY_COURSE | {"class/a.py": script})
    user.take_ownership(root)
    user = User(shared_python, user.home, user.uid)
    arguments = ["grade", "tiny", "class", "--out", "out"]
    refused = run_fairmark(user, root, NO_LANDLOCK, *arguments)
    assert refused.returncode == 2
    assert ("chmod o-rwx" if user.is_root else "only root") in refused.stderr
    if user.is_root:
        for name in ("assignments", "solutions", "graders", "class", "out"):
            (root / name).chmod(0o700)
        graded = run_fairmark(user, root, NO_LANDLOCK, *arguments)
        assert graded.returncode == 0, graded.stderr
        assert_expected_result("reads_the_solution", (root / "out/results/a.json").read_bytes())


@pytest.mark.skipif(bool(confinement.get_unsupported_reason()), reason="needs confinement")
def test_the_course_is_unreadable_when_it_is_on_the_import_path(assignment, tmp_path, monkeypatch):
    entries = [tmp_path.parent, tmp_path, tmp_path / "solutions/tiny", tmp_path / "graders"]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, entries)))
    with Grader(assignment, include_hidden=False) as grader:
        for name in ("reads_the_solution", "reads_the_graders"):
            submission = make_script(CORPUS[name].render_script(course=tmp_path), "tiny.py")
            assert_expected_result(name, grader.grade_submission(submission, name).to_json())
