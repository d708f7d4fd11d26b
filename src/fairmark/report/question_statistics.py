"""Statistics of one question, check or known mistake, accumulated one student at a time."""

import math
import statistics
from array import array
from collections import Counter
from dataclasses import dataclass, field

from fairmark.model.result import CheckResult, QuestionResult

_MAX_DISTINCT_MESSAGES = 100
_MIN_CORRELATION_SAMPLE_SIZE = 5
_INVERSE_CORRELATION_Z_SCORE = -3


@dataclass
class StudentCounter:
    """Counts students, and stores the ids of the first `max_ids`."""

    max_ids: int = 3
    count: int = 0
    student_ids: list[str] = field(default_factory=list)

    def add_student(self, student_id: str) -> None:
        """Count `student_id`, and store it if there is room."""
        self.count += 1
        if self.count <= self.max_ids:
            self.student_ids.append(student_id)


class ItemScores:
    """Students' scores on an item (a question or a check), each paired with their rest score.

    A rest score is the fraction of the other questions' points that the student earned. The item
    scores are stored in an `array` of `typecode`: a check's take one byte each.
    """

    def __init__(self, typecode: str) -> None:
        self._item_scores: array[float] = array(typecode)
        self._rest_scores = array("d")

    @property
    def count(self) -> int:
        return len(self._item_scores)

    def add_scores(self, item_score: float, rest_score: float) -> None:
        """Append one student's `item_score` and `rest_score`."""
        self._item_scores.append(item_score)
        self._rest_scores.append(rest_score)

    def compute_mean(self) -> float:
        """Return the mean item score. `count` must not be 0."""
        return statistics.fmean(self._item_scores)

    def compute_correlation(self) -> float | None:
        """Return Pearson's r of the item and rest scores; None if they are too few or constant."""
        samples = self._item_scores, self._rest_scores
        if self.count < _MIN_CORRELATION_SAMPLE_SIZE:
            return None
        # statistics.correlation misses a constant sample whose mean has a rounding error.
        if any(min(sample) == max(sample) for sample in samples):
            return None
        return statistics.correlation(*samples)


@dataclass
class CheckStatistics:
    """The class's results on one check."""

    question_id: str
    name: str
    hidden: bool
    count: int = 0
    failures: StudentCounter = field(default_factory=StudentCounter)
    errors: StudentCounter = field(default_factory=StudentCounter)
    unattempted_count: int = 0
    diagnosed_count: int = 0  # failures that match a known mistake
    message_counts: Counter[str] = field(default_factory=Counter)
    scores: ItemScores = field(default_factory=lambda: ItemScores("B"))  # 1 if passed, else 0

    def add_result(self, student_id: str, check: CheckResult, rest_score: float | None) -> None:
        """Add the result `check` of `student_id`, whose `rest_score` is None if it is not final."""
        self.count += 1
        if rest_score is not None and check.status != "blocked":
            self.scores.add_scores(check.status == "passed", rest_score)
        if check.status not in ("failed", "error"):
            return
        (self.failures if check.status == "failed" else self.errors).add_student(student_id)
        self.unattempted_count += check.cause == "not attempted"
        self.diagnosed_count += bool(check.mistake)
        message_counts = self.message_counts
        if check.message in message_counts or len(message_counts) < _MAX_DISTINCT_MESSAGES:
            message_counts[check.message] += 1

    @property
    def is_failed_by_majority(self) -> bool:
        return self.failures.count > max(self.count / 2, 1)

    @property
    def is_inversely_correlated(self) -> bool:
        """Whether students with higher rest scores fail it more often, by three standard errors."""
        z_score = (self.scores.compute_correlation() or 0) * math.sqrt(self.scores.count)
        return z_score < _INVERSE_CORRELATION_Z_SCORE

    @property
    def is_anomalous(self) -> bool:
        """Whether the class's results suggest a defect in the check."""
        return self.is_failed_by_majority or self.errors.count > 0 or self.is_inversely_correlated

    @property
    def severity(self) -> tuple[bool, float]:
        """The sort key of anomalous checks. Unattempted answers are no evidence of a defect."""
        affects_majority = self.is_failed_by_majority or self.errors.count > self.count / 2
        rejected_count = self.errors.count + self.failures.count - self.unattempted_count
        return affects_majority, rejected_count / self.count


@dataclass
class MistakeStatistics:
    """The students whose answer to `question` matches the known mistake `name`."""

    question: "QuestionStatistics"
    name: str
    hint: str
    students: StudentCounter = field(default_factory=StudentCounter)

    @property
    def label(self) -> str:
        return self.name.removeprefix(f"{self.question.id}_").replace("_", " ")

    @property
    def frequency(self) -> float:
        """The fraction of the question's submissions that make this mistake."""
        return self.students.count / self.question.count


@dataclass
class QuestionStatistics:
    """The class's automatic results on one question."""

    id: str
    title: str
    count: int = 0
    full_score_count: int = 0
    scores: ItemScores = field(default_factory=lambda: ItemScores("d"))  # fractions of its points
    checks: dict[tuple[str, str], CheckStatistics] = field(default_factory=dict)  # by (id, name)
    mistakes: dict[str, MistakeStatistics] = field(default_factory=dict)

    def add_result(
        self, student_id: str, question: QuestionResult, rest_score: float | None
    ) -> None:
        """Add the result `question` of `student_id`, whose `rest_score` is None if not final."""
        self.count += 1
        if rest_score is not None and question.max_score:
            self.scores.add_scores(question.score / question.max_score, rest_score)
            self.full_score_count += question.score >= question.max_score
        for check in question.checks:
            if (key := (check.id, check.name)) not in self.checks:
                self.checks[key] = CheckStatistics(self.id, check.name, check.hidden)
            self.checks[key].add_result(student_id, check, rest_score)
        hints = {check.mistake: check.hint for check in question.checks if check.mistake}
        for name, hint in hints.items():
            mistake = self.mistakes.setdefault(name, MistakeStatistics(self, name, hint))
            mistake.students.add_student(student_id)


@dataclass
class WrittenStatistics:
    """The marking progress of one written question."""

    id: str
    title: str
    max_score: float
    count: int = 0
    marked_count: int = 0
    total_points: float = 0
    _group_ids: set[str] = field(default_factory=set)  # the submitters of counted shared answers

    def add_answer(self, submitter_id: str, points: float | None, *, is_shared: bool) -> None:
        """Add the answer of `submitter_id`, whose `points` are None while it is unmarked.

        An answer that `is_shared` by partners is counted only the first time.
        """
        if submitter_id in self._group_ids:
            return
        if is_shared:
            self._group_ids.add(submitter_id)
        self.count += 1
        self.marked_count += points is not None
        self.total_points += points or 0
