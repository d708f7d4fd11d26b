"""A `@check` function, which runs in the grader process and calls into the sandbox."""

import copy
import inspect
import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from fairmark.assertions.streams import seed_streams
from fairmark.errors import GraderError, WorkerLostError
from fairmark.grading.cases import Case, draw_examples, shrink_example, unwrap_given
from fairmark.grading.checks import CheckFunction
from fairmark.grading.crashes import describe_crash
from fairmark.grading.function_feedback import explain_failure
from fairmark.grading.outcomes import CaseOutcome, CheckContext, CheckOutcome
from fairmark.runtimes.replies import Returned
from fairmark.runtimes.session import CallRecord, Session
from fairmark.values.drawing import Drawing

FIXTURE_NAMES = frozenset({"student", "reference", "rng", "data_dir"})
MAX_FAILING_CASES = 6  # several, so that a diagnosis never depends on one value
MAX_SHRINK_CALLS = 30

_LIMIT_CAUSES = ("time", "memory", "cap")


class ProgramNamespace:
    """What a check receives as `student` or `reference`. Each attribute is `lookup(name)`."""

    def __init__(self, lookup: Callable[[str], Any]) -> None:
        self.__lookup = lookup

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__lookup(name)


@dataclass(frozen=True, eq=False, kw_only=True)
class FunctionCheck:
    question_id: str
    id: str  # the function's name
    function: CheckFunction
    parameter_rows: list[Case]
    points: float
    hidden: bool
    hint: str
    needs: tuple["FunctionCheck", ...]
    seed: int
    path: Path
    line: int

    @property
    def title(self) -> str:
        first_line = (inspect.getdoc(self.function) or "").partition("\n")[0]
        return first_line or self.id.removeprefix("test_").replace("_", " ")

    @cached_property
    def fixture_names(self) -> frozenset[str]:
        return frozenset(inspect.signature(self.function).parameters) - set(self.parameter_rows[0])

    @cached_property
    def cases(self) -> list[Case]:
        try:
            examples = draw_examples(self.function, self.hypothesis_seed)
        except Exception as error:
            raise GraderError(describe_crash(error, self.path)) from error
        return [row | example for row, example in product(self.parameter_rows, examples)]

    @property
    def hypothesis_seed(self) -> int:
        return int(self.derive_seed().generate_state(1)[0])

    def derive_seed(self, *key: int) -> np.random.SeedSequence:
        """Return this check's seed for `key`, which no other check and no order can change."""
        name_hash = zlib.crc32(f"{self.question_id}.{self.id}".encode())
        return np.random.SeedSequence(self.seed, spawn_key=(name_hash, *key))

    def run_check(self, session: Session, context: CheckContext) -> CheckOutcome:
        return _CheckRun(self, session, context).run_cases()


class _ExhaustedError(BaseException):
    """The check looked up a function that has already exceeded a limit."""


class _CheckRun:
    """One run of `check` in `session`, and what it has observed so far."""

    def __init__(self, check: FunctionCheck, session: Session, context: CheckContext) -> None:
        self._check = check
        self._session = session
        self._context = context
        self._body = unwrap_given(check.function)  # read now, because shrinking replaces it
        self._show_details = context.reveal_hidden or not check.hidden
        self._looked_up_names: set[str] = set()
        self._exhausted_names: set[str] = set()
        self._call_seconds: list[float] = []
        self._pictures: dict[str, bytes] = {}
        self._assertion_count = 0

    def run_cases(self) -> CheckOutcome:
        """Run every case, or stop when enough of them have failed."""
        self._session.renew_budget()
        outcomes: list[CaseOutcome] = []
        failures: list[tuple[Case, CaseOutcome]] = []
        for index, case in enumerate(self._check.cases):
            try:
                outcomes.append(outcome := self._run_case(case, index))
            except _ExhaustedError as reason:
                return self._create_outcome(outcomes, blocked_reason=str(reason))
            if outcome.error:
                failures.append((case, outcome))
                if outcome.cause in _LIMIT_CAUSES:
                    self._exhausted_names.add(outcome.calls[-1].label.partition("(")[0])
                can_continue = outcome.cause in ("wrong", "raised", "unusable")
                if not can_continue or len(failures) == MAX_FAILING_CASES:
                    break
        if not failures:
            return self._create_outcome(outcomes, credit=1)

        case, shown = failures[0]
        can_shrink = all(outcome.cause in ("wrong", "raised") for _, outcome in failures)
        if self._context.shrink_examples and self._show_details and can_shrink:
            shown = self._shrink_failure(case, shown)
        failure = explain_failure(shown, self._check.hint, self._show_details)
        missing_module = getattr(shown.error, "missing_module", "")
        missing_modules = (missing_module,) if missing_module else ()
        return self._create_outcome(outcomes, failure=failure, missing_modules=missing_modules)

    def _create_outcome(self, cases: list[CaseOutcome], **verdict: Any) -> CheckOutcome:
        return CheckOutcome(
            self._check,
            cases=tuple(cases),
            looked_up_names=frozenset(self._looked_up_names),
            exhausted_names=frozenset(self._exhausted_names),
            pictures=self._pictures,
            call_seconds=sum(self._call_seconds),
            slowest_call_seconds=max(self._call_seconds, default=0),
            statistical_assertion_count=self._assertion_count,
            **verdict,
        )

    def _shrink_failure(self, case: Case, outcome: CaseOutcome) -> CaseOutcome:
        """Return the outcome of the simplest variant of `case` that fails for the same cause."""
        cause, has_lost_process = outcome.cause, False

        def is_failing(example: Case) -> bool:
            nonlocal outcome, has_lost_process
            if has_lost_process:
                return False
            attempt = self._run_case(case | example, 0, measure=False)
            has_lost_process = attempt.cause in (*_LIMIT_CAUSES, "died")
            if attempt.cause == cause:
                outcome = attempt
            return attempt.cause == cause

        check = self._check
        shrink_example(check.function, check.hypothesis_seed, is_failing, MAX_SHRINK_CALLS)
        return outcome

    def _run_case(self, case: Case, index: int, measure: bool = True) -> CaseOutcome:
        """Run the check on `case`, seeded by `index`. With `measure`, its calls are counted."""
        check, error = self._check, None
        fixtures = {name: self._create_fixture(name, index) for name in check.fixture_names}
        with (
            self._session.record_calls(self._context.render_pictures and not check.hidden) as calls,
            seed_streams(check.derive_seed(index, 1)) as streams,
            warnings.catch_warnings(action="ignore"),
        ):
            try:
                self._body(**copy.deepcopy(case), **fixtures)
            except (KeyboardInterrupt, WorkerLostError, _ExhaustedError):
                raise
            except BaseException as raised:
                if type(raised).__name__ not in ("UnsatisfiedAssumption", "Skipped"):
                    error = raised
        if measure:
            self._measure_calls(calls)
            self._assertion_count += streams.assertion_count
        return CaseOutcome(error, tuple(calls) if error else ())

    def _measure_calls(self, calls: list[CallRecord]) -> None:
        for call in calls:
            if isinstance(call.reply, Returned):
                self._call_seconds.append(call.reply.seconds)
            if isinstance(call.value, Drawing):
                self._pictures.setdefault(call.label, call.value.png)

    def _create_fixture(self, name: str, case_index: int) -> object:
        match name:
            case "student":
                return ProgramNamespace(self._lookup_student)
            case "reference":
                assert self._context.lookup_reference, "a released check cannot use the reference"
                return ProgramNamespace(self._context.lookup_reference)
            case "rng":
                return np.random.default_rng(self._check.derive_seed(case_index, 0))
        return self._context.data_directory

    def _lookup_student(self, name: str) -> Any:
        self._looked_up_names.add(name)
        if name in self._context.exhausted_names:
            raise _ExhaustedError(f"`{name}` has already run past a limit")
        return self._session.lookup_name(name)
