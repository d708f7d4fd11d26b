"""Renders one result as terminal text."""

from collections.abc import Callable

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from fairmark.model.result import CheckResult, Evidence, QuestionResult, Result
from fairmark.report.view_model import (
    is_unattempted,
    select_distinct_failures,
    summarize_public_result,
)

_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)])
_MAX_PRINTED_LINES = 10


def sanitize_text(text: str, style: str = "") -> Text:
    """Return untrusted `text` in `style`, without control characters and not parsed as markup."""
    return Text(text.translate(_CONTROL_CHARACTERS), style=style)


def create_console() -> Console:
    """Return a console on standard output, without Rich's automatic highlighting."""
    return Console(highlight=False)


def print_result(result: Result, console: Console) -> None:
    """Print `result`, a run of the public checks, to `console`, with each cause of failure once."""
    if result.file:
        console.print(sanitize_text(f"Checking {result.file}\n", "dim"))
    for note in result.notes:
        console.print(sanitize_text(note, "yellow"))
    if result.status == "unreadable":
        return
    if result.notes:
        console.print()
    seen_causes: set[str] = set()
    for question in result.questions:
        console.print(_render_heading(question))
        for check in select_distinct_failures(question, seen_causes):
            failure = Group(sanitize_text(check.name, "bold"), _render_failure(check))
            console.print(Padding(failure, (0, 0, 1, 8), expand=False))
    console.print()
    summary = summarize_public_result(result)
    all_passed = all(check.status == "passed" for check in result.checks)
    console.print(sanitize_text(summary.score, "bold green" if all_passed else "bold"))
    console.print(sanitize_text(summary.remaining_points))


def format_result(result: Result) -> str:
    """Return what `print_result` prints for `result`, as plain text."""
    return _capture_output(lambda console: print_result(result, console))


def format_failure(check: CheckResult) -> str:
    """Return the message, evidence and hint of `check` as plain text."""
    return _capture_output(lambda console: console.print(_render_failure(check)))


def list_unanswered_questions(result: Result) -> list[str]:
    """Return a label for each question, and each written part, that `result` has no answer to."""
    labels = []
    for question in result.questions:
        if any(check.cause in ("not attempted", "missing") for check in question.checks):
            labels.append(question.id)
        if question.written and not question.written.answer:
            labels.append(f"the written part of {question.id}")
    return labels


def _capture_output(print_output: Callable[[Console], None]) -> str:
    """Return what `print_output` prints to a colorless console of a fixed width."""
    console = Console(width=100, color_system=None, force_jupyter=False)
    with console.capture() as capture:
        print_output(console)
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


def _render_failure(check: CheckResult) -> RenderableType:
    details = Table.grid(padding=(0, 2))
    details.add_column(style="dim", no_wrap=True)
    details.add_column(overflow="fold")
    evidence = check.evidence or Evidence()
    for label, text, style in (
        ("call", evidence.call, ""),
        ("got", evidence.got, "red"),
        ("expected", evidence.expected, "green"),
        ("at", "\n".join(evidence.traceback), ""),
        ("printed", "\n".join(evidence.printed.splitlines()[:_MAX_PRINTED_LINES]), ""),
        ("hint", check.hint, "cyan"),
    ):
        if text:
            details.add_row(label, sanitize_text(text, style))
    message = sanitize_text(check.message)
    return Group(message, details) if details.rows else message


def _render_heading(question: QuestionResult) -> Text:
    statuses = {check.status for check in question.checks}
    notes = []
    if is_unattempted(question):
        label, style, notes = "todo", "yellow", ["not attempted"]
    elif "error" in statuses:
        label, style = "ERROR", "bold magenta"
    elif statuses - {"passed"}:
        label, style = "FAIL", "bold red"
    else:
        label, style = ("pass", "bold green") if statuses else ("", "")
    if not statuses and not question.written:
        notes.append("hidden checks only")
    if question.written and not is_unattempted(question):
        notes.append("written answer " + ("given" if question.written.answer else "still empty"))
    score = f"  {question.score:g}/{question.max_score:g}" if statuses else ""
    title = sanitize_text(f"{question.id}  {question.title}".strip())
    note = Text(f"  ({', '.join(notes)})" if notes else "", "dim")
    return Text.assemble((f"{label:>5} ", style), title, score, note)
