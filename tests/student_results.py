"""Results made without grading, with the grades that the gradebook gives them."""

import io

from PIL import Image

from fairmark.gradebook.grades import GradePolicy, compute_grade, select_tracks
from fairmark.gradebook.records import Enrollment
from fairmark.model.result import CheckResult, QuestionResult, Result


def make_check_result(status="passed", name="it is right", points=2, hidden=False, **fields):
    if status == "failed":
        fields = {"message": "The answer is wrong.", "cause": "wrong"} | fields
    score = points if status == "passed" else 0
    return CheckResult(
        name=name, id=name, status=status, hidden=hidden, score=score, max_score=points, **fields
    )


def make_question_result(id, *checks, **fields):
    score, max_score = sum(c.score for c in checks), sum(c.max_score for c in checks)
    return QuestionResult(id=id, score=score, max_score=max_score, checks=list(checks), **fields)


def make_student_result(student, *questions, marks=None, status="graded", notes=(), **fields):
    """Return a result and its grade. `fields` are those of the `Enrollment`."""
    result = Result(
        assignment="spread",
        student=student,
        status=status,
        seed=1,
        score=sum(q.score for q in questions),
        max_score=sum(q.max_score for q in questions),
        questions=list(questions),
        notes=list(notes),
    )
    enrollment, policy = Enrollment(**fields), GradePolicy()
    grade = compute_grade(result, enrollment, marks or {}, policy)
    return select_tracks(result, enrollment, policy.scoring), grade


def make_png(width=900):
    buffer = io.BytesIO()
    Image.new("RGB", (width, 200), "steelblue").save(buffer, format="png")
    return buffer.getvalue()
