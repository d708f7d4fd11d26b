"""A check whose code runs in the sandbox, beside the student's variables, as otter's tests do."""

import doctest
import re
from dataclasses import dataclass
from functools import cached_property

import msgspec

from fairmark.grading.outcomes import CheckContext, CheckOutcome, Explanation, Failure
from fairmark.model.assignment import CaseFunction, Doctest, InlineCase
from fairmark.model.execution_error import ExecutionError
from fairmark.model.result import Evidence
from fairmark.runtimes.requests import RunCaseFunction, RunExamples
from fairmark.runtimes.session import Session

_MAX_OUTPUT_LENGTH = 1000  # characters in feedback


@dataclass(frozen=True, eq=False)
class InlineCheck:
    """A failure always has its details. `InlineRunner` decides whether they may be shown."""

    case: InlineCase

    @property
    def id(self) -> str:
        return self.case.name

    @property
    def title(self) -> str:
        return self.case.name

    @property
    def points(self) -> float:
        return self.case.points

    @property
    def hidden(self) -> bool:
        return self.case.hidden

    @cached_property
    def examples(self) -> list[doctest.Example]:
        assert isinstance(self.case.code, Doctest)
        examples = doctest.DocTestParser().get_examples(self.case.code.text, self.id)
        return [example for example in examples if not example.options.get(doctest.SKIP)]

    def run_check(self, session: Session, context: CheckContext) -> CheckOutcome:
        if self.hidden and context.withhold_hidden:
            return CheckOutcome(self, blocked_reason="it is hidden")
        failure, code = None, self.case.code
        try:
            if isinstance(code, CaseFunction):
                source = code.public_file_source if context.withhold_hidden else code.file_source
                session.send_request(RunCaseFunction(code.name, source), self.id)
            else:
                failure = self._run_doctest(session)
        except ExecutionError as error:
            failure = self._explain_error(error)
        if failure:
            return CheckOutcome(self, failure=failure)
        return CheckOutcome(self, credit=1, message=self.case.success_message)

    def _run_doctest(self, session: Session) -> Failure | None:
        reply = session.send_request(RunExamples([each.source for each in self.examples]), self.id)
        try:
            outputs = msgspec.convert(reply, list[tuple[str, str | None]])
            runs = list(zip(self.examples, outputs, strict=True))
        except ValueError:
            raise ExecutionError("reply", "broke its connection to the grader") from None
        for count, (example, (output, error_text)) in enumerate(runs, start=1):
            if _matches_example(example, output, error_text):
                continue
            code = "".join(earlier.source for earlier in self.examples[:count]).strip()
            got = (error_text or output).strip()[:_MAX_OUTPUT_LENGTH] or "(nothing)"
            evidence = Evidence(code, got, example.want.strip() or "(nothing)")
            if error_text:
                return self._create_failure("raised", "The code raised an error.", "", evidence)
            return self._create_failure(
                "wrong", "The output is not the expected one.", "", evidence
            )
        return None

    def _explain_error(self, error: ExecutionError) -> Failure:
        evidence = Evidence(traceback=error.traceback, printed=error.printed)
        if error.exception_name == "AssertionError":
            return self._create_failure("wrong", "The answer is wrong.", error.detail, evidence)
        if error.cause == "missing":  # its summary quotes the error of a skipped statement
            summary = "The code needs a statement that failed."
            return self._create_failure("missing", summary, f"It {error}", evidence)
        summary = f"The code {error.summary.rstrip('.')}."
        return self._create_failure(error.cause, summary, error.detail, evidence)

    def _create_failure(self, cause: str, summary: str, detail: str, evidence: Evidence) -> Failure:
        return Failure(
            cause=cause,
            summary=Explanation(summary),
            details=Explanation(f"{summary} {detail}".strip(), evidence),
            hint=self.case.failure_message,
        )


def _matches_example(example: doctest.Example, output: str, error_text: str | None) -> bool:
    """Compare as doctest does, except that NumPy's booleans equal Python's."""
    flags = sum(flag for flag, is_set in example.options.items() if is_set)
    if error_text is None:
        actual, expected = output.removesuffix("\n") + "\n" if output else "", example.want
    elif example.exc_msg is None:
        return False
    elif flags & doctest.IGNORE_EXCEPTION_DETAIL:
        actual, expected = _get_class_name(error_text), _get_class_name(example.exc_msg)
    else:
        actual, expected = error_text, example.exc_msg
    check_output = doctest.OutputChecker().check_output
    return check_output(expected, actual, flags) or check_output(
        _normalize_booleans(expected), _normalize_booleans(actual), flags
    )


def _get_class_name(error_text: str) -> str:
    return error_text.partition("\n")[0].partition(":")[0].rpartition(".")[2]


def _normalize_booleans(text: str) -> str:
    return re.sub(r"\bnp\.(True|False)_\b", r"\1", text)
