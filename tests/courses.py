"""Builds small courses on disk, and runs the command line in a subprocess."""

import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from fairmark.formats.native.course import Course
from fairmark.model.submission import Submission

ROOT = Path(__file__).parent.parent
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

SETTINGS = """
    title = "Spread"
    time_limit = 0.5
    memory_limit = 256

    [questions.q1]
    title = "The mean"

    [questions.q2]
    title = "The variance"
    written = { points = 2, rubric = ["2: mentions the lost degree of freedom"] }

    [questions.q3]
    title = "Doubling"
"""

REFERENCE = '''
    """Spread."""

    # %%
    import numpy as np


    # %% q1
    def mean(values):
        # BEGIN SOLUTION
        return np.sum(values) / len(values)
        # END SOLUTION


    # %% q2
    def variance(values):
        # BEGIN SOLUTION
        return np.sum((values - mean(values)) ** 2) / (len(values) - 1)
        # END SOLUTION


    # BEGIN SOLUTION
    q2_written = "The mean uses up one degree of freedom."
    # END SOLUTION


    # %% q3
    def double(x):
        # BEGIN SOLUTION
        return 2 * x
        # END SOLUTION
'''

SAMPLES = """
    import numpy as np
    from hypothesis import strategies as st

    samples = st.integers(0, 2**32).map(lambda seed: np.random.default_rng(seed).normal(7, 1, 5))
"""

_GRADER = '''
    import numpy as np
    from hypothesis import given
    from samples import samples

    from fairmark import assert_close, check


    @check(points=1)
    def test_example(student):
        """{name} matches the worked example"""
        assert_close(student.{name}(np.array([1.0, 2.0, 6.0])), {expected})


    @check(points=2, hidden=True)
    @given(values=samples)
    def test_fresh(student, reference, values):
        """{name} is right for other samples"""
        assert_close(student.{name}(values), reference.{name}(values))
'''

# Three questions of three points each; `variance` calls `mean`.
SPREAD = {
    "assignments/spread/README.md": "# Spread\n\n## q1. Mean\n\n## q2. Variance\n\n## q3. Double\n",
    "assignments/spread/data/x.csv": "x\n1\n2\n",
    "solutions/spread/spread.py": REFERENCE,
    "solutions/spread/mistakes/q2_divides_by_n.py": '''
        """How many degrees of freedom are left?"""

        def variance(values):
            return np.var(values)
    ''',
    "graders/spread/assignment.toml": SETTINGS,
    "graders/spread/samples.py": SAMPLES,
    "graders/spread/test_q1.py": _GRADER.format(name="mean", expected=3),
    "graders/spread/test_q2.py": _GRADER.format(name="variance", expected=7),
    "graders/spread/test_q3.py": _GRADER.format(name="double", expected=[2, 4, 12]),
}


def write_files(root, files):
    """Write each dedented text in `files` to its path under `root`."""
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")


def build_course(root, changes=None):
    """Write the course `spread` to `root`, with `changes` replacing its files, and return it."""
    write_files(root, SPREAD | (changes or {}))
    return Course(root)


def make_solution(extra=""):
    """Return the source of a correct answer to `spread`, followed by `extra`."""
    return dedent(REFERENCE).lstrip("\n") + "\n" + dedent(extra)


def make_script(source, name="spread.py"):
    """Return a submission with one script, `name`, that contains `source`."""
    return Submission(name, {name: source.encode()})


def make_notebook(*cells):
    """Return the JSON of a notebook with a code cell for each source in `cells`."""
    code_cells = [{"cell_type": "code", "source": dedent(cell)} for cell in cells]
    cell_defaults = {"metadata": {}, "outputs": [], "execution_count": None}
    document = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}}
    return json.dumps(document | {"cells": [cell | cell_defaults for cell in code_cells]})


def get_scores(result):
    """Return the scores of `result` by question id."""
    return {question.id: question.score for question in result.questions}


def run_command(*arguments, cwd, module="fairmark", **options):
    """Run `python -m module` with `arguments` in `cwd`. `options` go to `subprocess.run`."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", **options)
