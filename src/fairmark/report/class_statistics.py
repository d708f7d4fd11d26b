"""Statistics of a whole class, accumulated one student at a time."""

import statistics
from array import array
from collections import Counter

from fairmark.model.grade import Grade
from fairmark.model.result import Result
from fairmark.report.question_statistics import (
    CheckStatistics,
    MistakeStatistics,
    QuestionStatistics,
    StudentCounter,
    WrittenStatistics,
)
from fairmark.report.view_model import has_run_checks

MAX_TABLE_ROWS = 300  # grades.csv and files.csv have the remaining rows
_MAX_IDS_PER_REASON = 40
_BIN_COUNT = 10


class ClassStatistics:
    """The data of the class report. Scores are automatic points, before overrides and penalties."""

    def __init__(self) -> None:
        self.status_counts: Counter[str] = Counter()
        self.late_count = 0
        self.score_fractions = array("d")  # one for each graded submission
        self.questions: dict[str, QuestionStatistics] = {}
        self.written_questions: dict[str, WrittenStatistics] = {}
        self.review_reasons: dict[str, StudentCounter] = {}
        self.review_reasons_truncated = False
        self.review_count = 0  # students with at least one review reason
        self.missing_students = StudentCounter(max_ids=MAX_TABLE_ROWS)
        self.listed_grades: list[Grade] = []

    def add_student(self, result: Result, grade: Grade) -> None:
        """Add one student's `result` and `grade`. Partners' scores are counted once."""
        self.status_counts[grade.status] += 1
        self.late_count += grade.days_late > 0
        if len(self.listed_grades) < MAX_TABLE_ROWS:
            self.listed_grades.append(grade)
        self._add_review_reasons(result, grade)
        if grade.status == "missing":
            self.missing_students.add_student(grade.student)
            return
        self._add_written_answers(result, grade)
        if has_run_checks(result) and not grade.shared_from:
            self._add_scores(result)

    def _add_scores(self, result: Result) -> None:
        is_final = result.status == "graded"
        if is_final and result.max_score:
            self.score_fractions.append(result.score / result.max_score)
        score = sum(question.score for question in result.questions)
        max_score = sum(question.max_score for question in result.questions)
        for question in result.questions:
            if not question.checks:
                continue
            # Rounded, so that floating-point error cannot make equal rest scores differ.
            rest_score = round((score - question.score) / (max_score - question.max_score or 1), 9)
            if question.id not in self.questions:
                self.questions[question.id] = QuestionStatistics(question.id, question.title)
            self.questions[question.id].add_result(
                result.student, question, rest_score if is_final else None
            )

    def _add_written_answers(self, result: Result, grade: Grade) -> None:
        points_by_id = {question.id: question.written for question in grade.questions}
        for question in result.questions:
            if not question.written:
                continue
            if question.id not in self.written_questions:
                self.written_questions[question.id] = WrittenStatistics(
                    question.id, question.title, question.written.max_score
                )
            self.written_questions[question.id].add_answer(
                grade.shared_from or grade.student,
                points_by_id[question.id],
                is_shared=bool(grade.partners),
            )

    def _add_review_reasons(self, result: Result, grade: Grade) -> None:
        reasons = [] if grade.overridden else [*_find_review_reasons(result), *grade.flags]
        self.review_count += bool(reasons)
        for reason in dict.fromkeys(reasons):
            if reason in self.review_reasons or len(self.review_reasons) < MAX_TABLE_ROWS:
                counter = StudentCounter(max_ids=_MAX_IDS_PER_REASON)
                self.review_reasons.setdefault(reason, counter).add_student(grade.student)
            else:
                self.review_reasons_truncated = True

    def find_anomalous_checks(self) -> list[CheckStatistics]:
        """Return the checks whose results suggest a defect, the most severe first."""
        checks = [
            check
            for question in self.questions.values()
            for check in question.checks.values()
            if check.is_anomalous
        ]
        return sorted(checks, key=lambda check: check.severity, reverse=True)

    def list_mistakes(self) -> list[MistakeStatistics]:
        """Return the known mistakes that students made, the most frequent first."""
        mistakes = [
            mistake
            for question in self.questions.values()
            for mistake in question.mistakes.values()
        ]
        return sorted(mistakes, key=lambda mistake: mistake.frequency, reverse=True)

    def compute_histogram(self) -> list[int]:
        """Count `score_fractions` in equal bins from 0 to 1. The last bin includes 1."""
        counts = Counter(
            min(int(round(fraction * _BIN_COUNT, 6)), _BIN_COUNT - 1)
            for fraction in self.score_fractions
        )
        return [counts[index] for index in range(_BIN_COUNT)]

    def compute_mean(self) -> float:
        """Return the mean of `score_fractions`, which must not be empty."""
        return statistics.fmean(self.score_fractions)

    def compute_quartiles(self) -> list[float]:
        """Return the three quartiles of `score_fractions`, which must not be empty."""
        if len(self.score_fractions) == 1:
            return list(self.score_fractions) * 3
        return statistics.quantiles(self.score_fractions, method="inclusive")


def _find_review_reasons(result: Result) -> list[str]:
    """Return the reasons, apart from a grade's flags, for the instructor to review `result`."""
    if result.status == "unreadable":
        return [f"Could not be run. {' '.join(result.notes)}"]
    if result.status == "error":
        question_ids = [
            question.id
            for question in result.questions
            if any(check.status == "error" for check in question.checks)
        ]
        cause = f"A check of {', '.join(question_ids)} gave an error." if question_ids else ""
        return [f"Not graded in full. {cause or ' '.join(result.notes)}"]
    if result.status == "graded" and result.max_score and not result.score:
        return ["No automatic points at all. Is it the right file?"]
    return []
