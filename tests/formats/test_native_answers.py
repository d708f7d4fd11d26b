"""How a question's answers are inferred from the reference."""

import re

import pytest
from courses import build_course, get_scores, make_script, make_solution, write_files

from fairmark.formats import resolve_assignment
from fairmark.formats.native.answers import ReferenceSource
from fairmark.grading.grader import Grader
from fairmark.model.assignment import Answer

REFERENCE_WITHOUT_CELLS = re.sub(r"# %%.*\n", "", make_solution())


@pytest.fixture
def find_answers(tmp_path):
    """A function from a reference's source to the name and kind of its answers, by cell title."""

    def parse_answers(source):
        write_files(tmp_path, {"reference.py": source})
        answers = ReferenceSource(tmp_path / "reference.py").find_answers()
        return {title: [(a.name, a.kind) for a in each] for title, each in answers.items()}

    return parse_answers


def test_a_variable_in_a_solution_block_is_a_value_of_its_cell(find_answers):
    source = """
        # %% q1
        rain = [0, 3, 5]
        # BEGIN SOLUTION
        wet = [day for day in rain if day]
        total: int = sum(wet)
        # END SOLUTION
        given_total = 8

        # %% q2
        # BEGIN SOLUTION
        method = "median"
        # END SOLUTION
    """
    expected = {"q1": [("wet", "value"), ("total", "value")], "q2": [("method", "value")]}
    assert find_answers(source) == expected


def test_a_reassigned_variable_is_one_answer(find_answers):
    source = "# BEGIN SOLUTION\ntotal = 0\ntotal = total + 1\n# END SOLUTION\n"
    assert find_answers(source) == {"": [("total", "value")]}


def test_a_function_or_class_is_an_answer_only_if_it_has_a_solution(find_answers):
    source = """
        # %% q1
        class Given:
            pass

        def given():
            return 1

        class Counter:
            def increment(self):
                # BEGIN SOLUTION
                count = 1
                # END SOLUTION

        # BEGIN SOLUTION
        class Model:
            pass

        def fit():
            return Model()
        # END SOLUTION
    """
    expected = [("Counter", "function"), ("Model", "function"), ("fit", "function")]
    assert find_answers(source) == {"q1": expected}


def test_private_helpers_and_constants_are_not_answers(find_answers):
    source = """
        # %% q1
        # BEGIN SOLUTION
        FACTOR = 2
        _unused = 0

        class _Cache:
            pass

        def _scale(x):
            return FACTOR * x
        # END SOLUTION

        def _double(x):
            # BEGIN SOLUTION
            return _scale(x)
            # END SOLUTION
    """
    assert find_answers(source) == {"q1": [("_double", "function")]}


@pytest.mark.parametrize(
    ("signature", "body"),
    [("total", "return total"), ("", "total = 1; return total"), ("", "[total for total in ()]")],
    ids=["parameter", "local", "comprehension"],
)
def test_a_local_variable_does_not_hide_an_answer_of_the_same_name(find_answers, signature, body):
    source = f"""
        # BEGIN SOLUTION
        total = 8

        def _helper({signature}):
            {body}
        # END SOLUTION
    """
    assert find_answers(source) == {"": [("total", "value")]}


def test_a_variable_that_a_given_function_reads_is_an_answer(find_answers):
    source = """
        # BEGIN SOLUTION
        total = 8
        # END SOLUTION

        def print_report():
            print(total)
    """
    assert find_answers(source) == {"": [("total", "value")]}


def test_a_written_part_is_a_text_answer_of_its_question(course):
    questions = resolve_assignment("spread", course.root).questions
    assert questions[1].answers == (Answer("variance", "function"), Answer("q2_written", "text"))


def test_answers_outside_a_titled_cell_have_an_empty_title(find_answers):
    names = [name for name, _ in find_answers(REFERENCE_WITHOUT_CELLS)[""]]
    assert names == ["mean", "variance", "q2_written", "double"]


def test_without_cells_the_answers_are_the_names_that_the_checks_look_up(tmp_path):
    build_course(tmp_path, {"solutions/spread/spread.py": REFERENCE_WITHOUT_CELLS})
    with Grader(resolve_assignment("spread", tmp_path)) as grader:
        names = [grader.answers.get_names(question_id) for question_id in ("q1", "q2", "q3")]
        submission = make_script(make_solution("def mean(values): return 0"))
        result = grader.grade_submission(submission, "s01")
    assert names == [{"mean"}, {"variance"}, {"double"}]
    assert get_scores(result) == {"q1": 0, "q2": 3, "q3": 3}  # q2 by follow-through
