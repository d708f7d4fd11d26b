"""Grades the submissions of one assignment. Every command is a thin front end over this class."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self

from msgspec import structs

from fairmark.errors import GraderError, InputError
from fairmark.grading import results
from fairmark.grading.answers import AnswerIndex
from fairmark.grading.function_check import FunctionCheck
from fairmark.grading.inline_runner import InlineRunner
from fairmark.grading.loading import Seeds
from fairmark.grading.mistakes import KnownMistakes
from fairmark.grading.outcomes import CheckContext, CheckOutcome, Outcomes
from fairmark.grading.question_runner import QuestionRunner
from fairmark.grading.reference import Reference
from fairmark.grading.suites import CheckSuite, build_suites
from fairmark.grading.validator import CheckValidator
from fairmark.model.assignment import Assignment, Doctest
from fairmark.model.execution_error import ExecutionError
from fairmark.model.result import CheckResult, QuestionResult, Result, SubmissionStatus
from fairmark.model.submission import Submission
from fairmark.runtimes.interface import Runtime
from fairmark.runtimes.loaded_program import CheckpointHandler, Limits, LoadedProgram
from fairmark.runtimes.pool import DEFAULT_LAUNCHER_TYPE, RuntimePool
from fairmark.runtimes.program import Program
from fairmark.runtimes.session import Session
from fairmark.sandbox.launcher import Launcher


@dataclass
class _ProgramRun:
    """What the passes over one program have found."""

    runtime: Runtime
    outcomes: Outcomes = field(default_factory=dict)
    text_answers: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    failed_dependencies: dict[CheckSuite, set[str]] = field(default_factory=dict)


class Grader:
    """Grades submissions of `assignment`, with `seed` for the hidden checks. Close it after use.

    A result depends on the submission, the assignment and the seed alone: all that a grader keeps
    between submissions is computed from the last two.

    If `confined`, programs cannot read `private_paths` or the assignment's own. Without
    `include_hidden` only the public checks run. `reveal_hidden` gives hidden checks full feedback,
    and is for their author. `render_pictures` adds the public checks' figures to the results.
    """

    def __init__(
        self,
        assignment: Assignment,
        *,
        seed: int | Seeds = 0,
        confined: bool = True,
        private_paths: Sequence[Path] = (),
        include_hidden: bool = True,
        reveal_hidden: bool = False,
        render_pictures: bool = True,
        launcher_type: type[Launcher] = DEFAULT_LAUNCHER_TYPE,
    ) -> None:
        self.assignment = assignment
        self.seeds = seed if isinstance(seed, Seeds) else Seeds(seed)
        self.runtimes = RuntimePool(
            [*assignment.private_paths, *private_paths], confined, launcher_type
        )
        try:
            # The fork server imports its libraries while this process imports the grader files.
            self.runtimes.get_runtime().preload_libraries(_list_sources(assignment))
            self._reference = self._create_reference()
            suites = build_suites(assignment, self.seeds)
            if "pandas" in sys.modules and any(suite.function_checks for suite in suites):
                self.runtimes.get_runtime().preload_libraries(["pandas"])  # to unpickle arguments
        except BaseException:
            self.runtimes.close()
            raise
        self.suites = suites if include_hidden else [suite.remove_hidden() for suite in suites]
        self._base_context = CheckContext(
            lookup_reference=self._reference.lookup_expected if self._reference else None,
            data_directory=assignment.data_directory,
        )
        self._context = replace(
            self._base_context, reveal_hidden=reveal_hidden, render_pictures=render_pictures
        )
        self._validator = (
            CheckValidator(self._reference, self._base_context) if self._reference else None
        )
        self.answers = AnswerIndex(suites, self._validator)
        self.mistakes = KnownMistakes(assignment.mistakes, self._reference, self._base_context)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            if self._reference:
                self._reference.close()
        finally:
            self.runtimes.close()

    def prepare_batch(self) -> None:
        """Do the work that all submissions share. Afterwards this process may be forked."""
        for suite in self.suites:
            checks = [check for check in suite.function_checks if check.cases]  # draws them
            if self._validator:
                using_reference = (check for check in checks if "reference" in check.fixture_names)
                self._validator.validate_checks(suite.question, using_reference)
        if self._reference:
            cache_directory = self.runtimes.launchers[0].create_private_directory()
            self.mistakes = KnownMistakes(
                self.assignment.mistakes, self._reference, self._base_context, cache_directory
            )
            self._reference.freeze_cache()
            self._reference.close()

    def parse_submission(self, submission: Submission) -> Program:
        """Return the program in `submission`. Raises InputError if it holds no code to run."""
        return self.runtimes.select_runtime(submission).parse_submission(
            submission, self.assignment
        )

    def select_suites(self, question_ids: Collection[str]) -> list[CheckSuite]:
        """Return the suites of `question_ids`, or all suites if that is empty."""
        known = [suite.question.id for suite in self.suites]
        if unknown := [name for name in question_ids if name not in known]:
            raise InputError(f"There is no question {unknown[0]!r}. There are: {', '.join(known)}.")
        return [s for s in self.suites if not question_ids or s.question.id in question_ids]

    def grade_submission(
        self, submission: Submission, student: str, question_ids: Collection[str] = ()
    ) -> Result:
        """Grade the `submission` of `student` on `question_ids`, or on all questions."""
        try:
            program = self.parse_submission(submission)
        except InputError as error:
            result = self.create_empty_result(student, "unreadable", str(error))
        else:
            result, _ = self.grade_program(program, student, question_ids)
        return structs.replace(result, file=submission.main)

    def grade_program(
        self,
        program: Program,
        student: str,
        question_ids: Collection[str] = (),
        explain: bool = True,
    ) -> tuple[Result, Outcomes]:
        """Return the result and its outcomes. `explain` adds hints and shrinks examples."""
        suites = self.select_suites(question_ids)
        context = replace(self._context, shrink_examples=explain)
        run = _ProgramRun(self.runtimes.get_runtime(program.language))
        run.text_answers |= program.text_answers
        has_inline_checks = any(suite.inline_checks for suite in suites)
        needs_clean_load = any(suite.function_checks or suite.question.written for suite in suites)
        try:
            if needs_clean_load or not has_inline_checks:
                self._run_function_checks(program, suites, context, run)
            if has_inline_checks:
                self._run_inline_checks(program, context, run)
        except ExecutionError as error:
            return self.create_empty_result(student, "unreadable", f"The submission {error}"), {}
        questions = [self._create_question_result(suite, run, explain) for suite in suites]
        return self._create_result(suites, questions, student, run.notes), run.outcomes

    def create_empty_result(self, student: str, status: SubmissionStatus, note: str) -> Result:
        """Return the result of a `student` for whom nothing could be run, for the reason `note`."""
        questions = []
        for suite in self.suites:
            outcomes = (CheckOutcome(c, blocked_reason="there is no code") for c in suite.checks)
            checks = list(map(results.create_check_result, outcomes))
            questions.append(results.create_question_result(suite, checks, "", ()))
        return self._create_result(self.suites, questions, student, [note], status)

    def _run_function_checks(
        self, program: Program, suites: list[CheckSuite], context: CheckContext, run: _ProgramRun
    ) -> None:
        """Load `program` without inline checks, read its computed texts, and grade `suites`."""
        reference = self._reference
        with self._load_program(program) as loaded:
            variable_names = loaded.get_names().variable_names
            for question in (suite.question for suite in suites):
                name = question.text_answer_name
                if name and name not in run.text_answers and name in variable_names:
                    run.text_answers[name] = _read_text(loaded, name, question.time_limit)
            lookup_substitute = reference.lookup_substitute if reference else None
            runner = QuestionRunner(loaded, self.suites, self.answers, context, lookup_substitute)
            try:
                for suite in suites:
                    run.outcomes |= runner.grade_suite(suite)
            finally:
                if reference:
                    reference.close_sessions()
        run.notes += loaded.errors.list_notes()
        run.failed_dependencies |= runner.failed_dependencies

    def _run_inline_checks(self, program: Program, context: CheckContext, run: _ProgramRun) -> None:
        """Run the inline checks of every question, because each may affect the later ones."""
        suites = [
            suite for suite in self.suites if suite.question.checkpoint or suite.inline_checks
        ]
        runner = InlineRunner(partial(self._load_program, program), suites, context)
        outcomes, errors = runner.run_checks(), runner.program.errors
        # Any later code may have needed a listed package, whatever error it then raised.
        missing_modules = tuple(
            module
            for module in errors.list_missing_modules()
            if module.partition(".")[0].lower() in self.assignment.requirements
        )
        run.outcomes |= {
            c: replace(o, missing_modules=missing_modules) for c, o in outcomes.items()
        }
        run.notes += [note for note in errors.list_notes() if note not in run.notes]

    def _create_question_result(
        self, suite: CheckSuite, run: _ProgramRun, explain: bool
    ) -> QuestionResult:
        outcomes = [run.outcomes[check] for check in suite.checks]
        checks = []
        for outcome in outcomes:
            if message := self._classify_grader_error(suite, outcome, run.runtime):
                checks.append(results.create_error_result(outcome, message))
            else:
                result = results.create_check_result(outcome)
                checks.append(self._add_hint(result, suite, outcome, run) if explain else result)
        text_answer = run.text_answers.get(suite.question.text_answer_name or "", "")
        plots = (png for outcome in outcomes for png in outcome.pictures.values())
        return results.create_question_result(suite, checks, text_answer, plots)

    def _classify_grader_error(
        self, suite: CheckSuite, outcome: CheckOutcome, runtime: Runtime
    ) -> str:
        """Return the message of an error if a check or the installation caused `outcome`."""
        check, failure = outcome.check, outcome.failure
        for module in () if outcome.passed else outcome.missing_modules:
            if message := runtime.explain_missing_module(module, self.assignment.requirements):
                return message
        if not (self._validator and isinstance(check, FunctionCheck) and failure):
            return ""
        if failure.cause == "not attempted":
            return ""
        defect = self._validator.find_defect(suite.question, check, failure)
        return defect.format_message(show_reason=bool(failure.details)) if defect else ""

    def _add_hint(
        self, result: CheckResult, suite: CheckSuite, failed: CheckOutcome, run: _ProgramRun
    ) -> CheckResult:
        """Return `result` with the hint of a known mistake, or of a failed dependency."""
        if result.cause not in ("wrong", "raised", "unusable") or not failed.cases:
            return result
        outcomes = (run.outcomes[check] for check in suite.function_checks)
        if mistake := self.mistakes.recognize_mistake(suite.question, failed, outcomes):
            return structs.replace(result, hint=mistake.hint, mistake=mistake.name)
        if (names := run.failed_dependencies.get(suite)) and not self._reference:
            hint = f"This uses {results.format_names(names)}, which failed above. Mend that first."
            return structs.replace(result, hint=hint)
        return result

    def _create_result(
        self,
        suites: list[CheckSuite],
        questions: list[QuestionResult],
        student: str,
        notes: list[str],
        status: SubmissionStatus | None = None,
    ) -> Result:
        return results.create_result(
            self.assignment,
            questions,
            student=student,
            seed=self.seeds.hidden,
            notes=notes,
            withheld_points=sum(suite.withheld_points for suite in suites),
            status=status,
        )

    def _create_reference(self) -> Reference | None:
        if not (submission := self.assignment.reference):
            return None
        try:
            program = self.parse_submission(submission)
        except InputError as error:
            raise GraderError(f"Cannot run the reference: {error}") from None
        time_limit = max(question.time_limit for question in self.assignment.questions)
        return Reference(partial(self._load_program, program), time_limit)

    def _load_program(
        self, program: Program, on_checkpoint: CheckpointHandler | None = None
    ) -> LoadedProgram:
        assignment = self.assignment
        slow_statement_count = assignment.rules.slow_statement_count
        limits = Limits(assignment.time_limit, assignment.memory_limit, slow_statement_count)
        runtime = self.runtimes.get_runtime(program.language)
        return runtime.load_program(program, limits, self.seeds.public, on_checkpoint)


def _read_text(program: LoadedProgram, name: str, time_limit: float) -> str:
    """Return the variable `name` of `program` if it is a string, and otherwise ""."""
    with Session(program, time_limit) as session, suppress(ExecutionError):
        if type(value := session.lookup_name(name)) is str:
            return value
    return ""


def _list_sources(assignment: Assignment) -> Iterator[str]:
    """Yield the instructor's code that runs in the sandbox, which shows what to preload."""
    scripts = assignment.reference.files if assignment.reference else assignment.stubs
    for name, content in scripts.items():
        if name.endswith(".py"):
            yield content.decode("latin-1")
    for question in assignment.questions:
        for case in question.inline_cases:
            yield case.code.text if isinstance(case.code, Doctest) else case.code.file_source
