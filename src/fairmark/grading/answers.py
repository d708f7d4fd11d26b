"""Decides which top-level names belong to which question."""

from collections.abc import Sequence

from fairmark.grading.suites import CheckSuite
from fairmark.grading.validator import CheckValidator
from fairmark.model.assignment import Answer


class AnswerIndex:
    """The names of the code answers to each of `suites`.

    They are those that the assignment declares. A question that declares none has the names that
    its checks are the first to look up on the reference, which `validator` observes.
    """

    def __init__(self, suites: Sequence[CheckSuite], validator: CheckValidator | None) -> None:
        self._suites = suites
        self._validator = validator
        self._names: dict[str, frozenset[str]] = {}  # by question id

    def get_names(self, question_id: str) -> frozenset[str]:
        if question_id not in self._names:
            self._names[question_id] = self._find_names(question_id)
        return self._names[question_id]

    def list_checked(self, suite: CheckSuite) -> list[Answer]:
        """List the answers that the checks of `suite` look up, without a solution's helpers."""
        assert self._validator
        question = suite.question
        names = self._validator.find_looked_up_names(question, suite.function_checks)
        kinds = {answer.name: answer.kind for answer in question.answers}
        checked_names = sorted(names & self.get_names(question.id))
        return [Answer(name, kinds.get(name, "function")) for name in checked_names]

    def _find_names(self, question_id: str) -> frozenset[str]:
        question_ids = [suite.question.id for suite in self._suites]
        index = question_ids.index(question_id)
        suite = self._suites[index]
        names = {answer.name for answer in suite.question.answers if answer.kind != "text"}
        if not names and suite.function_checks and self._validator:
            names = self._validator.find_looked_up_names(suite.question, suite.function_checks)
            names.difference_update(*map(self.get_names, question_ids[:index]))
        return frozenset(names)
