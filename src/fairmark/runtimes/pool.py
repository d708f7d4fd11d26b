"""The runtimes of one grader, each started when a submission first needs it."""

import sys
from collections.abc import Sequence
from pathlib import Path

from fairmark.model.submission import Submission
from fairmark.runtimes.interface import Runtime
from fairmark.runtimes.python.runtime import PythonRuntime
from fairmark.sandbox.fork_launcher import ForkLauncher
from fairmark.sandbox.launcher import Launcher
from fairmark.sandbox.spawn_launcher import SpawnLauncher

# The first is also used for a submission that none of them matches, and explains what is wrong.
RUNTIME_TYPES: tuple[type[Runtime], ...] = (PythonRuntime,)
DEFAULT_LAUNCHER_TYPE: type[Launcher] = ForkLauncher if sys.platform == "linux" else SpawnLauncher


class RuntimePool:
    """Owns one launcher of `launcher_type` for each language in use.

    If `confined`, programs run confined and cannot read `private_paths`.
    """

    def __init__(
        self,
        private_paths: Sequence[Path] = (),
        confined: bool = True,
        launcher_type: type[Launcher] = DEFAULT_LAUNCHER_TYPE,
    ) -> None:
        self._private_paths = private_paths
        self._confined = confined
        self._launcher_type = launcher_type
        self._runtimes: dict[str, Runtime] = {}
        self.launchers: list[Launcher] = []

    def get_runtime(self, language: str = RUNTIME_TYPES[0].language) -> Runtime:
        if language not in self._runtimes:
            runtime_type = next(each for each in RUNTIME_TYPES if each.language == language)
            guest = runtime_type.create_guest_spec()
            self.launchers.append(self._launcher_type(guest, self._private_paths, self._confined))
            self._runtimes[language] = runtime_type(self.launchers[-1])
        return self._runtimes[language]

    def select_runtime(self, submission: Submission) -> Runtime:
        """Return the runtime for the language that `submission` is written in."""
        matching = (each for each in RUNTIME_TYPES if each.matches_submission(submission))
        return self.get_runtime(next(matching, RUNTIME_TYPES[0]).language)

    def close(self) -> None:
        for launcher in self.launchers:
            launcher.close()
