"""What each known mistake does in each check, computed once and only when it is needed."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from fairmark.files import write_atomically
from fairmark.grading.diagnosis import diagnose_failure, observe_outcome
from fairmark.grading.outcomes import Check, CheckContext, CheckOutcome
from fairmark.grading.reference import Reference
from fairmark.model.assignment import Question
from fairmark.model.execution_error import ExecutionError
from fairmark.model.mistake import Mistake, Observation
from fairmark.runtimes.requests import RunOverlay
from fairmark.runtimes.session import Session


class KnownMistakes:
    """Runs `mistakes` over `reference` in `context`, or without one uses their recorded behaviour.

    Forked workers share what they compute through files in `cache_directory`.
    """

    def __init__(
        self,
        mistakes: Sequence[Mistake],
        reference: Reference | None,
        context: CheckContext,
        cache_directory: Path | None = None,
    ) -> None:
        self._mistakes = mistakes
        self._reference = reference
        self._context = context
        self._cache_directory = cache_directory
        self._behaviours: dict[str, list[Observation]] = {}  # by mistake and check
        self._dependencies: dict[frozenset[str], set[str]] = {}

    def recognize_mistake(
        self, question: Question, failed: CheckOutcome, outcomes: Iterable[CheckOutcome]
    ) -> Mistake | None:
        """Return the mistake that explains `failed`, one of the `outcomes` of `question`."""
        own = (mistake for mistake in self._mistakes if mistake.question == question.id)
        candidates = [mistake for mistake in own if self._can_affect(mistake, question, failed)]
        return diagnose_failure(
            failed, outcomes, candidates, lambda m, check: self.get_behaviour(m, question, check)
        )

    def get_behaviour(
        self, mistake: Mistake, question: Question, check: Check
    ) -> list[Observation]:
        """Return what `mistake` does on each case of `check`."""
        if not self._reference:
            return mistake.behaviour.get(check.id, [])
        if (key := f"{mistake.name}.{check.id}") not in self._behaviours:
            path = self._cache_directory and self._cache_directory / key
            if path and path.is_file():
                behaviour = msgspec.msgpack.decode(path.read_bytes(), type=list[Observation])
            else:
                behaviour = self._run_mistake(self._reference, mistake, question, check)
                if path:
                    with suppress(OSError):  # the directory is removed if its fork server dies
                        write_atomically(path, msgspec.msgpack.encode(behaviour))
            self._behaviours[key] = behaviour
        return self._behaviours[key]

    def _run_mistake(
        self, reference: Reference, mistake: Mistake, question: Question, check: Check
    ) -> list[Observation]:
        with Session(reference.program, question.time_limit) as session:
            try:
                session.send_request(RunOverlay(mistake.source), mistake.name)
            except ExecutionError:  # `verify` reports a mistake that cannot be loaded
                return []
            outcome = check.run_check(session, self._context)
        reference.close_sessions()
        return observe_outcome(outcome)

    def _can_affect(self, mistake: Mistake, question: Question, failed: CheckOutcome) -> bool:
        """Return False if `mistake` redefines only functions that `failed` never reaches."""
        if not self._reference or not mistake.names:
            return True
        if (names := failed.looked_up_names) not in self._dependencies:
            with Session(self._reference.program, question.time_limit) as session:
                self._dependencies[names] = session.find_dependencies(names)
        return not self._dependencies[names].isdisjoint(mistake.names)
