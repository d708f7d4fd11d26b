import re

import pytest
from courses import SPREAD, build_course, get_scores, make_notebook, make_script, make_solution

from fairmark.authoring.stubs import create_script_stub
from fairmark.errors import GraderError, InputError
from fairmark.formats import resolve_assignment
from fairmark.grading.grader import Grader
from fairmark.grading.outcomes import CheckOutcome
from fairmark.grading.results import create_check_result
from fairmark.model.submission import Submission

FULL_SCORES = {"q1": 3, "q2": 3, "q3": 3}
WRONG_MEAN = "def mean(values): return np.median(values)"


def grade_solution(grader, extra="", question_ids=()):
    return grader.grade_submission(make_script(make_solution(extra)), "s01", question_ids)


def grade_on_course(tmp_path, changes, extra="", **options):
    assignment = resolve_assignment("spread", build_course(tmp_path, changes).root)
    with Grader(assignment, **options) as grader:
        return grade_solution(grader, extra)


def create_q3_checks(body):
    return {"graders/spread/test_q3.py": "import pytest\nfrom fairmark import *\n" + body}


def test_a_correct_answer_scores_everything(grader):
    result = grade_solution(grader)
    assert (result.status, result.score, result.max_score, result.notes) == ("graded", 9, 9, [])
    assert result.questions[1].written.answer == "The mean uses up one degree of freedom."


def test_the_stub_is_not_attempted(grader, course):
    result = grader.grade_submission(
        make_script(create_script_stub(course.get_assignment("spread"))), "s01"
    )
    assert result.score == 0
    assert {(check.cause, check.evidence) for check in result.checks} == {("not attempted", None)}
    assert result.questions[1].written.answer == ""


def test_a_public_failure_shows_the_call_and_both_values(grader):
    evidence = grade_solution(grader, WRONG_MEAN).checks[0].evidence
    assert evidence.call == "mean(array([1.0, 2.0, 6.0]))"
    assert (float(evidence.got), float(evidence.expected)) == (2, 3)


def test_an_error_shows_only_the_students_lines(grader):
    check = grade_solution(grader, "def double(x):\n    return np.reshape(x, (7, 7))").checks[4]
    assert check.message.startswith("`double` raised a ValueError: cannot reshape")
    (line,) = check.evidence.traceback
    assert line.endswith(": return np.reshape(x, (7, 7))")


@pytest.mark.parametrize(
    "body",
    [
        "print('leak', x); return 0",
        "raise ValueError(f'leak {x}')",
        "raise type(f'leak{x}', (Exception,), {})()",
        "return type(f'leak{x}', (), {})()",
        "return f'leak {x}'",
        "return {f'leak {x}': 1}",
        "exec(compile('1/0', f'leak{x}', 'exec'))",
        "open(f'leak{x}')",
    ],
)
def test_a_hidden_failure_carries_nothing_that_the_call_chose(grader, body):
    hidden = grade_solution(
        grader, f"def double(x):\n    return cheat(x)\ndef cheat(x):\n    {body}"
    ).checks[5]
    assert hidden.status == "failed"
    assert "leak[" not in repr(hidden).replace(" ", "")


def test_a_public_check_cannot_replay_hidden_inputs(tmp_path):
    checks = """
@check(points=1, hidden=True)
def test_hidden(student): assert student.double(987654) == 0
@check(points=1)
def test_public(student): assert student.double(1) == 0
"""
    recorder = "seen = []\ndef double(x):\n    seen.append(x)\n    raise ValueError(seen)"
    assert b"987654" not in grade_on_course(tmp_path, create_q3_checks(checks), recorder).to_json()


@pytest.mark.parametrize(
    "mean",
    [
        WRONG_MEAN,
        "def mean(values): raise NotImplementedError",
        "def mean(values):\n    while True: pass",
        "del mean",
    ],
)
def test_a_wrong_earlier_function_costs_only_its_own_question(grader, mean):
    result = grade_solution(grader, mean)
    assert get_scores(result) == FULL_SCORES | {"q1": 0}
    assert result.checks[2].followed_through == ["mean"]
    assert "Follow-through" in result.checks[2].message
    assert get_scores(grade_solution(grader, mean, question_ids=["q2"])) == {"q2": 3}


def test_follow_through_reaches_through_helpers_and_aliases(grader):
    extra = f"""
{WRONG_MEAN}
centre = mean
def deviations(values): return values - centre(values)
def variance(values): return sum(deviations(values) ** 2) / (len(values) - 1)
"""
    assert get_scores(grade_solution(grader, extra)) == FULL_SCORES | {"q1": 0}


@pytest.mark.parametrize("mean", [WRONG_MEAN, "def mean(values): raise NotImplementedError"])
def test_follow_through_reaches_through_top_level_constants(grader, mean):
    extra = f"{mean}\nsix = 2 * mean([1, 2, 6])\ntwo = six / 3\ndef double(x): return two * x"
    assert get_scores(grade_solution(grader, extra)) == FULL_SCORES | {"q1": 0}


def test_follow_through_does_not_excuse_a_second_mistake(grader):
    extra = f"{WRONG_MEAN}\ndef variance(v): return np.mean((v - mean(v)) ** 2)"
    result = grade_solution(grader, extra)
    assert get_scores(result) == {"q1": 0, "q2": 0, "q3": 3}
    assert result.checks[2].mistake == "q2_divides_by_n"


def test_a_known_mistake_in_other_code_gets_its_hint(grader):
    result = grade_solution(
        grader, "def variance(v): return sum(x * x for x in v) / len(v) - mean(v) ** 2"
    )
    assert {check.hint for check in result.questions[1].checks} == {
        "How many degrees of freedom are left?"
    }


def test_agreeing_with_a_mistake_on_one_input_gets_no_hint(grader):
    result = grade_solution(grader, "def variance(values): return 14 / 3")
    assert [(check.status, check.hint) for check in result.questions[1].checks] == [
        ("failed", "")
    ] * 2


def test_a_notebook_is_graded_on_its_code(grader):
    cells = [
        "%matplotlib inline\n!ls",
        "%%time\n" + make_solution(),
        "display(1)\n%time y = double(2)\ny",
    ]
    result = grader.grade_submission(
        Submission("a.ipynb", {"a.ipynb": make_notebook(*cells).encode()}), "s01"
    )
    assert (get_scores(result), result.notes) == (FULL_SCORES, [])


def test_half_an_emoji_in_a_comment_costs_nothing(grader):
    text = make_notebook(make_solution("del mean"), "def mean(v): return v.mean()  # \ud83d")
    result = grader.grade_submission(Submission("a.ipynb", {"a.ipynb": text.encode()}), "s01")
    assert b'"score": 9' in result.to_json()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", b" \n", "empty"),
        ("a.py", b"%PDF-1.4", "PDF"),
        ("a.py", b"\xff\xfex\x00", "UTF-8"),
        ("a.ipynb", b'{"cells": [', "damaged"),
        ("a.ipynb", b"[1]", "damaged"),
        ("a.ipynb", b'{"nbformat": 1}', "damaged"),
        ("a.ipynb", b'{"cells": [{"source": 3}]}', "damaged"),
    ],
)
def test_a_file_that_is_no_code_says_so(grader, name, content, cause):
    result = grader.grade_submission(Submission(name, {name: content}), "s01")
    assert (result.status, result.score, result.max_score) == ("unreadable", 0, 9)
    assert cause in result.notes[0]


def test_an_unknown_question_is_refused(grader):
    with pytest.raises(InputError, match="q1, q2, q3"):
        grade_solution(grader, question_ids=["q9"])


def test_a_crashing_reference_is_an_error_and_not_a_zero(tmp_path):
    broken = make_solution("def double(x): return 1 / 0")
    result = grade_on_course(tmp_path, {"solutions/spread/spread.py": broken})
    assert result.status == "error"
    assert [check.status for check in result.checks] == ["passed"] * 5 + ["error"]
    assert result.checks[5].message.startswith("Not graded: the reference crashes in the check at")


@pytest.mark.parametrize("body", ["undefined_name", "assert student.double(2) == 5"])
def test_a_check_that_the_reference_fails_is_an_error(tmp_path, body):
    result = grade_on_course(
        tmp_path, create_q3_checks(f"@check(points=1)\ndef test_it(student): {body}")
    )
    assert (result.status, result.checks[-1].status) == ("error", "error")
    assert "the check at test_q3.py, line 3 is broken" in result.checks[-1].message


def test_a_check_that_crashes_on_junk_is_the_students_failure(tmp_path):
    checks = create_q3_checks(
        "@check(points=1)\ndef test_it(student): assert student.double(2) + 1 == 5"
    )
    check = grade_on_course(tmp_path, checks, "def double(x): pass").checks[-1]
    assert (check.status, check.message) == (
        "failed",
        "`double` returned None. Is a `return` missing?",
    )


def test_prerequisites_parameters_and_raises(tmp_path):
    checks = """
@check(points=1)
@pytest.mark.parametrize("x, y", [(1, 2), pytest.param(3, 6)])
def test_table(student, x, y): assert student.double(x) == y
@check(points=1, needs=test_table)
def test_later(student): assert student.double(1) == 2
@check(points=0)
def test_refusal(student):
    with pytest.raises(TypeError):
        student.double(None)
"""
    result = grade_on_course(tmp_path, create_q3_checks(checks), "def double(x): return x + 1")
    assert [check.status for check in result.checks[-3:]] == ["failed", "blocked", "passed"]
    assert result.checks[-3].evidence.call == "double(3)"


def test_a_public_failure_is_shrunk(tmp_path):
    checks = """
from hypothesis import given, strategies as st
@check(points=1)
@given(x=st.integers(0, 1000))
def test_it(student, x): assert_close(student.double(x), 2 * x)
"""
    result = grade_on_course(
        tmp_path, create_q3_checks(checks), "def double(x): return 2 * min(x, 3)"
    )
    assert result.checks[-1].evidence.call == "double(4)"


def test_public_checks_alone_count_the_hidden_points(tmp_path):
    result = grade_on_course(tmp_path, {}, include_hidden=False)
    assert (result.score, result.max_score, result.hidden_points) == (3, 3, 6)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("@check(points=1)\ndef test_it(student, reference): pass", "line 3: a public check"),
        ("@check(points=1)\ndef test_it(student, tmp_path): pass", "line 3: .* not tmp_path"),
        ("def test_it(student): pass", "line 3: test_it needs @check"),
        ("@check(points=-1)\ndef test_it(student): pass", "line 3: ValueError: points"),
        ("def (", "line 3"),
    ],
)
def test_an_authors_error_is_reported_at_its_line(tmp_path, body, message):
    with pytest.raises(GraderError, match=rf"test_q3\.py, {message}"):
        grade_on_course(tmp_path, create_q3_checks(body))


def test_a_misspelt_setting_is_reported_at_its_line(tmp_path):
    name = "graders/spread/assignment.toml"
    with pytest.raises(InputError, match=r"line 2: .*time_limt"):
        grade_on_course(tmp_path, {name: SPREAD[name].replace("time_limit", "time_limt")})


@pytest.mark.parametrize(
    ("setup", "mutation", "condition"),
    [
        ("flag = False", "globals()['flag'] = True", "flag"),
        ("log = []", "log.append(1)", "log"),
        ("table = {'a': np.zeros(3)}", "table['a'][1] = 1", "table['a'].any()"),
        ("def memo(log=[]): return log", "memo().append(1)", "memo()"),
        ("def f(): pass", "f.done = True", "hasattr(f, 'done')"),
        ("get = (lambda log: lambda: log)([])", "get().append(1)", "get()"),
        ("class Box: items = []", "Box.items.append(1)", "Box.items"),
        ("import functools\n@functools.cache\ndef f(): return []", "f().append(1)", "f()"),
        ("import os", "open('mark', 'w').close()", "os.path.exists('mark')"),
        ("np.random.seed(0)", "np.random.rand()", "np.random.get_state()[2] < 624"),
        (
            "rng = np.random.default_rng(0); was = rng.bit_generator.state",
            "rng.random()",
            "rng.bit_generator.state != was",
        ),
    ],
)
def test_a_question_cannot_pass_on_what_an_earlier_one_left(grader, setup, mutation, condition):
    extra = f"""
{setup}
def variance(v):
    {mutation}
    return np.var(v, ddof=1)
def double(x): return 2 * x if {condition} else 0
"""
    assert get_scores(grade_solution(grader, extra)) == FULL_SCORES | {"q3": 0}


def test_a_question_cannot_fail_on_what_an_earlier_one_did_to_a_library(grader):
    extra = """
def mean(v):
    np.kept, np.multiply = v, None
    return v.mean()
def double(x): return np.multiply(2, x)
"""
    assert get_scores(grade_solution(grader, extra)) == FULL_SCORES
    replay = grade_solution(
        grader, extra + "def double(x): raise ValueError(getattr(np, 'kept', 'none'))"
    )
    assert replay.checks[4].message.endswith("ValueError: none.")


def test_a_question_cannot_pass_on_an_interpreter_setting_from_an_earlier_one(grader):
    extra = """
import sys
def mean(v):
    sys.setrecursionlimit(5000)
    return v.mean()
def count(n): return n and 1 + count(n - 1)
def double(x): return x * count(2000) / 1000
"""
    assert get_scores(grade_solution(grader, extra)) == FULL_SCORES | {"q3": 0}


def test_a_score_does_not_depend_on_a_library_that_a_classmate_imported(grader):
    uses_colormap = """
import matplotlib
def double(x): return matplotlib.colormaps["rocket"] and 2 * x
"""
    assert get_scores(grade_solution(grader, "import seaborn" + uses_colormap)) == FULL_SCORES
    assert get_scores(grade_solution(grader, uses_colormap)) == FULL_SCORES | {"q3": 0}


def test_the_text_of_a_grader_file_does_not_decide_who_owns_a_function(tmp_path):
    changes = {
        "graders/spread/test_q1.py": SPREAD["graders/spread/test_q1.py"]
        + "\n    # student.variance is checked in q2\n"
    }
    extra = "def variance(v): return 0\ndef double(x): return x * variance(np.array([0, 2]))"
    result = grade_on_course(tmp_path, changes, extra)
    assert get_scores(result) == FULL_SCORES | {"q2": 0}


def test_without_question_cells_the_answers_are_the_names_that_the_checks_look_up(tmp_path):
    changes = {"solutions/spread/spread.py": re.sub(r"# %%.*", "", make_solution())}
    result = grade_on_course(tmp_path, changes, WRONG_MEAN)
    assert get_scores(result) == FULL_SCORES | {"q1": 0}
    assert result.checks[2].followed_through == ["mean"]


def test_a_check_earns_its_fraction_of_the_points(grader):
    check = grader.suites[0].function_checks[1]
    result = create_check_result(CheckOutcome(check, credit=0.25, message="Partly right."))
    assert (result.score, result.max_score, result.message) == (0.5, 2, "Partly right.")
