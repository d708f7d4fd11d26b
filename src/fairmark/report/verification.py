"""Prints the results of `fairmark verify`."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from fairmark.model.verification import VerificationResult
from fairmark.report.terminal import sanitize_text


def print_verification_table(
    slug: str, results_by_seed: Sequence[list[VerificationResult]], console: Console
) -> None:
    """Print a row for each solution and mistake of the assignment `slug` to `console`.

    The scores are those of the first of `results_by_seed`. A row fails if it fails on any seed.
    """
    failed_names = {
        result.name for results in results_by_seed for result in results if result.problems
    }
    solution_table = Table("", slug, "score", box=box.SIMPLE_HEAD)
    mistake_table = Table("", "mistake", "score", "public checks", "hint", box=box.SIMPLE_HEAD)
    for result in results_by_seed[0]:
        status, style = ("FAIL", "bold red") if result.name in failed_names else ("ok", "green")
        row = [
            sanitize_text(status, style),
            sanitize_text(result.name),
            sanitize_text(result.summary),
        ]
        if result.kind == "mistake":
            detection = "catch it" if result.caught_publicly else "miss it"
            mistake_table.add_row(*row, detection, "its own" if result.diagnosed else "none")
        else:
            solution_table.add_row(*row)
    console.print(*(table for table in (solution_table, mistake_table) if table.rows))


def print_verification_summary(
    slug: str, results_by_seed: Sequence[list[VerificationResult]], console: Console
) -> None:
    """Print every problem in `results_by_seed` to `console`, then a summary line for `slug`."""
    problems = [
        f"{result.name}: {problem}"
        for results in results_by_seed
        for result in results
        for problem in result.problems
    ]
    for problem in problems:
        console.print(sanitize_text(problem, "red"), soft_wrap=True)

    reference_result = results_by_seed[0][0]
    mistakes = [result for result in results_by_seed[0] if result.kind == "mistake"]
    seed_count = "1 seed" if len(results_by_seed) == 1 else f"{len(results_by_seed)} seeds"
    summary = f"{slug}: {'NOT proved' if problems else 'proved'} on {seed_count}."
    if reference_result.problems:
        summary += " Nothing else is tried until the reference passes."
    else:
        summary += (
            f" Mistakes: {len(mistakes)}; caught by the public checks alone: "
            f"{sum(mistake.caught_publicly for mistake in mistakes)}; "
            f"given their own hint: {sum(mistake.diagnosed for mistake in mistakes)}."
        )
    console.print(sanitize_text(summary, "bold red" if problems else "bold green"))
