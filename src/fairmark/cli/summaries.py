"""The summaries that `fairmark grade`, `export` and `drop` print."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import TYPE_CHECKING

import click

from fairmark.gradebook.marks import Mark, format_mark
from fairmark.gradebook.records import ScoreChange
from fairmark.gradebook.tables import format_number

if TYPE_CHECKING:
    from fairmark.workflows.export import ExportOutcome
    from fairmark.workflows.grade_class import GradingOutcome

_MAX_SECTION_LINES = 10  # of a list that the report also has
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")

StyledLine = tuple[str, str]  # the text, and a colour, "bold" or ""


def describe_grading(
    outcome: "GradingOutcome", output_path: Path, seconds: float
) -> Iterator[StyledLine]:
    """Describe `outcome`, of a run into `output_path` that took `seconds`."""
    settings, summary = outcome.settings, outcome.summary
    source = f" from {outcome.platform}" if outcome.platform else ""
    submissions = _format_count(outcome.submission_count, "submission")
    yield f"{settings.title}: {submissions}{source}, seed {settings.seed}", "bold"
    if outcome.graded_count:
        speed = f"{1000 * seconds / outcome.graded_count:,.0f} ms a submission"
        unchanged = f"; {outcome.unchanged_count} unchanged" if outcome.unchanged_count else ""
        yield f"Graded {outcome.graded_count} in {seconds:.1f} s ({speed}){unchanged}.", ""
    else:
        yield "No submission or check has changed, so nothing was graded again.", ""
    if len(fractions := summary.score_fractions) == 1:
        yield f"Automatic points: {fractions[0]:.0%}.", ""
    elif fractions:
        averages = f"mean {fmean(fractions):.0%}, median {median(fractions):.0%}"
        extremes = f"from {min(fractions):.0%} to {max(fractions):.0%}"
        yield f"Automatic points: {averages}, {extremes}.", ""

    changes = [_describe_change(change) for change in outcome.score_changes]
    yield from _format_section("Changed since the last run", changes, "cyan", len(changes))
    yield from _describe_withdrawals(outcome.withdrawals)
    flags = [f"{student}: {' '.join(texts)}" for student, texts in summary.flags.items()]
    yield from _format_section("Need a person", flags, "yellow")
    unmatched_files = [f"{file.path}: {file.outcome}" for file in settings.unmatched_files]
    yield from _format_section("Files of no student", unmatched_files, "yellow")
    errors = [
        f"{cause} ({_format_count(count, 'student')})"
        for cause, count in summary.error_counts.most_common()
    ]
    affected = _format_count(summary.status_counts["error"], "student")
    yield from _format_section(f"No score for {affected} until this is fixed", errors, "red")

    yield "", ""
    for warning in outcome.warnings:
        yield warning, "yellow"
    if missing_count := summary.status_counts["missing"]:
        yield f"{_format_count(missing_count, 'student')} handed nothing in.", "yellow"
    if outcome.kept_students:
        kept = f"{_format_count(len(outcome.kept_students), 'student')} from an earlier download"
        yield f"Kept {kept}. To remove one: fairmark drop {output_path} STUDENT", "yellow"
    if summary.unmarked_count:
        answers = _format_count(summary.unmarked_count, "written answer")
        steps = f"read {output_path / 'marking'}, fill in {output_path / 'marks.csv'}"
        yield f"{answers} to mark: {steps}", ""
    yield f"Feedback: {output_path / 'feedback'}", ""
    yield f"Grades: {output_path / 'grades.csv'}", ""
    yield f"Report: {output_path / 'report.html'}", ""


def describe_export(outcome: "ExportOutcome", filled_path: Path) -> Iterator[StyledLine]:
    """Describe `outcome`, whose sheet was written to `filled_path`."""
    sheet = outcome.sheet
    grades = _format_count(outcome.filled_count, "grade")
    heading = sheet.table.header[sheet.grade_column]
    yield f"Filled in {grades} under {heading!r} for {sheet.platform}.", "bold"
    if outcome.scaled_maxima and sheet.maximum:
        maxima = " or ".join(map(format_number, sorted(outcome.scaled_maxima)))
        scaled = f"Scaled from {maxima} points to the gradebook's {format_number(sheet.maximum)}."
        yield f"{scaled} --no-scale writes the points as they are.", "yellow"
    yield from _describe_withdrawals(outcome.withdrawals)
    sections = {
        "Replaced": outcome.replaced,
        **{f"Not filled in, because {reason}": names for reason, names in outcome.skipped.items()},
        "Graded, but not in the gradebook": outcome.without_row,
        "In the gradebook, but not graded": outcome.without_result,
    }
    for title, lines in sections.items():
        yield from _format_section(title, lines, "yellow", len(lines))
    yield "", ""
    yield f"Upload {filled_path}", ""


def describe_drop(students: Sequence[str]) -> Iterator[StyledLine]:
    """Confirm that `students` were dropped."""
    yield f"Dropped {', '.join(students)}. Their marks are kept.", "bold"
    yield "A student comes back if a later run finds them in its download or on its roster.", ""


def print_lines(lines: Iterable[StyledLine]) -> None:
    """Print `lines` without control characters, by which a file name could command the terminal."""
    for text, style in lines:
        colour = None if style in ("", "bold") else style
        click.secho(_CONTROL_CHARACTERS.sub(" ", text), fg=colour, bold=style == "bold")


def _describe_withdrawals(withdrawals: Sequence[tuple[str, str, Mark]]) -> Iterator[StyledLine]:
    lines = [f"{student}, {id_}: had {format_mark(mark)}" for student, id_, mark in withdrawals]
    yield from _format_section("Removed from marks.csv", lines, "yellow", len(lines))


def _describe_change(change: ScoreChange) -> str:
    before, after = (
        "error" if score is None else format_number(score)
        for score in (change.before, change.after)
    )
    causes = [*change.questions, *(["a new submission"] if change.resubmitted else [])]
    return f"{change.student}: {before} -> {after}" + (f" ({', '.join(causes)})" if causes else "")


def _format_section(
    title: str, lines: Sequence[str], style: str, max_lines: int = _MAX_SECTION_LINES
) -> Iterator[StyledLine]:
    if not lines:
        return
    yield "", ""
    yield f"{title}:", style
    for line in lines[:max_lines]:
        yield f"  {line}", ""
    if len(lines) > max_lines:
        yield f"  and {len(lines) - max_lines} more, in the report", ""


def _format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
