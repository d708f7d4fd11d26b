"""The class statistics' correlations, memory use and imports."""

import subprocess
import sys
import tracemalloc

import pytest

from fairmark.model.result import CheckResult, QuestionResult
from fairmark.report.question_statistics import ItemScores, QuestionStatistics


@pytest.mark.parametrize(
    ("item_scores", "rest_scores"),
    [
        ([0, 1, 0, 1], [0, 1, 0, 1]),
        ([0.1] * 6, [0, 1, 0, 1, 0.3, 0.7]),  # the computed mean of these is not 0.1
        ([0, 1, 0, 1, 0.3, 0.7], [0.1] * 6),
    ],
)
def test_too_few_or_constant_scores_have_no_correlation(item_scores, rest_scores):
    scores = ItemScores("d")
    for item_score, rest_score in zip(item_scores, rest_scores, strict=True):
        scores.add_scores(item_score, rest_score)
    assert scores.compute_correlation() is None


def test_memory_grows_by_at_most_12_bytes_per_student_and_check():
    student_count, check_count = 1000, 10
    checks = [
        CheckResult(name=f"check {index}", status="passed", hidden=False)
        for index in range(check_count)
    ]
    question = QuestionResult(id="q1", score=1, max_score=1, checks=checks)
    statistics = QuestionStatistics("q1", "")
    statistics.add_result("first", question, 0.5)
    tracemalloc.start()
    try:
        for index in range(student_count):
            statistics.add_result(f"s{index}", question, index / student_count)
        byte_count, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert statistics.scores.count == student_count + 1
    assert byte_count <= 12 * student_count * check_count


def test_the_class_report_imports_neither_numpy_nor_scipy():
    script = "import sys, fairmark.report.class_report; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert "fairmark.report.question_statistics" in modules
    assert {"numpy", "scipy"}.isdisjoint(modules)
