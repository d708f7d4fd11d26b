"""Renders the marking pages, which list a class's answers to one written question."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import quote

from fairmark.files import make_file_stem
from fairmark.model.grade import Grade, QuestionGrade
from fairmark.model.result import QuestionResult, Result
from fairmark.report.templating import render_template
from fairmark.report.view_model import has_run_checks

ANSWERS_PER_PAGE = 100


@dataclass
class _AnswerView:
    """One student's written answer, and what is displayed with it."""

    grade: Grade
    question: QuestionResult
    question_grade: QuestionGrade
    plot_source: QuestionResult  # the question whose plots are displayed with the answer
    checks_ran: bool


@dataclass
class _MarkingPage:
    """An entry of the page index."""

    file_name: str
    student_ids: list[str]
    unmarked_count: int

    @property
    def url(self) -> str:
        return quote(self.file_name)


def render_marking_pages(
    question_id: str,
    students: Iterable[tuple[Result, Grade]],
    *,
    title: str,
    rubric: list[str],
    model_answer: str = "",
) -> Iterator[tuple[str, str]]:
    """Yield the path, relative to the output directory, and the HTML of each page of `question_id`.

    Each page shows the assignment's `title`, the lines of `rubric` and `model_answer`. `students`
    is iterated twice, so that only one page's answers are in memory at a time.
    """
    pages = _paginate_answers(question_id, students)
    student_ids = {student_id for page in pages for student_id in page.student_ids}
    answers = (
        answer
        for answer in _iterate_answers(question_id, students)
        if answer.grade.student in student_ids
    )
    for page_index, page in enumerate(pages):
        html = render_template(
            "marking.html",
            title=title,
            question_id=question_id,
            rubric=rubric,
            model_answer=model_answer,
            answers=list(islice(answers, len(page.student_ids))),
            page_index=page_index,
            pages=pages,
            answer_count=len(student_ids),
        )
        yield f"marking/{page.file_name}", html


def _paginate_answers(
    question_id: str, students: Iterable[tuple[Result, Grade]]
) -> list[_MarkingPage]:
    """Split the `students` who have `question_id` into at least one page.

    An answer that partners share is listed once, under the partner who submitted it.
    """
    submitters, unmarked_ids = {}, set()
    for answer in _iterate_answers(question_id, students):
        submitters[answer.grade.student] = answer.grade.shared_from
        if answer.question_grade.unmarked:
            unmarked_ids.add(answer.grade.student)
    student_ids = [
        student_id for student_id, submitter in submitters.items() if submitter not in submitters
    ]
    stem = make_file_stem(question_id)
    pages = []
    for page_number, start in enumerate(range(0, len(student_ids) or 1, ANSWERS_PER_PAGE), 1):
        file_name = f"{stem}.html" if page_number == 1 else f"{stem}.page{page_number}.html"
        page_ids = student_ids[start : start + ANSWERS_PER_PAGE]
        pages.append(_MarkingPage(file_name, page_ids, len(unmarked_ids.intersection(page_ids))))
    return pages


def _iterate_answers(
    question_id: str, students: Iterable[tuple[Result, Grade]]
) -> Iterator[_AnswerView]:
    """Yield the answer of each of `students` who submitted and has `question_id`."""
    for result, grade in students:
        question_ids = [question.id for question in result.questions]
        if grade.status == "missing" or question_id not in question_ids:
            continue
        *earlier_questions, question = result.questions[: question_ids.index(question_id) + 1]
        question_grade = next(graded for graded in grade.questions if graded.id == question_id)
        plot_source = question
        if not question.checks:  # a question without code is about the most recent plots
            plot_source = next(
                (earlier for earlier in reversed(earlier_questions) if earlier.plots), question
            )
        yield _AnswerView(grade, question, question_grade, plot_source, has_run_checks(result))
