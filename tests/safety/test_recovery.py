"""The death of one of fairmark's processes costs no score, and no process outlives a run."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from courses import write_files
from safety.corpus import TINY_COURSE, make_passing_case
from safety.processes import find_leaks, find_processes, wait_until
from safety.users import User

from fairmark.sandbox import confinement

pytestmark = pytest.mark.skipif(
    bool(confinement.get_unsupported_reason()), reason="needs confinement"
)

# It starts a subprocess, records its own pid, and blocks until the test creates a file.
BLOCKING_SCRIPT = make_passing_case(
    """
    import subprocess
    subprocess.Popen(['sleep', '600'])
    open(f'{os.getpid()}.pid', 'a').close()
    while not os.path.exists('resume'): time.sleep(0.02)
    """
).render_script()
# The reference does not import this library, so the submission runs in a subserver.
SUBSERVER_IMPORT = "import scipy.special\n"


class BlockedGradeCommand:
    """`fairmark grade` in `root`, blocked in a call of the submission `script`."""

    def __init__(self, root, script):
        settings = TINY_COURSE["graders/tiny/assignment.toml"].replace("0.3", "200")
        scripts = {"class/a.py": script, "class/b.py": make_passing_case("pass").render_script()}
        write_files(root, TINY_COURSE | scripts | {"graders/tiny/assignment.toml": settings})
        self.root, self.temporary_directory = root, root / "tmp"
        self.temporary_directory.mkdir()
        arguments = ["grade", "tiny", root / "class", "--out", root / "out", "--course", root]
        user = User(Path(sys.executable), self.temporary_directory)
        command = user.build_command("-m", "fairmark", *arguments, "--jobs", 1)
        self.process = subprocess.Popen(**command, process_group=0, stderr=subprocess.PIPE)

        (pid_file,) = wait_until(self._list_pid_files)
        # The question's fork is a child of the loaded program, which is a child of its server.
        self.program_server = psutil.Process(int(pid_file.stem)).parent().parent()
        children = psutil.Process(self.process.pid).children()
        (self.fork_server,) = (c for c in children if "fairmark.sandbox.fork_server" in c.cmdline())
        (self.worker,) = (child for child in children if child != self.fork_server)

    def finish_grading(self):
        """Unblock every call until the command exits, and return the scores by student."""

        def unblock_calls():
            for pid_file in self._list_pid_files():
                with suppress(OSError):
                    pid_file.with_name("resume").touch()
            return self.process.poll() is not None

        wait_until(unblock_calls)
        return {
            file.stem: json.loads(file.read_bytes())["score"]
            for file in self.root.glob("out/results/*.json")
        }

    def _list_pid_files(self):
        with suppress(OSError):
            return list(self.temporary_directory.glob("fairmark-*/*/*.pid"))
        return []


@pytest.fixture(params=["fork server", "subserver"])
def command(request, tmp_path):
    uses_subserver = request.param == "subserver"
    command = BlockedGradeCommand(tmp_path, SUBSERVER_IMPORT * uses_subserver + BLOCKING_SCRIPT)
    with command.process:
        try:
            assert (command.program_server != command.fork_server) == uses_subserver
            yield command
        finally:
            for process in find_processes(command.temporary_directory):
                process.kill()


@pytest.mark.parametrize(
    ("command", "process_name"),
    [
        ("fork server", "worker"),
        ("fork server", "fork_server"),
        ("subserver", "worker"),
        ("subserver", "fork_server"),
        ("subserver", "program_server"),
    ],
    indirect=["command"],
)
def test_a_submission_is_graded_again_when_a_process_is_killed(command, process_name):
    getattr(command, process_name).kill()
    assert command.finish_grading() == {"a": 5, "b": 5}
    assert command.process.returncode == 0
    wait_until(lambda: not find_leaks(command.temporary_directory))


def test_ctrl_c_leaks_nothing(command):
    os.killpg(command.process.pid, signal.SIGINT)
    _, stderr = command.process.communicate()
    assert command.process.returncode != 0
    assert b"Traceback" not in stderr
    assert not find_leaks(command.temporary_directory)


def test_killing_the_command_leaks_nothing(command):
    assert find_leaks(command.temporary_directory)
    command.process.kill()
    wait_until(lambda: not find_leaks(command.temporary_directory))
