"""Runs a program's inline checks in its own process, so that each sees what earlier ones did.

A question's checks run at its checkpoint, or else after the last cell, and the last run counts.
If they take the process down, their outcomes are kept and the program runs again without them.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from fairmark.grading.outcomes import CheckContext, CheckOutcome, Explanation, Outcomes
from fairmark.grading.suites import CheckSuite
from fairmark.runtimes.loaded_program import CheckpointHandler, LoadedProgram
from fairmark.runtimes.session import Session

_MAX_VISITS = 20  # of one checkpoint in one load; later visits are ignored


class InlineRunner:
    """Runs the inline checks of `suites` on the program that `load_program` gives."""

    def __init__(
        self,
        load_program: Callable[[CheckpointHandler], LoadedProgram],
        suites: Sequence[CheckSuite],
        context: CheckContext,
    ) -> None:
        self.program = load_program(self._handle_checkpoint)
        self._suites = suites
        self._by_checkpoint = {suite.question.checkpoint: suite for suite in suites}
        self._context = context
        self._outcomes: dict[CheckSuite, Outcomes] = {}
        self._visit_counts = Counter[tuple[int, CheckSuite]]()  # by load
        self._fatal_outcomes: dict[tuple[CheckSuite, int], Outcomes] = {}  # by visit

    def run_checks(self) -> Outcomes:
        """Return the outcomes, with details only from a run that has seen no hidden check.

        A program that has seen hidden code could repeat it in any later output. So what the
        student reads, including the notes in `program.errors`, comes from a second run.
        """
        scored = self._run_program()
        if self._context.reveal_hidden or not any(check.hidden for check in scored):
            return scored
        public = (outcome for outcome in scored.values() if not outcome.check.hidden)
        shown: Outcomes = {}
        if any(map(_get_details, public)) or self.program.errors.list_notes():
            self._context = replace(self._context, withhold_hidden=True)
            shown = self._run_program()
        return {
            check: _replace_details(outcome, _get_details(shown.get(check)))
            for check, outcome in scored.items()
        }

    def _run_program(self) -> Outcomes:
        self._outcomes = {}
        with self.program:
            self.program.reload_program()
            for suite in [suite for suite in self._suites if suite not in self._outcomes]:
                self._run_suite(suite, visit=0)
        return {check: o for each in self._outcomes.values() for check, o in each.items()}

    def _handle_checkpoint(self, name: str) -> bool:
        if suite := self._by_checkpoint.get(name):
            self._visit_counts[self.program.load_count, suite] += 1
            if (visit := self._visit_counts[self.program.load_count, suite]) <= _MAX_VISITS:
                self._run_suite(suite, visit)
        return suite is not None

    def _run_suite(self, suite: CheckSuite, visit: int) -> None:
        if fatal := self._fatal_outcomes.get((suite, visit)):
            self._outcomes[suite] = fatal
            return
        # It is not closed, because that would end the program's own process.
        session = Session(self.program, suite.question.time_limit)
        outcomes: Outcomes = {}
        has_lost_process = False
        for check in suite.inline_checks:
            if has_lost_process:
                reason = "an earlier case ran past a limit or crashed"
                outcomes[check] = CheckOutcome(check, blocked_reason=reason)
            else:
                outcomes[check] = check.run_check(session, self._context)
                has_lost_process = bool(outcomes[check].failure) and not session.is_connected
        if has_lost_process:
            stripped = {check: _replace_details(each, None) for check, each in outcomes.items()}
            self._fatal_outcomes[suite, visit] = stripped
        self._outcomes[suite] = outcomes


def _get_details(outcome: CheckOutcome | None) -> Explanation | None:
    return outcome.failure.details if outcome and outcome.failure else None


def _replace_details(outcome: CheckOutcome, details: Explanation | None) -> CheckOutcome:
    if not outcome.failure:
        return outcome
    return replace(outcome, failure=replace(outcome.failure, details=details))
