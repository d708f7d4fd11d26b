from textwrap import indent

import pytest
from courses import build_course, make_solution, run_command

from fairmark.authoring.handout import find_layout_problems
from fairmark.authoring.stubs import create_script_stub
from fairmark.errors import GraderError


def create_stub(tmp_path, reference):
    course = build_course(tmp_path, {"solutions/spread/spread.py": reference})
    return create_script_stub(course.get_assignment("spread"))


def test_the_stub_keeps_signatures_and_removes_every_answer(tmp_path):
    extra = '# BEGIN SOLUTION\ndef _helper(): pass\nq3_choice = "lda"\n# END SOLUTION\n'
    stub, namespace = create_stub(tmp_path, make_solution(extra)), {}
    exec(stub, namespace)
    assert (namespace["q3_choice"], namespace["q2_written"].strip()) == (..., "")
    assert not any(secret in stub for secret in ("np.sum", "_helper", "lda", "freedom", "SOLUTION"))
    with pytest.raises(NotImplementedError):
        namespace["mean"]([1])


def wrap_solution(*lines):
    return "\n".join(["# BEGIN SOLUTION", *lines, "# END SOLUTION", ""])


@pytest.mark.parametrize("cell_marker", ["# %% q1\n", ""], ids=["cells", "no cells"])
def test_every_variable_gets_one_placeholder(tmp_path, cell_marker):
    solution = wrap_solution('method = "lda"', "total: int = sum(rain)", "total = total + 1")
    assert create_stub(tmp_path, f"{cell_marker}rain = [1, 2]\n{solution}") == (
        f"{cell_marker}rain = [1, 2]\n"
        "method = ...  # replace the dots with your choice\n"
        "total = ...  # replace the dots with your answer\n"
    )


def test_a_reassigned_literal_gets_one_placeholder(tmp_path):
    stub = create_stub(tmp_path, wrap_solution("total = 0", "total = total + 1"))
    assert stub == "total = ...  # replace the dots with your answer\n"


def test_private_helpers_and_constants_get_no_placeholder(tmp_path):
    private = wrap_solution("FACTOR = 2", "_offset = 0", "def _scale(x): return FACTOR * x")
    reference = f"{private}def double(x):\n{indent(wrap_solution('return _scale(x)'), '    ')}"
    assert create_stub(tmp_path, reference) == (
        "def double(x):\n    raise NotImplementedError  # replace this line with your code\n"
    )


def test_a_choice_that_a_solution_reads_keeps_its_placeholder(tmp_path):
    choice = wrap_solution('q3_choice = "lda"')
    reference = f"{choice}def fit():\n{indent(wrap_solution('return q3_choice'), '    ')}"
    assert create_stub(tmp_path, reference).startswith("q3_choice = ...")


def test_a_class_keeps_its_given_methods(tmp_path):
    reference = """
        class Counter:
            def __init__(self):
                self.count = 0

            def increment(self):
                # BEGIN SOLUTION
                self.count += 1
                # END SOLUTION
    """
    stub, namespace = create_stub(tmp_path, reference), {}
    exec(stub, namespace)
    assert "+= 1" not in stub
    assert namespace["Counter"]().count == 0
    with pytest.raises(NotImplementedError):
        namespace["Counter"]().increment()


@pytest.mark.parametrize(
    ("begin", "end", "line"),
    [
        ("# BEGIN SOLUTON", "# END SOLUTON", 2),
        ("# begin solution", "# end solution", 2),
        ("### BEGIN SOLUTION", "### END SOLUTION", 2),
        ("# START SOLUTION", "# STOP SOLUTION", 2),
        ("x = 1  # BEGIN SOLUTION", "# END SOLUTION", 2),
        ("# BEGIN SOLUTION", "", 2),
        ("# BEGIN SOLUTION", "# END SOLUTIONS", 4),
        ("", "# END SOLUTION", 4),
    ],
)
def test_a_malformed_marker_fails_at_its_line(tmp_path, begin, end, line):
    with pytest.raises(GraderError, match=rf"spread\.py, line {line}:"):
        create_stub(tmp_path, f"def f():\n    {begin}\n    return 1\n    {end}\n")


def test_a_syntax_error_in_the_reference_fails_at_its_line(tmp_path):
    with pytest.raises(GraderError, match=r"spread\.py, line 2: expected ':'"):
        create_stub(tmp_path, "import math\ndef f()\n    return 1\n")


def test_stubs_warns_of_a_misspelt_cell(tmp_path):
    reference = make_solution().replace("# %% q3", "# %% q33")
    line = reference.splitlines().index("# %% q33") + 1
    build_course(tmp_path, {"solutions/spread/spread.py": reference})
    process = run_command("stubs", cwd=tmp_path, check=True)
    assert f"spread.py, line {line}: no cell opens with '# %% q3'." in process.stderr


def test_a_handout_needs_no_question_headings(tmp_path):
    course = build_course(tmp_path, {"assignments/spread/README.md": "# Spread\n\nSee the PDF."})
    assert find_layout_problems(course.get_assignment("spread")) == []
