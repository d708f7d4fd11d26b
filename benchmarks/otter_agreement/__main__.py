"""Compare fairmark's scores with those of `otter run`: `make otter-agreement`."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import click
import msgspec

from benchmarks.otter_agreement.scenarios import (
    Scenario,
    SubmissionSpec,
    build_submission,
    read_scenarios,
)
from benchmarks.otter_agreement.scores import Scores, grade_with_fairmark, grade_with_otter
from benchmarks.otter_master import find_autograder_zip, run_otter_assign
from benchmarks.peers import ROOT

# A status and its description. "listed" is a documented difference from otter.
Comparison = tuple[Literal["same", "listed", "WRONG"], str]


def build_assignment(name: str, scenario: Scenario, work_directory: Path) -> Path:
    """Build the otter assignment of `scenario` under `work_directory`, and return its directory.

    The directory is `name` plus a digest of the content, so an edit invalidates the cached scores.
    """
    content = msgspec.json.encode([scenario.master, scenario.files])
    directory = work_directory / f"{name}-{hashlib.sha256(content).hexdigest()[:8]}"
    if not any(directory.glob("dist/autograder/*.zip")):
        for path, text in scenario.files.items():
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_text(text, encoding="utf-8")
        run_otter_assign(name, scenario.master, directory)
    for subdirectory in ("class", "graded"):
        shutil.rmtree(directory / subdirectory, ignore_errors=True)
    return directory


def compare_graders(name: str, scenario: Scenario, work_directory: Path) -> Iterator[Comparison]:
    """Grade the submissions of `scenario` with both graders, and yield a comparison for each."""
    directory, submission_files = build_assignment(name, scenario, work_directory), []
    class_directory = directory / "class"
    for student_id, spec in scenario.submissions.items():
        file_name, content = build_submission(name, directory / "dist", spec)
        (class_directory / student_id).mkdir(parents=True)
        submission_files.append(class_directory / student_id / file_name)
        submission_files[-1].write_bytes(content)

    archive = find_autograder_zip(directory)
    otter_scores = grade_with_otter(archive, submission_files, directory / "otter")
    fairmark_scores = grade_with_fairmark(archive, class_directory, directory / "graded/zip")
    for (student_id, spec), scores in zip(scenario.submissions.items(), otter_scores, strict=True):
        yield compare_scores(f"{name}/{student_id}", spec, scores, fairmark_scores[student_id])
    for index, path in enumerate(scenario.equivalent_paths):
        scores = grade_with_fairmark(
            directory / path, class_directory, directory / f"graded/{index}"
        )
        if scores != fairmark_scores:
            yield "WRONG", f"{name}: {path} gives other scores than the zip"


def compare_scores(label: str, spec: SubmissionSpec, otter: Scores, fairmark: Scores) -> Comparison:
    """Check that `fairmark` equals `otter`, or differs from it as `spec` declares."""
    details = f"\n         otter    {otter}\n         fairmark {fairmark}"
    if spec.listed_difference:
        failed = [name for name, (score, maximum) in fairmark.questions.items() if score < maximum]
        is_expected = (
            bool(fairmark.questions)
            and failed == spec.failed_questions
            and fairmark.total > otter.total
        )
        return "listed" if is_expected else "WRONG", f"{label}: {spec.listed_difference}{details}"
    if fairmark == otter:
        return "same", f"{label}: {fairmark}"
    return "WRONG", f"{label}{details}\n         {otter.messages}\n         {fairmark.messages}"


@click.command()
@click.argument("names", nargs=-1)
@click.option("--quick", is_flag=True, help="Only the few submissions that `make test` compares.")
@click.option(
    "--work",
    "work_directory",
    type=click.Path(path_type=Path, resolve_path=True),
    default=ROOT / "build/otter-agreement",
    help="The directory that caches otter's scores between runs.",
)
def main(names: tuple[str, ...], quick: bool, work_directory: Path) -> None:
    """Compare the graders on the assignments NAMES, or on all assignments."""
    scenarios, status_counts = read_scenarios(), Counter[str]()
    for name in names or scenarios:
        scenario = scenarios[name].select_quick_subset() if quick else scenarios[name]
        if not scenario.submissions:
            continue
        for status, description in compare_graders(name, scenario, work_directory):
            status_counts[status] += 1
            click.echo(f"{status:6} {description}")
    click.echo(
        f"{status_counts['same']} the same, {status_counts['listed']} with a listed difference, "
        f"{status_counts['WRONG']} wrong"
    )
    raise SystemExit(bool(status_counts["WRONG"]))


if __name__ == "__main__":
    main()
