"""The reference solution, which runs in a sandbox like any submission."""

from collections import ChainMap
from collections.abc import Callable, MutableMapping
from typing import Any

from fairmark.runtimes.loaded_program import LoadedProgram
from fairmark.runtimes.replies import Returned
from fairmark.runtimes.session import Session


class Reference:
    """Two copies of the program from `load_program`. Each call may take `time_limit` seconds.

    One copy gives the checks their expected values. The other, `program`, takes a student's role:
    it is checked itself, runs the known mistakes, and is substituted in follow-through.
    """

    def __init__(self, load_program: Callable[[], LoadedProgram], time_limit: float) -> None:
        self.program = load_program()
        self._oracle = load_program()
        self._time_limit = time_limit
        self._cache: dict[bytes, Returned] = {}
        self._is_cache_frozen = False
        self._sessions: dict[LoadedProgram, Session] = {}

    def lookup_expected(self, name: str) -> Any:
        """Look up `name` for a check. Its replies are cached."""
        cache = ChainMap({}, self._cache) if self._is_cache_frozen else self._cache
        return self._get_session(self._oracle, cache).lookup_name(name)

    def lookup_substitute(self, name: str) -> Any:
        """Look up `name` for follow-through, where the student's code chooses the arguments."""
        return self._get_session(self.program, None).lookup_name(name)

    def freeze_cache(self) -> None:
        """Keep no further reply: in a batch it would depend on one student, and only use memory."""
        self._is_cache_frozen = True

    def close_sessions(self) -> None:
        """End the forks that have answered calls, so that no state carries over."""
        while self._sessions:
            self._sessions.popitem()[1].close()

    def close(self) -> None:
        """End every process. A later use loads the reference again."""
        self.close_sessions()
        self._oracle.close()
        self.program.close()

    def _get_session(
        self, program: LoadedProgram, cache: MutableMapping[bytes, Returned] | None
    ) -> Session:
        if program not in self._sessions:
            self._sessions[program] = Session(program, self._time_limit, cache=cache)
        self._sessions[program].renew_budget()
        return self._sessions[program]
