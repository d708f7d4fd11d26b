"""Runs grader files under pytest, through the same `Grader` as `fairmark grade`.

pytest loads this module in every project, so it imports the rest of fairmark only when needed.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from fairmark.errors import FairmarkError

if TYPE_CHECKING:
    from fairmark.grading.function_check import FunctionCheck
    from fairmark.model.result import CheckResult, Result


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("fairmark")
    group.addoption("--submission", type=Path, help="check this file instead of the reference")
    group.addoption("--grading-seed", type=int, default=0, help="the seed of the hidden checks")


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.File | None:
    directory = module_path.parent
    if directory.name == "checks" or directory.parent.name == "graders":
        from fairmark.formats.native.loader import NativeFormat

        if NativeFormat().matches_path(directory):
            return QuestionFile.from_parent(parent, path=module_path)
    return None


class SubmissionRun:
    """Grades the submission that `config` names on the assignment in `graders_directory`.

    Each question is graded when pytest first runs one of its checks.
    """

    def __init__(self, graders_directory: Path, config: pytest.Config) -> None:
        from fairmark.formats.native.loader import load_native_assignment, locate_assignment
        from fairmark.grading.grader import Grader
        from fairmark.intake.local import read_local_submission
        from fairmark.sandbox import confinement

        paths = locate_assignment(graders_directory)
        assignment = load_native_assignment(paths)
        if not (path := config.getoption("submission")):
            path = paths.reference_file if assignment.reference else paths.find_student_file()
        self._submission = read_local_submission(path)
        self._results: dict[str, Result] = {}  # by question id
        self.grader = Grader(
            assignment,
            seed=config.getoption("grading_seed"),
            confined=not confinement.get_unsupported_reason(assignment.private_paths),
            reveal_hidden=True,
            render_pictures=False,
        )
        config.add_cleanup(self.grader.close)

    def get_result(self, check: "FunctionCheck") -> tuple["CheckResult", list[str]]:
        """Return the result of `check`, and the notes on the whole submission."""
        question_id = check.question_id
        if question_id not in self._results:
            self._results[question_id] = self.grader.grade_submission(
                self._submission, "", [question_id]
            )
        result = self._results[question_id]
        (question,) = (each for each in result.questions if each.id == question_id)
        return next(each for each in question.checks if each.id == check.id), result.notes


_RUNS_KEY = pytest.StashKey[dict[Path, SubmissionRun]]()


class QuestionFile(pytest.File):
    def collect(self) -> Iterator["CheckItem"]:
        runs, directory = self.config.stash.setdefault(_RUNS_KEY, {}), self.path.parent
        try:
            if directory not in runs:
                runs[directory] = SubmissionRun(directory, self.config)
            (suite,) = runs[directory].grader.select_suites([self.path.stem.removeprefix("test_")])
        except FairmarkError as error:
            raise self.CollectError(str(error)) from None
        for check in suite.function_checks:
            yield CheckItem.from_parent(self, name=check.id, check=check, run=runs[directory])


class CheckItem(pytest.Item):
    def __init__(self, *, check: "FunctionCheck", run: SubmissionRun, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._check = check
        self._run = run

    def runtest(self) -> None:
        from fairmark.report.terminal import format_failure

        result, notes = self._run.get_result(self._check)
        if result.status != "passed":
            pytest.fail("\n".join([format_failure(result), *notes]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._check.line - 1, f"{self._check.question_id}: {self._check.title}"
