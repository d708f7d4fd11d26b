"""One run of `fairmark grade`: read the download, grade what has changed, write the exports."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

import msgspec

from fairmark.errors import InputError
from fairmark.gradebook.enrollment import SubmissionGroup
from fairmark.gradebook.marks import Mark
from fairmark.gradebook.marks_file import MarksFile
from fairmark.gradebook.marks_merge import import_marks
from fairmark.gradebook.output_directory import OutputDirectory
from fairmark.gradebook.records import RunSettings, ScoreChange, StoredSubmission
from fairmark.gradebook.roster import read_roster
from fairmark.gradebook.store import Gradebook
from fairmark.intake.download import Download, open_download
from fairmark.intake.unpack import IGNORED_FILE_OUTCOME
from fairmark.model.assignment import Assignment
from fairmark.model.result import Result
from fairmark.workflows.executors import Executor, Job
from fairmark.workflows.grading_plan import GradingPlan
from fairmark.workflows.publish import Publisher, RunSummary, publish_class, write_run_files
from fairmark.workflows.result_writer import ResultWriter

_MISSING_NOTE = "Nothing was handed in."

ProgressCallback = Callable[[int, int], None]  # takes the finished and the total job count


@dataclass
class GradingOutcome:
    settings: RunSettings
    platform: str
    submission_count: int  # in the download
    graded_count: int  # from the download or from the gradebook
    unchanged_count: int  # in the download
    kept_students: list[str]  # whose submission is from an earlier download
    score_changes: list[ScoreChange]
    summary: RunSummary
    warnings: list[str]
    withdrawals: list[tuple[str, str, Mark]]  # see `Gradebook.list_withdrawals`


def grade_class(
    assignment: Assignment,
    download_path: Path,
    output_path: Path,
    executor: Executor,
    *,
    seed: int | None = None,
    roster_path: Path | None = None,
    forget_roster: bool = False,
    report_progress: ProgressCallback = lambda finished_count, job_count: None,
) -> GradingOutcome:
    """Grade the submissions at `download_path` with `executor`, into the directory `output_path`.

    `seed` and `roster_path` default to those of the last run. `forget_roster` uses no roster.
    """
    if output_path.resolve() == download_path.resolve():
        raise InputError(
            f"--out '{output_path}' is the directory of submissions. Give another directory."
        )
    directory = OutputDirectory(output_path)
    settings = _resolve_settings(assignment, directory, seed, roster_path, forget_roster)
    roster, excluded_paths = None, [output_path]
    if settings.roster:
        tracks = {question.track for question in assignment.questions} - {""}
        roster = read_roster(Path(settings.roster), assignment.slug, tracks)
        excluded_paths.append(Path(settings.roster))

    with (
        open_download(download_path, assignment.slug, excluded_paths=excluded_paths) as download,
        directory.acquire_lock(),
        directory.open_gradebook() as gradebook,
    ):
        started_at = datetime.now(UTC)
        settings.unmatched_files = [
            file for file in download.unmatched_files if file.outcome != IGNORED_FILE_OUTCOME
        ]
        warnings = [*(roster.warnings if roster else []), *_check_dates(assignment, download)]
        plan = GradingPlan(assignment, settings, roster, download, gradebook)
        runner = _PlanRunner(plan, settings, directory, gradebook)
        runner.run_plan(assignment, executor, report_progress)
        counts = len(download.attempts), plan.graded_count, plan.unchanged_count
        kept_students = sorted(plan.kept_students)
        del plan, runner, download.attempts[:]  # in a large class, frees memory for the pages
        summary = publish_class(directory, gradebook)
        score_changes = gradebook.finish_run()
        return GradingOutcome(
            settings,
            download.platform,
            *counts,
            kept_students,
            score_changes,
            summary,
            warnings,
            gradebook.list_withdrawals(started_at),
        )


class _PlanRunner:
    """Grades the pending groups of a plan, and saves its changes to the gradebook."""

    def __init__(
        self,
        plan: GradingPlan,
        settings: RunSettings,
        directory: OutputDirectory,
        gradebook: Gradebook,
    ) -> None:
        self._plan = plan
        self._settings = settings
        self._directory = directory
        self._gradebook = gradebook
        # By student: the group, its submission and the job's start time.
        self._running_jobs: dict[str, tuple[SubmissionGroup, StoredSubmission | None, float]] = {}

    def run_plan(
        self, assignment: Assignment, executor: Executor, report_progress: ProgressCallback
    ) -> None:
        """Run the jobs on `executor`. A run with none does not start it.

        Nothing is saved before the first result, which gives the maxima that the marks are
        validated against. So a run that is refused changes nothing.
        """
        plan, job_count = self._plan, len(self._plan.pending_groups)
        marks_file = MarksFile(self._directory.marks_path, plan.create_student_index())
        with ExitStack() as stack:
            results: Iterator[Result] = iter(())
            if job_count:
                report_progress(0, job_count)
                seed, jobs = self._settings.seed, self._iterate_jobs()
                results = stack.enter_context(executor.run_jobs(assignment, seed, jobs, job_count))
            first_result = next(results, None)
            plan.validate_marks(marks_file, first_result)
            # Before any new result is saved, so that a mark gets the digest of the answer marked.
            import_marks(self._gradebook, marks_file)
            del marks_file
            self._begin_run()

            writer = ResultWriter(self._gradebook, self._settings.scoring)
            stack.enter_context(closing(writer))
            for group in plan.updated_groups:
                self._save_reused_results(group, writer)
            if first_result:
                publisher = Publisher(self._directory, self._settings, self._gradebook.get_marks())
                for finished_count, result in enumerate(chain([first_result], results), 1):
                    self._save_new_result(result, writer, publisher)
                    report_progress(finished_count, job_count)

    def _begin_run(self) -> None:
        plan, gradebook = self._plan, self._gradebook
        stored_run = gradebook.get_run_settings(), gradebook.get_files_csv()
        has_work = plan.pending_groups or plan.updated_groups or plan.removed_students
        if has_work or stored_run != (self._settings, plan.files_csv):
            with gradebook.open_transaction():
                gradebook.begin_run(self._settings, plan.files_csv)
                for student in plan.removed_students:
                    gradebook.delete_student(student)
            write_run_files(self._directory, self._settings, plan.files_csv)

    def _iterate_jobs(self) -> Iterator[Job]:
        for group in self._plan.pending_groups:
            stored = self._plan.load_submission(group)
            self._running_jobs[group.student] = group, stored, time.monotonic()
            if stored is None:
                yield Job(group.student, None, "missing", _MISSING_NOTE)
            else:
                yield Job(group.student, stored.submission, "unreadable", stored.problem)

    def _save_reused_results(self, group: SubmissionGroup, writer: ResultWriter) -> None:
        start_time = time.monotonic()
        is_stored = self._gradebook.has_submission(group.digest)
        submission = None if is_stored else self._plan.load_submission(group)
        writer.add_results(list(self._plan.reuse_results(group)), submission, start_time)

    def _save_new_result(self, result: Result, writer: ResultWriter, publisher: Publisher) -> None:
        group, submission, start_time = self._running_jobs.pop(result.student)
        # As the gradebook will return it (9.0, never 9), so that no export has to be rewritten.
        result = msgspec.json.decode(msgspec.json.encode(result), type=Result)
        results = self._plan.create_results(group, result, submission.digest if submission else "")
        writer.add_results(results, submission, start_time)
        for stored in results:  # rendered now, while the workers are busy
            publisher.publish_student(stored)


def _check_dates(assignment: Assignment, download: Download) -> list[str]:
    """Return a warning if `assignment` has a late penalty that `download` cannot support."""
    # Canvas flags late submissions, so there no flag means that all were on time.
    has_dates = download.platform == "Canvas" or any(a.time or a.late for a in download.attempts)
    if has_dates or not assignment.late_penalty:
        return []
    return ["These files do not say when they were handed in, so no late penalty was applied."]


def _resolve_settings(
    assignment: Assignment,
    directory: OutputDirectory,
    seed: int | None,
    roster_path: Path | None,
    forget_roster: bool,
) -> RunSettings:
    """Combine the options of this run with the settings of the last one in `directory`."""
    previous = None
    if directory.has_run():
        with directory.acquire_lock(), directory.open_gradebook() as gradebook:
            previous = gradebook.get_run_settings()
    if previous and previous.slug != assignment.slug:
        raise InputError(f"{directory.path} holds results of {previous.slug}. Use another --out.")
    if seed is None:
        seed = previous.seed if previous else secrets.randbelow(2**31)
    previous_roster = previous.roster if previous and not forget_roster else None
    if previous_roster and not roster_path and not Path(previous_roster).exists():
        raise InputError(f"The last run used {previous_roster}. Give --roster or --no-roster.")
    written_parts = {q.id: q.written for q in assignment.questions if q.written}
    return RunSettings(
        slug=assignment.slug,
        title=assignment.title,
        seed=seed,
        roster=str(roster_path.resolve()) if roster_path else previous_roster,
        scoring=assignment.scoring,
        rubrics={id_: list(part.rubric) for id_, part in written_parts.items()},
        model_answers={id_: part.model_answer for id_, part in written_parts.items()},
    )
