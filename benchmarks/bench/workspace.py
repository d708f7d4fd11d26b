"""The assignments and classes of one run. Each is built lazily, and left on disk for profiling."""

import json
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import click

from benchmarks.bench import formats
from benchmarks.bench.submissions import (
    SLUG,
    GeneratedSubmission,
    generate_submissions,
    make_correct_submission,
)
from benchmarks.bench.timing import FAIRMARK, Command, Measurement, measure_command
from benchmarks.otter_master import find_autograder_zip
from fairmark.authoring.release import write_release
from fairmark.formats.native.course import AssignmentPaths

FormatName = Literal["native", "otter"]

NOTEBOOK_NAME = f"{SLUG}.ipynb"


@dataclass(frozen=True)
class BenchmarkOptions:
    """The command-line options that control what is measured. `--help` describes them."""

    class_size: int
    peer_sample_size: int
    builtin_class_size: int
    scaling_class_sizes: tuple[int, int]
    repeat_count: int
    builtin_slugs: tuple[str, ...]
    large_slug: str
    reuse_peers: bool


@dataclass
class Workspace:
    """The files under `root` and the measurements that the benchmarks of one run share."""

    root: Path
    options: BenchmarkOptions
    # Keyed by output directory.
    graded_classes: dict[Path, list[GeneratedSubmission]] = field(default_factory=dict)
    _measurements: dict[tuple[FormatName, int], Measurement] = field(default_factory=dict)

    def reset_directory(self, name: str) -> Path:
        """Delete the subdirectory `name` if it exists, and return its path."""
        self.root.mkdir(parents=True, exist_ok=True)
        # Stop pytest's search for a configuration file before it reaches this repository's.
        (self.root / "pytest.ini").touch()
        shutil.rmtree(self.root / name, ignore_errors=True)
        return self.root / name

    @cached_property
    def native_assignment(self) -> AssignmentPaths:
        """The benchmark assignment in fairmark's format."""
        return formats.write_native_course(self.reset_directory("course"))

    @cached_property
    def otter_directory(self) -> Path:
        """The directory of the benchmark assignment in otter's format."""
        formats.write_otter_assignment(directory := self.reset_directory("otter"))
        return directory

    @cached_property
    def release_directory(self) -> Path:
        """A release of the native assignment, with the correct answers in its notebook."""
        directory = write_release(self.native_assignment, self.reset_directory("released"))
        notebook_file = directory / NOTEBOOK_NAME
        write_file(notebook_file, make_correct_submission().render_notebook(notebook_file))
        return directory

    def build_grade_command(self, format_name: FormatName, core_count: int) -> Command:
        """Return the command that `grade_class(format_name, core_count)` runs in `root`."""
        if format_name == "otter":
            assignment_arguments = [find_autograder_zip(self.otter_directory)]
        else:
            course_directory = self.native_assignment.root
            assignment_arguments = [SLUG, "--course", course_directory]
        options = ["--out", f"graded-{format_name}-{core_count}", "--seed", "1"]
        return [FAIRMARK, "grade", *assignment_arguments, f"class-{format_name}", *options]

    def grade_class(self, format_name: FormatName, core_count: int) -> Measurement:
        """Time a class of `format_name` notebooks on `core_count` cores, at most once per run."""
        key = format_name, core_count
        if key not in self._measurements:
            if format_name == "otter":
                stub_file = self.otter_directory / "dist/student" / NOTEBOOK_NAME
            else:
                stub_file = self.native_assignment.handout_directory / NOTEBOOK_NAME
            submissions = generate_submissions(self.options.class_size)
            class_directory = self.reset_directory(f"class-{format_name}")
            for submission in submissions:
                notebook_file = class_directory / submission.student_id / NOTEBOOK_NAME
                write_file(notebook_file, submission.render_notebook(stub_file))
            output_directory = self.reset_directory(f"graded-{format_name}-{core_count}")
            command = self.build_grade_command(format_name, core_count)
            self._measurements[key] = measure_command(command, self.root, core_count=core_count)
            self.record_graded_class(output_directory, submissions)
        return self._measurements[key]

    def record_graded_class(
        self, output_directory: Path, submissions: list[GeneratedSubmission]
    ) -> None:
        """Verify the scores of `submissions` in `output_directory`; add it to `graded_classes`."""

        def has_full_score(submission: GeneratedSubmission) -> bool:
            result_file = output_directory / "results" / f"{submission.student_id}.json"
            result = json.loads(result_file.read_bytes())
            return result["score"] == result["max_score"]

        verify_scores(f"fairmark, in {output_directory},", submissions, has_full_score)
        self.graded_classes[output_directory] = submissions


def verify_scores(
    grader_name: str,
    submissions: Iterable[GeneratedSubmission],
    has_full_score: Callable[[GeneratedSubmission], bool],
) -> None:
    """Raise `ClickException` unless `has_full_score` holds for exactly the correct `submissions`.

    Without this check, a grader that fails early would be measured as fast.
    """
    student_ids = [s.student_id for s in submissions if has_full_score(s) != s.is_correct]
    if student_ids:
        raise click.ClickException(
            f"{grader_name} gave incorrect scores to {', '.join(student_ids[:9])}."
        )


def write_file(file: Path, text: str) -> Path:
    """Write `text` to `file`, creating its parent directories, and return `file`."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file
