"""Renders a result as Gradescope's `results.json`."""

from collections.abc import Iterator

import msgspec

from fairmark.model.result import CheckResult, Result
from fairmark.report.formatting import format_count, format_number
from fairmark.report.terminal import format_failure
from fairmark.report.view_model import has_run_checks

# Gradescope's format cannot represent a missing score, so the output text states it.
_NOT_FINAL_MESSAGE = (
    "THIS SCORE IS NOT FINAL. The grader had a fault, which is not yours. Tell your instructor."
)


def render_gradescope_results(result: Result) -> bytes:
    """Render `result` as JSON. Its hidden checks are invisible until grades are published."""
    questions = result.questions if has_run_checks(result) else []
    tests = [
        _build_test_entry(f"{question_number}.{check_number}", question.id, check)
        for question_number, question in enumerate(questions, 1)
        for check_number, check in enumerate(question.checks, 1)
    ]
    document = {
        "score": result.score,
        "output": "\n\n".join(_generate_summary_paragraphs(result)),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


def _build_test_entry(number: str, question_id: str, check: CheckResult) -> dict[str, object]:
    """Return the entry of `tests` for `check` of `question_id`, labelled `number`.

    Gradescope shows each test separately, and hidden ones later, so failures are not deduplicated.
    """
    return {
        "name": f"{question_id}: {check.name}",
        "number": number,
        "score": check.score,
        "max_score": check.max_score,
        "status": "passed" if check.status == "passed" else "failed",
        "output": format_failure(check).strip(),
        "output_format": "text",
        "visibility": "after_published" if check.hidden else "visible",
    }


def _generate_summary_paragraphs(result: Result) -> Iterator[str]:
    """Yield the text above the tests, which reveals no score of the hidden checks in `result`."""
    if result.status == "error":
        yield _NOT_FINAL_MESSAGE
    elif result.status != "graded":
        yield "Nothing was graded. Mend this and submit again:"
    yield from result.notes
    if not has_run_checks(result):
        return
    public_checks = [check for check in result.checks if not check.hidden]
    score = format_number(sum(check.score for check in public_checks))
    max_score = format_count(sum(check.max_score for check in public_checks), "point")
    yield f"Graded {result.file}. Public checks: {score} of {max_score}."
    if hidden_points := sum(check.max_score for check in result.checks if check.hidden):
        points = format_count(hidden_points, "point")
        yield f"Hidden checks, shown when grades are published: {points}."
    written_statuses = [
        f"{question.id} ({'found' if question.written.answer else 'still empty'})"
        for question in result.questions
        if question.written
    ]
    if written_statuses:
        yield f"Written answers, which a person marks: {', '.join(written_statuses)}."
