"""Builds each question's checks from an `Assignment`."""

from dataclasses import dataclass, replace

from fairmark.errors import GraderError
from fairmark.grading.function_check import FunctionCheck
from fairmark.grading.inline_check import InlineCheck
from fairmark.grading.loading import Seeds, load_check_files
from fairmark.grading.outcomes import Check
from fairmark.model.assignment import Assignment, Question


@dataclass(frozen=True, eq=False)
class CheckSuite:
    """The runnable checks of one question."""

    question: Question
    function_checks: tuple[FunctionCheck, ...]
    inline_checks: tuple[InlineCheck, ...]
    withheld_points: float  # of the hidden checks that are left out

    @property
    def checks(self) -> tuple[Check, ...]:
        return (*self.inline_checks, *self.function_checks)

    def remove_hidden(self) -> "CheckSuite":
        """Return a copy with the public checks only."""
        return replace(
            self,
            function_checks=tuple(check for check in self.function_checks if not check.hidden),
            inline_checks=tuple(check for check in self.inline_checks if not check.hidden),
            withheld_points=self.withheld_points + sum(c.points for c in self.checks if c.hidden),
        )


def build_suites(assignment: Assignment, seeds: Seeds) -> list[CheckSuite]:
    """Return one suite for each question of `assignment`. This imports its grader files."""
    function_checks = load_check_files(assignment.questions, seeds)
    suites = []
    for question in assignment.questions:
        inline_checks = tuple(map(InlineCheck, question.inline_cases))
        own_checks = function_checks.get(question.id, ())
        suites.append(CheckSuite(question, own_checks, inline_checks, question.withheld_points))
        if question.check_file and not suites[-1].checks and not question.written:
            raise GraderError(
                f"{question.check_file.path}: {question.id} has no checks, "
                "and no written part either."
            )
    return suites
