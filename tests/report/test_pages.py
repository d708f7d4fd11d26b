"""The HTML pages, as Chromium renders them."""

import re

import numpy as np
import pytest
from courses import make_script, make_solution
from student_results import make_check_result, make_png, make_question_result, make_student_result

from fairmark.gradebook.marks import TOTAL, Mark
from fairmark.model.result import DrawsHistogram, Evidence, Written
from fairmark.report.class_report import render_class_report
from fairmark.report.class_statistics import MAX_TABLE_ROWS
from fairmark.report.feedback import render_feedback_page, render_result_fragment
from fairmark.report.marking import ANSWERS_PER_PAGE, render_marking_pages

MARKUP = "<b class=x>=1+1</b> \"&amp;' {{7*7}} </style></title><img src=x>"
DRAWS = DrawsHistogram("lam", [-2, -1, 0, 1, 2], [0, 0, 0.5, 0.5], [0.16, 0.34, 0.34, 0.16])


def render_feedback(student):
    return render_feedback_page(*student, title="Spread")


def render_marking(students, question_id="q1", **options):
    return dict(
        render_marking_pages(question_id, students, title="Spread", **{"rubric": []} | options)
    )


def get_text(page, selector="body"):
    return " ".join(page.inner_text(selector).split())


def get_row_texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def render_all_pages(text):
    """Return the HTML of each kind of page, with `text` in every user-supplied field."""
    evidence = Evidence(text, text, text, [text], text)
    picture = DrawsHistogram(text, DRAWS.edges, DRAWS.drawn, DRAWS.target)
    failed_check = make_check_result(
        "failed", text, message=text, hint=text, mistake=text, evidence=evidence, draws=picture
    )
    question = make_question_result(
        "q1", failed_check, title=text, written=Written(2, text), plots=[make_png()]
    )
    marks = {"q1": Mark(points=1, comment=text), TOTAL: Mark(comment=text)}
    enrollment = {"name": text, "partners": [text], "flags": [text], "days_late": 2}
    other_questions = (
        make_question_result("q2", make_check_result()),
        make_question_result("q3", make_check_result("error", message=text)),
    )
    students = [
        make_student_result(
            f"{index}{text}",
            question,
            *other_questions[:index],
            marks=marks,
            notes=[text],
            status=status,
            **enrollment,
        )
        for index, status in enumerate(["graded", "graded", "error"])
    ]
    [(_, marking_page)] = render_marking_pages(
        "q1", students, title=text, rubric=[text], model_answer=text
    )
    return [
        render_feedback_page(*students[1], title=text),
        render_class_report(students, title=text, unmatched_files=[(text, text)]),
        marking_page,
        '<!doctype html><meta charset="utf-8">' + render_result_fragment(students[1][0]),
    ]


def test_user_text_is_escaped(open_page):
    for html in render_all_pages(MARKUP):
        page = open_page(html)
        assert MARKUP in get_text(page)
        assert page.locator("b.x, script, img[src=x]").count() == 0


def test_no_page_overflows_a_320_pixel_viewport(open_page):
    for html in render_all_pages("unbroken" * 30):
        page = open_page(html, width=320)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_are_accessible(open_page, scheme):
    def compute_luminance(color):
        rgb = np.array(re.findall(r"\d+", color)[:3], dtype=float) / 255
        linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    color_pairs_script = """elements => [...new Set(elements.map(element => {
        const getBackground = node => getComputedStyle(node).backgroundColor;
        let ancestor = element;
        while (getBackground(ancestor).startsWith("rgba")) ancestor = ancestor.parentElement;
        const pair = getComputedStyle(element).color + ";" + getBackground(ancestor);
        return element.textContent.trim() && pair;
    }))].filter(Boolean)"""
    for html in render_all_pages("some words")[:3]:
        page = open_page(html, color_scheme=scheme)
        assert page.locator("h1").count() == 1
        unlabelled_selector = "img:not([alt]), svg:not([aria-label]), th:not([scope])"
        assert page.locator(unlabelled_selector).count() == 0
        for pair in page.locator("main :not(.histogram *)").evaluate_all(color_pairs_script):
            dark, light = sorted(map(compute_luminance, pair.split(";")))
            assert light / dark >= 4.5, pair


def test_a_graded_submission_shows_the_failed_call_and_one_hint(open_page, grader):
    source = make_solution(
        "def variance(values):\n    print('here', values)\n    return np.var(values)"
    )
    result = grader.grade_submission(make_script(source), "s01")
    page = open_page(render_feedback(make_student_result("s01", *result.questions)))
    text = get_text(page, "#question-2")
    assert "call variance(" in text
    assert "expected 7" in text
    assert text.count("How many degrees of freedom are left?") == 1
    assert text.count("here [") == 1  # the public call's, and not the hidden one's
    assert "The mean uses up one degree of freedom." in text
    assert get_row_texts(page, "#overview tbody tr")[1] == "q2 The variance 0 / 3 unmarked"


def test_follow_through_is_explained(open_page, grader):
    result = grader.grade_submission(
        make_script(make_solution("def mean(values):\n    return 0")), "s01"
    )
    page = open_page(render_feedback(make_student_result("s01", *result.questions)))
    assert get_text(page, "#question-2").count("with a correct mean in place of yours") == 1


def test_unmarked_is_not_zero_and_zero_is_not_unmarked(open_page):
    question = make_question_result("q1", make_check_result(), written=Written(3, "Because."))
    page = open_page(render_feedback(make_student_result("s01", question)))
    assert get_text(page, "#total").startswith("2 / 2 Automatic points.")
    assert get_row_texts(page, "#score-breakdown tr")[1] == "Written answers (3 points) unmarked"
    page = open_page(
        render_feedback(
            make_student_result("s01", question, marks={"q1": Mark(points=0, comment="Why?")})
        )
    )
    assert get_text(page, "#total") == "2 / 5 Total"
    assert "Your written answer 0 / 3 Because. Comment. Why?" in get_text(page)


def test_the_penalty_and_overrides_are_listed_separately_from_the_raw_score(open_page):
    questions = (
        make_question_result("q1", make_check_result(points=6)),
        make_question_result("q2", make_check_result("failed", points=6)),
    )
    enrollment = {"days_late": 2, "penalty_percent": 20, "flags": ["Not on the roster."]}
    page = open_page(
        render_feedback(
            make_student_result("s01", *questions, marks={"q2": Mark(override=4)}, **enrollment)
        )
    )
    assert get_row_texts(page, "#score-breakdown tr") == [
        "Automatic checks 6 / 12",
        "Changed by your instructor +4",
        "Late penalty (2 days, 20%) −2",
    ]
    assert get_text(page, "#total") == "8 / 12 Total"
    assert "roster" not in page.content()


@pytest.mark.parametrize(
    ("status", "check_status"),
    [("error", "error"), ("error", "blocked"), ("unreadable", "blocked"), ("missing", "blocked")],
)
def test_an_ungraded_submission_shows_no_score(open_page, status, check_status):
    questions = [
        make_question_result(question_id, make_check_result(check_status, message="Not run."))
        for question_id in ("q1", "q2")
    ]
    student = make_student_result("s01", *questions, status=status, notes=["The cause."])
    assert "The cause." in get_text(open_page(render_feedback(student)))
    for html in (render_feedback(student), render_class_report([student], title="Spread")):
        assert not re.search(r"\b0 /", get_text(open_page(html)))


def test_draws_are_charted_against_the_target_and_plots_are_shown(open_page):
    question = make_question_result(
        "q1", make_check_result("failed", hidden=True, draws=DRAWS), plots=[make_png(300)]
    )
    page = open_page(render_feedback(make_student_result("s01", question)))
    bars, target = (
        page.locator("svg path")
        .nth(index)
        .evaluate("p => { const b = p.getBBox(); return [b.x, b.width, b.height] }")
        for index in (0, 1)
    )
    assert bars[:2] == pytest.approx([target[0] + target[1] / 2, target[1] / 2])
    assert target[2] / bars[2] == pytest.approx(0.34 / 0.5, abs=0.01)
    assert page.locator("img").evaluate("image => image.naturalWidth") == 300


def test_only_hard_wrapped_lines_are_joined(open_page):
    long_line = "A sentence that runs on for as long as the margin of an editor allows it to"
    text = f"{long_line}\nrun.\n\n{long_line}\n- one\n- two\n\n    x = 1"
    page = open_page(
        render_feedback(
            make_student_result("s01", make_question_result("q1", written=Written(1, text)))
        )
    )
    assert page.inner_text(".answer") == text.replace("to\nrun", "to run")


def test_the_fragment_styles_only_itself(open_page):
    result, _ = make_student_result(
        "s01", make_question_result("q1", make_check_result("failed", hint="Try `sum`."))
    )
    host_html = '<meta charset="utf-8"><p id="outside" class="note failed status-text">a cell</p>'
    style_script = (
        "p => getComputedStyle(p).color + getComputedStyle(p).margin + getComputedStyle(p).font"
    )
    initial_style = open_page(host_html).locator("#outside").evaluate(style_script)
    page = open_page(host_html + render_result_fragment(result))
    assert page.locator("#outside").evaluate(style_script) == initial_style
    assert "Hint. Try sum. Public checks: 0 of 2 points." in get_text(page)


def make_student_with_passes(student, *passes, **options):
    """Return a result and grade with a one-check question for each boolean in `passes`."""
    checks = [
        make_check_result("passed" if passed else "failed", f"check {index}")
        for index, passed in enumerate(passes, 1)
    ]
    return make_student_result(
        student,
        *(make_question_result(f"q{index}", check) for index, check in enumerate(checks, 1)),
        **options,
    )


def test_the_check_that_most_of_the_class_fails_comes_first(open_page):
    students = [
        make_student_with_passes(f"s{index}", index > 1, index > 5, index > 8)
        for index in range(10)
    ]
    students.append(
        make_student_result(
            "t", make_question_result("q1", make_check_result("error", "check 1")), status="error"
        )
    )
    page = open_page(render_class_report(students, title="Spread"))
    assert page.locator("section").first.get_attribute("id") == "anomalous-checks"
    assert [row[:14] for row in get_row_texts(page, "#anomalous-checks li")] == [
        "90% q3 check 3",
        "60% q2 check 2",
        "9% q1 check 1 ",
    ]


def test_a_check_that_strong_students_fail_is_anomalous(open_page):
    students = [
        make_student_with_passes(f"s{index}", *[index < 10] * 3, index >= 10) for index in range(30)
    ]
    page = open_page(render_class_report(students, title="Spread"))
    assert (
        "q4 check 4 10 of 30 failed it. Stronger students fail it"
        in get_row_texts(page, "#anomalous-checks li")[-1]
    )


def test_statistics_agree_with_numpy(open_page):
    rng = np.random.default_rng(5)
    passes = rng.normal(size=(80, 1)) + rng.normal(size=(80, 5)) > [-1, -0.5, 0, -2, -99]
    students = [make_student_with_passes(f"s{index}", *row) for index, row in enumerate(passes)]
    students += [
        make_student_with_passes("partner", *passes[0], shared_from="s0"),
        make_student_with_passes("x", 0, status="missing"),
    ]
    page = open_page(render_class_report(students, title="Spread"))
    expected = []
    for index, item_passes in enumerate(passes.T[:4], 1):
        correlation = np.corrcoef(item_passes, passes.sum(1) - item_passes)[0, 1]
        expected.append(
            f"q{index} {1 - item_passes.mean():.0%} {item_passes.mean():.0%} {correlation:.2f}"
        )
    assert get_row_texts(page, "#questions tbody tr") == [*expected, "q5 0% 100% –"]
    counts, _ = np.histogram(passes.sum(1) * 20, np.arange(0, 101, 10))
    assert [int(text or 0) for text in get_row_texts(page, ".histogram div")] == list(counts)
    assert f"Median {np.median(passes.mean(1)):.0%} Mean {passes.mean():.0%}" in get_text(page)


def test_a_mistake_counts_once_per_student_and_all_are_printed(open_page):
    def make_student(index):
        name = "q1_no_hastings_factor" if index < 7 else f"q1_mistake_{index}"
        checks = [
            make_check_result("failed", title, mistake=name, hint="Is it symmetric?")
            for title in "ab"
        ]
        return make_student_result(f"s{index}", make_question_result("q1", *checks))

    html = render_class_report(map(make_student, range(17)), title="Spread")
    page = open_page(html)
    assert get_row_texts(page, "#mistakes li")[0].startswith("41% q1 no hastings factor")
    assert "mistake 16" not in get_text(page)
    assert "mistake 16" in get_text(open_page(html, media="print"))
    assert page.pdf().startswith(b"%PDF")


def test_submissions_that_need_review_are_linked(open_page):
    students = [
        make_student_with_passes("a b#", 0, status="unreadable", notes=["It is a PDF."]),
        make_student_with_passes("late", 1, flags=["Not on the roster."]),
        make_student_with_passes(
            "overridden", 0, status="unreadable", marks={TOTAL: Mark(override=1)}
        ),
        make_student_with_passes("zero", 0),
        make_student_with_passes("absent", 0, status="missing"),
    ]
    page = open_page(
        render_class_report(students, title="Spread", unmatched_files=[("x.doc", "No owner.")])
    )
    assert get_row_texts(page, "#review tbody tr") == [
        "Could not be run. It is a PDF. a b#",
        "Not on the roster. late",
        "No automatic points at all. Is it the right file? zero",
        "Nothing was handed in. absent",
    ]
    assert page.locator("#review a").first.get_attribute("href") == "feedback/a%20b%23.html"
    assert get_row_texts(page, "#unmatched-files tbody tr") == ["x.doc No owner."]


def test_the_class_report_of_10000_students_has_a_bounded_size(open_page):
    students = (
        make_student_with_passes(f"s{index}", index % 2, index % 3, flags=[f"Flag {index}."])
        for index in range(10_000)
    )
    unmatched_files = [(f"{index}.doc", "No owner.") for index in range(10_000)]
    html = render_class_report(students, title="Spread", unmatched_files=unmatched_files)
    assert len(html) < 300_000
    page = open_page(html)
    assert "10,000 need a person" in get_text(page, "#counts")
    assert page.locator("#students tbody tr").count() == MAX_TABLE_ROWS
    assert "The list stops at" in get_text(page, "#review")


def test_an_empty_class_has_its_pages(open_page):
    assert "0 students" in get_text(open_page(render_class_report([], title="Spread")))
    assert "0 answers" in get_text(open_page(render_marking([])["marking/q1.html"]))


def test_a_marking_page_keeps_the_rubric_beside_each_answer(open_page):
    plotted_question = make_question_result("q1", make_check_result(), plots=[make_png()])
    question = make_question_result("q2", written=Written(2, "It is skewed.\n" * 40))
    students = [
        make_student_result(
            "ann", plotted_question, question, marks={"q2": Mark(points=1.5)}, partners=["bo"]
        ),
        make_student_result(
            "bo", plotted_question, question, marks={"q2": Mark(points=1.5)}, shared_from="ann"
        ),
        make_student_result(
            "cy", plotted_question, question, shared_from="di"
        ),  # whose track lacks the question
        make_student_result("di", plotted_question, partners=["cy"]),
        make_student_result("ed", plotted_question, question, status="missing"),
    ]
    pages = render_marking(
        students, "q2", rubric=["2: names the skew"], model_answer="The tail is long."
    )
    page = open_page(pages["marking/q2.html"])
    assert get_row_texts(page, "article .heading") == ["ann with bo 1.5 / 2", "cy unmarked"]
    assert page.locator("article img").count() == 2
    assert get_text(page, "aside").endswith("2: names the skew Model answer The tail is long.")
    page.locator("article img").last.scroll_into_view_if_needed()
    assert 0 <= page.locator("aside").bounding_box()["y"] < 50
    page = open_page(render_class_report(students, title="Spread"))
    assert get_row_texts(page, "#written tbody tr") == ["q2 1 of 2 1.5 / 2"]


def test_a_large_class_has_paginated_marking_pages(browser_page, tmp_path):
    student_ids = [f"s{index:03}" for index in range(2 * ANSWERS_PER_PAGE + 1)]
    pages = render_marking(
        [
            make_student_result(student_id, make_question_result("q 1", written=Written(1, "Yes.")))
            for student_id in student_ids
        ],
        "q 1",
    )
    (tmp_path / "marking").mkdir()
    for path, html in pages.items():
        (tmp_path / path).write_text(html, encoding="utf-8")
    browser_page.emulate_media(media="screen")
    browser_page.goto((tmp_path / "marking/q 1.html").as_uri())
    listed_ids = get_row_texts(browser_page, "article h2")
    for _ in range(2):
        with browser_page.expect_navigation():
            browser_page.click("a[rel=next]")
        listed_ids += get_row_texts(browser_page, "article h2")
    assert listed_ids == student_ids
    assert browser_page.locator("a[rel=next]").count() == 0
