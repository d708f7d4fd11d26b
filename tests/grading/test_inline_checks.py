"""Inline checks, on otter's tests."""

import json

import pytest
from courses import get_scores, make_notebook, make_script, make_solution, run_command
from msgspec.structs import replace
from otter_bundles import BUNDLE_FILES, make_doctest_file, write_bundle

from fairmark.formats import load_assignment, resolve_assignment
from fairmark.grading.grader import Grader
from fairmark.model.assignment import Doctest, InlineCase
from fairmark.model.submission import Submission

CELLS = (
    "import otter, numpy as np\ngrader = otter.Notebook('hw.ipynb')",
    "unit = int(open('unit.txt').read())\ndef double(x): return unit * x",
    "x = 1",
    "def half(x): return x / 2",
)
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1])"
FULL_SCORES = {"q1": 2, "q2": 1, "q3": 4}


@pytest.fixture(scope="module")
def grade_cells(tmp_path_factory):
    """A function that grades the right notebook with more cells at its end."""
    path = write_bundle(tmp_path_factory.mktemp("bundle"), BUNDLE_FILES)
    with Grader(load_assignment(path, time_limit=0.5)) as grader:

        def grade_notebook(*extra_cells):
            files = {"hw.ipynb": make_notebook(*CELLS, *extra_cells).encode()}
            return grader.grade_submission(Submission("hw.ipynb", files), "s")

        yield grade_notebook


@pytest.mark.parametrize(
    ("cells", "changed_scores"),
    [
        (["grader.check_all()\ngrader.export(pdf=False)"], {}),
        (["grader.check('q2')", "x = 2"], {}),
        (["x = 2", "grader.check('q2')", "x = 1"], {"q2": 0}),
        (["x = 2", "for q in ['q2']: grader.check(q)", "x = 1", "grader.check('q2')"], {}),
        (["1 / 0\nx = 2"], {}),
        (["x = 2\ndef ("], {}),
        (["grader.check('q9')\nx = 2"], {}),
        (["if __name__ == '__main__': x = 2"], {"q2": 0}),
        (["x = int(np.random.rand() == np.random.RandomState(3).rand())"], {}),
        (["def double(x): return np.int64(2 * x) if x < 9 else 2 * x"], {}),
        (["def half(x): return 2"], {"q3": 1}),
        (["def double(x):\n    while True: pass"], {"q1": 0}),
        (["def double(x):\n    while True: pass", "grader.check('q1')"], {"q1": 0}),
        (["import os\ndef double(x): os._exit(0)", "grader.check('q1')"], {"q1": 0}),
        (["def half(x): exit()"], {"q3": 0}),
        (["x = 2\nexit()\nx = 1"], {}),
        (["import sys\nsys.exit()\nx = 2"], {}),
        (["x = 2", "assert grader.check('q1').passed_all\nx = 1"], {}),
        (["%%capture said\nprint(1)", "x = 2", "x = int(said.stdout)"], {}),
        (["%%writefile a.py\nx = 2", "%run a.py", "if __name__ == '__main__': x -= 1"], {}),
        (["%env X=1\nimport os\nx = 2\nx = int(os.environ['X'])"], {}),
        (["from IPython.display import display\ndef double(x): display(x); return 2 * x"], {}),
        (["import pandas as pd\nx = pd.options.display.max_columns // 20"], {}),
        ([PLOT, "plt.plot([2])\nx = len(plt.gca().lines)"], {}),
        ([PLOT + "\nplt.show()\nplt.plot([2])\nx = len(plt.gca().lines)"], {}),
        (["x = 2\nwhile True: pass\nx = 1"], {}),
        (["import os\nx = int(not os.path.exists('tests'))"], {}),
    ],
)
def test_scores(grade_cells, cells, changed_scores):
    assert get_scores(grade_cells(*cells)) == FULL_SCORES | changed_scores


def test_a_public_failure_is_explained(grade_cells):
    result = grade_cells("x = 5", "def half(x): return 0")
    evidence = result.questions[1].checks[0].evidence
    assert (evidence.call, evidence.got, evidence.expected) == ("x", "5", "1")
    check = result.questions[2].checks[0]
    assert (check.message, check.hint) == ("The answer is wrong. half(4) should be 2", "Halve it.")


def test_hidden_cases_cannot_be_replayed_into_feedback(grade_cells):
    recorder = "seen = []\ndef double(x):\n    seen.append(x)\n    raise ValueError(seen)"
    replay = "def half(x): print(seen); raise ValueError(seen, x)"
    result = grade_cells(recorder, replay, "grader.check('q1')", "x = seen\nraise ValueError(seen)")
    assert "ValueError: [2]" in result.notes[0]
    assert not any(secret in result.to_json() for secret in (b"987", b"1974", b"654"))


def test_a_package_that_otter_would_have_installed_is_not_a_zero(grade_cells):
    result = grade_cells("x = 2", "import absent_package\nx = 1")
    assert result.status == "error"
    assert "install absent_package" in result.questions[1].checks[0].message


def test_grade_takes_the_zip_and_rescales(tmp_path):
    path = write_bundle(tmp_path, BUNDLE_FILES | {"otter_config.json": '{"points_possible": 70}'})
    (tmp_path / "class").mkdir()
    (tmp_path / "class/s1.py").write_text("\n".join(CELLS[:3]))
    run_command("grade", path, "class", "--out", "out", cwd=tmp_path, check=True)
    result = json.loads((tmp_path / "out/results/s1.json").read_bytes())
    assert (result["assignment"], result["score"], result["max_score"]) == ("hw", 30, 70)
    assert (tmp_path / "out/feedback/s1.html").is_file()


def test_the_time_budget_of_one_question_is_not_charged_to_the_next(tmp_path):
    files = {
        f"tests/q{index}.py": make_doctest_file(f"q{index}", (">>> work()", False))
        for index in range(12)
    }
    source = """
import time
def work():
    end = time.process_time() + 0.3
    while time.process_time() < end: pass
"""
    with Grader(load_assignment(write_bundle(tmp_path, files), time_limit=0.5)) as grader:
        assert grader.grade_submission(make_script(source), "s").score == 12


def test_one_question_can_have_inline_checks_and_function_checks(course):
    assignment = resolve_assignment("spread", course.root)
    q1, *others = assignment.questions
    cases = [(">>> mean = lambda v: 0\n>>> log.append(1)", False), (">>> log\n[1]", True)]
    inline_cases = tuple(
        InlineCase(name=text, code=Doctest(text), points=1, hidden=hidden) for text, hidden in cases
    )
    assignment = replace(assignment, questions=(replace(q1, inline_cases=inline_cases), *others))
    extra = "log = []\ndef double(x): return 0 if log else 2 * x"
    with Grader(assignment) as grader:
        result = grader.grade_submission(make_script(make_solution(extra)), "s")
    assert get_scores(result) == {"q1": 5, "q2": 3, "q3": 3}
