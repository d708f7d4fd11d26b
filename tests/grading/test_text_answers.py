"""Text answers reach the result whole, and prose does not enter the sandbox."""

import json

import pytest
from courses import get_scores, make_notebook, make_script, make_solution

from fairmark.model.submission import Submission

CODE = make_solution().replace('q2_written = "The mean uses up one degree of freedom."', "")
# Fails q3 with everything that the sandboxed program can find in its globals and its files.
PROBE = """
import linecache, pathlib
def double(x):
    texts = [p.read_text() for p in pathlib.Path().rglob("*.*") if p.suffix != ".pyc"]
    texts += [repr(globals()), repr(linecache.cache)]
    raise ValueError(any("pro" + "se" + "!" in text for text in texts))
"""
PROMPT = "**Your answer to q2** (double-click, and write below this line):\n\n"


def make_mixed_notebook(*cells):
    """Return a submission of the right code followed by `cells`; a tuple is a Markdown cell."""
    notebook = json.loads(make_notebook(CODE))
    for cell in cells:
        is_markdown = isinstance(cell, tuple)
        cell_type, source = ("markdown", cell[0]) if is_markdown else ("code", cell)
        notebook["cells"].append({"cell_type": cell_type, "source": source})
    return Submission("a.ipynb", {"a.ipynb": json.dumps(notebook).encode()})


@pytest.mark.parametrize(
    "submission",
    [
        make_script(CODE + PROBE + 'q2_written = r"""\nSome prose!\n"""'),
        make_mixed_notebook(PROBE, (PROMPT + "Some prose!",)),
        make_mixed_notebook(PROBE, 'q2_written: str = "Some " "prose!"'),
    ],
)
def test_prose_does_not_enter_the_sandbox(grader, submission):
    result = grader.grade_submission(submission, "s01")
    assert result.questions[1].written.answer == "Some prose!"
    assert result.checks[4].message.endswith("ValueError: False.")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('q2_written = f"The mean is {mean([1, 3]):g}."', "The mean is 2."),
        ('q2_written = "One."\nq2_written += " Two."', "One. Two."),
        ('q2_written = "One."\nprint(q2_written)', "One."),
        ('q2_written = "One."\nq2_written = "Two."', "Two."),
        ('μ = "σ"; q2_written = ("é"  # comment\n  "è"); y = 1\nassert y', "éè"),
        ('q2_written = "One."\ndef unused(:', "One."),
        ("q2_written = 3", ""),
    ],
)
def test_a_script_answer_is_the_value_of_its_variable(grader, source, expected):
    result = grader.grade_submission(make_script(CODE + source), "s01")
    assert result.questions[1].written.answer == expected
    assert get_scores(result) == {"q1": 3, "q2": 3, "q3": 3}
    assert len(result.notes) == source.count("unused")


def test_line_numbers_after_removed_prose_are_unchanged(grader):
    source = 'q2_written = """One.\nTwo.\nThree."""\n1 / 0\n'
    (note,) = grader.grade_submission(make_script(source), "s01").notes
    assert note.startswith("spread.py, line 4 was skipped")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([(PROMPT + "One.",), ("Two.",), ("# Next section",), ("Three.",)], "One.\n\nTwo."),
        ([(PROMPT + "One.",), 'q2_written = ""'], "One."),
        ([(PROMPT,), 'q2_written = "One."'], "One."),
        (["q2_written = str(1)", (PROMPT + "Two.",)], "Two."),
        ([(PROMPT + "One.",), "q2_written = str(2)"], "2"),
        ([(PROMPT + "One.",), ("Answer to q3: Two.",)], "One."),
        ([(PROMPT,), *[("x" * 200,)] * 300], "\n\n".join(["x" * 200] * 300)),
    ],
    ids=range(7),
)
def test_a_notebook_answer_is_its_last_text(grader, cells, expected):
    result = grader.grade_submission(make_mixed_notebook(*cells), "s01")
    assert result.questions[1].written.answer == expected
