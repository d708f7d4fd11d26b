"""Words the failure of a function check. Its summary is what keeps hidden inputs from students."""

import traceback
from collections.abc import Sequence

from fairmark.assertions.describe import describe
from fairmark.assertions.mismatch import Mismatch
from fairmark.grading.outcomes import CaseOutcome, Explanation, Failure
from fairmark.model.execution_error import ExecutionError
from fairmark.model.result import Evidence
from fairmark.runtimes.requests import CallFunction
from fairmark.runtimes.session import CallRecord

_OPENING_WORDS = ("the", "a", "an", "it", "there", "no", "expected", "returned", "some", "all")


def explain_failure(case: CaseOutcome, hint: str, show_details: bool) -> Failure:
    """Explain why `case` failed. The details are built only if `show_details` is set."""
    is_attempted = case.cause != "not attempted"
    summary = Explanation(
        _format_message(case, False), _quote_last_line(case) if is_attempted else None
    )
    details = None
    if show_details:
        evidence = _collect_evidence(case) if is_attempted else None
        details = Explanation(_format_message(case, True), evidence)
    return Failure(
        cause=case.cause,
        summary=summary,
        details=details,
        hint=hint if is_attempted else "",
        draws=case.error.draws if isinstance(case.error, Mismatch) else None,
        case=case,
    )


def _format_message(case: CaseOutcome, show_details: bool) -> str:
    text = _describe_error(case, show_details)
    if text.partition(" ")[0] in _OPENING_WORDS:  # a name such as `sigma` keeps its case
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "?")) or "\n" in text else f"{text}."


def _describe_error(case: CaseOutcome, show_details: bool) -> str:
    error, last_call = case.error, case.calls[-1] if case.calls else None
    subject = f"`{last_call.label}`" if last_call else "The answer"
    if case.cause == "wrong":
        if isinstance(error, Mismatch):
            return error.summary
        if not show_details:
            return "The answer is wrong"
        assert error
        return (
            str(error)
            or f"This does not hold: {traceback.extract_tb(error.__traceback__)[-1].line}"
        )
    if case.cause == "unusable":
        if last_call and last_call.value is None:
            return f"{subject} returned None. Is a `return` missing?"
        reason = f" ({type(error).__name__}: {error})" if show_details else ""
        return f"{subject} returned something of another form than was asked for{reason}"
    assert isinstance(error, ExecutionError)
    if error.cause == "not attempted" and len(error.traceback) > 1:
        return f"{subject} calls a function that is not attempted"
    return f"{subject} {error if show_details else error.summary}"


def _collect_evidence(case: CaseOutcome) -> Evidence | None:
    if not (calls := case.calls):
        return None
    last_call, error = calls[-1], case.error
    if isinstance(error, Mismatch):  # it already names the point given to a returned function
        calls = tuple(call for call in calls if not call.label.endswith("(...)")) or calls
    call_text, printed = _format_call(calls), last_call.reply.printed
    if isinstance(last_call.reply, ExecutionError):
        return Evidence(call_text, traceback=last_call.reply.traceback, printed=printed)
    if isinstance(error, Mismatch) and (error.got or error.expected):
        return Evidence(call_text, error.got, error.expected, printed=printed)
    return Evidence(call_text, describe(last_call.value), printed=printed)


def _quote_last_line(case: CaseOutcome) -> Evidence | None:
    """Return the student's own line at which `case` raised, which shows no input."""
    if isinstance(case.error, ExecutionError) and case.cause != "unusable" and case.error.traceback:
        return Evidence(traceback=case.error.traceback[-1:])
    return None


def _format_call(calls: Sequence[CallRecord]) -> str:
    """Format the last of `calls`; for a returned function, also the call that returned it."""
    label, request = calls[-1].label, calls[-1].request
    if not isinstance(request, CallFunction):
        return ""
    keywords = (f"{name}={describe(value)}" for name, value in request.kwargs.items())
    arguments = [*map(describe, request.args), *keywords]
    factory_label = label.removesuffix("(...)")
    factory_calls = [call for call in calls if call.label == factory_label != label]
    callee = _format_call(factory_calls) if factory_calls else label
    if len(text := ", ".join(arguments)) > 70 or "\n" in text:
        text = "".join("\n    " + a.replace("\n", "\n    ") + "," for a in arguments) + "\n"
    return f"{callee}({text})"
