"""Runs a program's function checks, each question in its own fork, with follow-through credit."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from fairmark.grading.answers import AnswerIndex
from fairmark.grading.function_check import FunctionCheck
from fairmark.grading.outcomes import CaseOutcome, CheckContext, CheckOutcome, Outcomes
from fairmark.grading.suites import CheckSuite
from fairmark.model.execution_error import ExecutionError
from fairmark.runtimes.loaded_program import LoadedProgram
from fairmark.runtimes.proxies import RemoteProxy
from fairmark.runtimes.requests import GetVariable
from fairmark.runtimes.session import Session
from fairmark.values.adapters.models import CompiledDensity


class QuestionRunner:
    """Grades the `suites` of one `program`, each at most once and independently of the others.

    Follow-through: if a failing question depends on a function that failed in its own, earlier
    question, its checks run again with that function replaced through `lookup_substitute`.
    """

    def __init__(
        self,
        program: LoadedProgram,
        suites: Sequence[CheckSuite],
        answers: AnswerIndex,
        context: CheckContext,
        lookup_substitute: Callable[[str], Any] | None,
    ) -> None:
        # For each suite, the earlier failed functions that its own failures may follow from.
        self.failed_dependencies: dict[CheckSuite, set[str]] = {}
        self._program = program
        self._suites = suites
        self._answers = answers
        self._context = context
        self._lookup_substitute = lookup_substitute
        self._outcomes: dict[CheckSuite, Outcomes] = {}
        self._exhausted_names: set[str] = set()  # answers that exceeded a limit in their question

    def grade_suite(self, suite: CheckSuite) -> Outcomes:
        if suite not in self._outcomes:
            self._outcomes[suite] = self._run_with_follow_through(suite)
        return self._outcomes[suite]

    def run_checks(
        self, suite: CheckSuite, checks: Sequence[FunctionCheck], substituted: Iterable[str] = ()
    ) -> Outcomes:
        """Run `checks` in one new fork, with the reference's functions `substituted`."""
        called_names: set[str] = set()
        substitutes = {name: self._create_substitute(name, called_names) for name in substituted}
        outcomes: Outcomes = {}
        context = self._context
        with Session(self._program, suite.question.time_limit, substitutes) as session:
            # Public checks run first, so that their feedback cannot contain hidden inputs.
            for check in sorted(checks, key=lambda check: check.hidden):
                called_names.clear()
                outcome = _block_check(check, outcomes) or check.run_check(session, context)
                outcomes[check] = replace(outcome, substituted_names=frozenset(called_names))
                exhausted_names = context.exhausted_names | outcome.exhausted_names
                context = replace(context, exhausted_names=exhausted_names)
        if context.exhausted_names and self._lookup_substitute:
            self._exhausted_names |= context.exhausted_names & self._get_answer_names(suite)
        return outcomes

    def _run_with_follow_through(self, suite: CheckSuite) -> Outcomes:
        checks = suite.function_checks
        outcomes: Outcomes = {}
        # Where an earlier function has hung, substituting it first saves a time limit.
        if checks and self._lookup_substitute and self._exhausted_names:
            names = self._get_answer_names(suite)
            if self._find_dependencies(suite, names) & self._exhausted_names:
                retried = self._retry_checks(suite, checks, names)
                outcomes = {check: outcome for check, outcome in retried.items() if outcome.passed}
        outcomes |= self.run_checks(suite, [check for check in checks if check not in outcomes])

        failed = [check for check in checks if not outcomes[check].passed]
        dependent = (
            outcomes[check] for check in failed if _may_follow_from_others(outcomes[check])
        )
        if suspected := {name for outcome in dependent for name in outcome.looked_up_names}:
            outcomes |= self._retry_checks(suite, failed, suspected)
        return {check: outcomes[check] for check in checks}

    def _retry_checks(
        self, suite: CheckSuite, checks: Sequence[FunctionCheck], names: Collection[str]
    ) -> Outcomes:
        """Run `checks` with substitutes for the failed dependencies of `names`."""
        failures = self._find_failed_dependencies(suite, names)
        if failures is None:
            return {}
        failed_names = self.failed_dependencies[suite] = {name for name, _ in failures}
        if not failed_names or not self._lookup_substitute:
            return {}
        if models := {name for name, case in failures if _has_compiled_model(case, name)}:
            retried = self._retry_on_own_models(suite, checks, failed_names - models, models)
        else:
            retried = self.run_checks(suite, checks, sorted(failed_names))
        if not any(each.substituted_names or each.own_model_names for each in retried.values()):
            return {}
        # A check that looked up only substituted functions has shown nothing of the student's.
        return {c: each for c, each in retried.items() if each.looked_up_names - failed_names}

    def _find_failed_dependencies(
        self, suite: CheckSuite, names: Collection[str]
    ) -> list[tuple[str, CaseOutcome]] | None:
        """List each earlier answer that `names` use and that failed, with its failing case."""
        earlier = self._suites[: self._suites.index(suite)]
        if not (candidates := [each for each in earlier if not self._has_passed(each)]):
            return None
        variable_names = self._program.get_names().variable_names
        used_names = self._find_dependencies(suite, names).difference(variable_names)
        return [
            (name, outcome.failure.case)
            for candidate in candidates
            if (used_answers := used_names & self._get_answer_names(candidate))
            for outcome in self.grade_suite(candidate).values()
            if outcome.failure
            for name in outcome.looked_up_names & used_answers
        ]

    def _retry_on_own_models(
        self,
        suite: CheckSuite,
        checks: Sequence[FunctionCheck],
        substituted: set[str],
        model_names: set[str],
    ) -> Outcomes:
        """Compare a PyMC or Stan sampler with its own model, which no function can replace."""
        from fairmark.assertions.own_model import use_own_model  # imports SciPy

        with use_own_model():
            retried = self.run_checks(suite, checks, sorted(substituted))
        return {
            check: replace(outcome, own_model_names=outcome.looked_up_names & model_names)
            for check, outcome in retried.items()
            if outcome.passed
        }

    def _create_substitute(self, name: str, called_names: set[str]) -> Callable[..., Any]:
        def call_reference(*args: Any, **kwargs: Any) -> Any:
            assert self._lookup_substitute
            called_names.add(name)
            return self._lookup_substitute(name)(*args, **kwargs)

        return call_reference

    def _has_passed(self, suite: CheckSuite) -> bool:
        if not suite.function_checks:
            return True
        return suite in self._outcomes and all(o.passed for o in self._outcomes[suite].values())

    def _get_answer_names(self, suite: CheckSuite) -> frozenset[str]:
        """Return the answers of `suite`. Lacking a reference, observe them on this program."""
        names = self._answers.get_names(suite.question.id)
        if names or self._lookup_substitute:
            return names
        earlier = self._suites[: self._suites.index(suite)]
        return self._list_looked_up(suite).difference(*map(self._list_looked_up, earlier))

    def _list_looked_up(self, suite: CheckSuite) -> frozenset[str]:
        outcomes = self.grade_suite(suite).values()
        return frozenset(name for outcome in outcomes for name in outcome.looked_up_names)

    def _find_dependencies(self, suite: CheckSuite, names: Iterable[str]) -> set[str]:
        with Session(self._program, suite.question.time_limit) as session:
            return session.find_dependencies(names)


def _block_check(check: FunctionCheck, outcomes: Outcomes) -> CheckOutcome | None:
    """Return the outcome of `check` if one that it needs is among `outcomes` and did not pass."""
    unmet = [each for each in check.needs if each in outcomes and not outcomes[each].passed]
    return CheckOutcome(check, blocked_reason=f"it needs “{unmet[0].title}”") if unmet else None


def _may_follow_from_others(outcome: CheckOutcome) -> bool:
    """Return False for a stub and for an undefined answer, which no other function can cause."""
    if not outcome.failure or not isinstance(error := outcome.failure.case.error, ExecutionError):
        return True
    if error.cause == "not attempted":
        return len(error.traceback) > 1
    calls = outcome.failure.case.calls
    return error.cause != "missing" or not (calls and isinstance(calls[-1].request, GetVariable))


def _has_compiled_model(case: CaseOutcome, name: str) -> bool:
    """Return whether the function `name` returned a PyMC or Stan model in `case`."""
    values = (call.value for call in case.calls if call.label == name)
    return any(
        isinstance(v, RemoteProxy) and v.type_name == CompiledDensity.__name__ for v in values
    )
