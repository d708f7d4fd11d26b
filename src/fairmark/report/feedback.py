"""Renders one result as HTML: the student's feedback page, and the output of a notebook cell."""

from fairmark.model.grade import Grade, QuestionGrade
from fairmark.model.result import Result
from fairmark.report.templating import render_template
from fairmark.report.view_model import build_question_views, has_run_checks, summarize_public_result


def render_feedback_page(result: Result, grade: Grade, *, title: str) -> str:
    """Render a student's `result` and `grade` for the assignment called `title`.

    The page is self-contained, and omits what is for the instructor only, such as `grade.flags`.
    """
    question_grades = {question.id: question for question in grade.questions}
    questions = [(view, question_grades[view.question.id]) for view in build_question_views(result)]
    checks_ran = has_run_checks(result)
    if not checks_ran:
        questions = [
            (view, question_grade)
            for view, question_grade in questions
            if _has_manual_input(question_grade)
        ]
    return render_template(
        "feedback.html",
        title=title,
        result=result,
        grade=grade,
        checks_ran=checks_ran,
        questions=questions,
    )


def render_result_fragment(result: Result) -> str:
    """Render `result`, a run of the public checks, as an element whose CSS is scoped to it."""
    checks_ran = has_run_checks(result)
    return render_template(
        "fragment.html",
        result=result,
        questions=build_question_views(result) if checks_ran else [],
        summary=summarize_public_result(result) if checks_ran else None,
    )


def _has_manual_input(question: QuestionGrade) -> bool:
    return bool(question.comment) or question.override is not None or question.written is not None
