"""Deterministic inputs of the golden tests. Every submission is model-written.

Do not change existing inputs: `format_1/` was graded from exactly these bytes.
"""

import csv
import io
import json
import re
from pathlib import Path
from textwrap import dedent

SEED = 20270108
SLUG = "moments"


def normalize_source(text):
    return dedent(text).lstrip("\n")


def write_files(directory, files):
    """Write a mapping from relative path to text or bytes, with no newline conversion."""
    for name, content in files.items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def build_notebook(*cells):
    """Return a notebook's JSON. A cell is source code, or a dict of nbformat fields."""
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [code | {"source": cell} if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def build_markdown_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


# The native course

SETTINGS = """
    title = "Moments"
    time_limit = 5
    due = 2027-03-12T17:00:00-05:00
    late_penalty = { percent_per_day = 10, max_percent = 30, grace_minutes = 5 }

    [questions.q1]
    title = "The mean"

    [questions.q2]
    title = "The variance"
    written = { points = 2, rubric = ["2: names the lost degree of freedom", "1: says unbiased"] }

    [questions.q3]
    title = "At least one six"

    [questions.q4]
    title = "Deviations"

    [questions.q5]
    title = "A robust centre"
    written = { points = 1, rubric = ["1: mentions outliers"] }

    [questions.q6]
    title = "The standard error"
    track = "graduate"
    written = { points = 1, rubric = ["1: four times the sample size"] }

    [questions.q7]
    title = "Doubling"
    time_limit = 0.3

    [questions.q8]
    title = "Reflection"
    written = { points = 1, rubric = ["1: any assumption of the analysis"] }
"""

REFERENCE = '''
    """Moments."""

    # %%
    import matplotlib.pyplot as plt
    import numpy as np

    heights = np.loadtxt("data/heights.csv", skiprows=1)


    # %% q1
    def mean(values):
        """The arithmetic mean."""
        # BEGIN SOLUTION
        return np.sum(values) / len(values)
        # END SOLUTION


    # %% q2
    def variance(values):
        """The sample variance."""
        # BEGIN SOLUTION
        return np.sum((values - mean(values)) ** 2) / (len(values) - 1)
        # END SOLUTION


    # BEGIN SOLUTION
    q2_written = "Estimating the centre uses up one degree of freedom."
    # END SOLUTION


    # %% q3
    def simulate_chance(rolls, n_games, rng):
        """The share of n_games games that show at least one six."""
        # BEGIN SOLUTION
        return (rng.integers(1, 7, (n_games, rolls)) == 6).any(axis=1).mean()
        # END SOLUTION


    # %% q4
    def plot_deviations(values):
        """A figure of each value's deviation from the mean, against its index."""
        # BEGIN SOLUTION
        figure, axes = plt.subplots(figsize=(2, 1.5))
        axes.plot(np.arange(len(values)), values - mean(values), "o")
        axes.set(xlabel="index", ylabel="deviation")
        return figure
        # END SOLUTION


    # BEGIN SOLUTION
    mean_height = mean(heights)
    # END SOLUTION


    def centre_height(height):
        """The deviation of one height from the mean of the heights."""
        # BEGIN SOLUTION
        return height - mean_height
        # END SOLUTION


    # %% q5
    # BEGIN SOLUTION
    q5_choice = "median"
    # END SOLUTION

    # BEGIN SOLUTION
    q5_written = "One outlier can move the average without limit."
    # END SOLUTION


    # %% q6
    def standard_error(values):
        """The standard error of the mean."""
        # BEGIN SOLUTION
        return np.sqrt(variance(values) / len(values))
        # END SOLUTION


    # BEGIN SOLUTION
    height_error = standard_error(heights)
    # END SOLUTION

    # BEGIN SOLUTION
    q6_written = "Halving it takes four times as many observations."
    # END SOLUTION


    # %% q7
    def double(x):
        """Twice x."""
        # BEGIN SOLUTION
        return 2 * x
        # END SOLUTION


    # %% q8
    # BEGIN SOLUTION
    q8_written = "The observations are assumed to be independent."
    # END SOLUTION
'''

HANDOUT = """
    # Moments

    ## q1. The mean
    ## q2. The variance
    ## q3. At least one six
    ## q4. Deviations
    ## q5. A robust centre
    ## q6. The standard error
    ## q7. Doubling
    ## q8. Reflection
"""

GRADERS = {
    "samples.py": """
        import numpy as np

        EXAMPLE = np.array([1.0, 2.0, 6.0])


        def draw_sample(seed):
            return np.random.default_rng(seed).normal(7, 1, 5)
    """,
    "test_q1.py": '''
        import numpy as np
        import pytest
        from hypothesis import given, settings
        from hypothesis import strategies as st
        from samples import draw_sample

        from fairmark import assert_close, check


        @check(points=1)
        @pytest.mark.parametrize(("values", "expected"), [([4, 4], 4), ([1, 2, 6], 3)])
        def test_examples(student, values, expected):
            """mean matches the worked examples"""
            assert_close(student.mean(np.array(values, dtype=float)), expected)


        @check(points=2, hidden=True, hint="Every value has the same weight.")
        @settings(max_examples=5)
        @given(values=st.integers(0, 2**32).map(draw_sample))
        def test_other_samples(student, reference, values):
            """mean is right for other samples"""
            assert_close(student.mean(values), reference.mean(values))
    ''',
    "test_q2.py": '''
        from samples import EXAMPLE

        from fairmark import as_array, assert_close, check


        @check(points=0.5)
        def test_type(student):
            """variance returns a number"""
            as_array(student.variance(EXAMPLE), ())


        @check(points=1, needs=test_type)
        def test_example(student):
            """variance matches the worked example"""
            assert_close(student.variance(EXAMPLE), 7)


        @check(points=1.5, hidden=True, needs=test_type)
        def test_other_sample(student, reference, rng):
            """variance is right for another sample"""
            values = rng.exponential(3, 8)
            assert_close(student.variance(values), reference.variance(values))
    ''',
    "test_q3.py": '''
        from fairmark import assert_rate, check

        GAMES = 5000


        @check(points=1)
        def test_four_rolls(student):
            """simulate_chance estimates the chance for four rolls"""
            assert_rate(lambda rng: student.simulate_chance(4, GAMES, rng), 671 / 1296, n=GAMES)


        @check(points=2, hidden=True, hint="A game is won by at least one six.")
        def test_other_games(student, rng):
            """simulate_chance estimates the chance for any number of rolls"""
            rolls = int(rng.integers(7, 12))
            exact = 1 - (5 / 6) ** rolls
            assert_rate(lambda rng: student.simulate_chance(rolls, GAMES, rng), exact, n=GAMES)
    ''',
    "test_q4.py": '''
        from samples import EXAMPLE

        from fairmark import assert_close, assert_labelled, assert_points, check


        @check(points=2)
        def test_figure(student):
            """plot_deviations draws the deviations on labelled axes"""
            figure = student.plot_deviations(EXAMPLE)
            assert_points(figure, [0, 1, 2], [-2, -1, 3])
            assert_labelled(figure)


        @check(points=1, hidden=True)
        def test_centre_height(student):
            """centre_height subtracts the mean of the heights"""
            assert_close(student.centre_height(170), 10)
    ''',
    "test_q5.py": '''
        from fairmark import assert_close, check


        @check(points=0)
        def test_option(student):
            """q5_choice is one of the options"""
            choice = student.q5_choice
            assert isinstance(choice, str) and choice in ("mean", "median"), "Not an option."


        @check(points=1, hidden=True, needs=test_option)
        def test_choice(student, reference):
            """q5_choice names the robust centre"""
            assert_close(student.q5_choice, reference.q5_choice)
    ''',
    "test_q6.py": '''
        from samples import EXAMPLE

        from fairmark import assert_close, check


        @check(points=1)
        def test_example(student):
            """standard_error matches the worked example"""
            assert_close(student.standard_error(EXAMPLE), 1.527525)


        @check(points=1, hidden=True)
        def test_heights(student, reference):
            """height_error is the standard error of the heights"""
            assert_close(student.height_error, reference.height_error)
    ''',
    "test_q7.py": '''
        from hypothesis import given, settings
        from hypothesis import strategies as st

        from fairmark import assert_close, check


        @check(points=1)
        @settings(max_examples=10)
        @given(x=st.integers(0, 1000))
        def test_integers(student, x):
            """double doubles an integer"""
            assert_close(student.double(x), x + x)
    ''',
}

MEDIAN_FOR_MEAN = "def mean(values):\n    return np.median(values)\n"
DIVIDES_BY_N = "def variance(values):\n    return np.var(values)\n"
EXACTLY_ONE_SIX = (
    "def simulate_chance(rolls, n_games, rng):\n"
    "    return np.mean(rng.binomial(rolls, 1 / 6, n_games) == 1)\n"
)
MISTAKES = {
    "q1_median.py": f'"""That is the middle value. Use all the values."""\n\n{MEDIAN_FOR_MEAN}',
    "q2_divides_by_n.py": f'"""How many degrees of freedom are left?"""\n\n{DIVIDES_BY_N}',
    "q3_exactly_one.py": f'"""Two sixes also win the game."""\n\n{EXACTLY_ONE_SIX}',
}


def write_native_course(directory):
    files = {
        f"assignments/{SLUG}/README.md": HANDOUT,
        f"assignments/{SLUG}/data/heights.csv": "height\n150\n152\n155\n161\n182\n",
        f"solutions/{SLUG}/{SLUG}.py": REFERENCE,
        f"graders/{SLUG}/assignment.toml": SETTINGS,
        **{f"graders/{SLUG}/{name}": text for name, text in GRADERS.items()},
        **{f"solutions/{SLUG}/mistakes/{name}": text for name, text in MISTAKES.items()},
    }
    write_files(directory, {name: normalize_source(text) for name, text in files.items()})


# The native class


def build_script(*definitions, appended=""):
    """Return a correct script in which `definitions` replace the functions of the same name."""
    source = re.sub(r" *# (BEGIN|END) SOLUTION\n", "", normalize_source(REFERENCE))
    for definition in definitions:
        header = re.escape(definition.partition("(")[0])
        source, count = re.subn(rf"{header}\(.*\n(?:    .*\n)+", definition, source)
        if count != 1:
            raise ValueError(f"the reference has {count} definitions of {header!r}, expected 1")
    for question in re.findall(r"(q\d)_written", source):
        answer = f'{question}_written = "Model-written answer to {question}."'
        source = re.sub(rf"{question}_written = .*", answer, source)
    return source + appended


def build_native_notebook(script, *appended_cells):
    """Return `script` as a notebook whose written answers are Markdown cells."""
    cells = ["%matplotlib inline\n!echo ignored"]
    for source in re.split(r"# %%.*\n", script)[1:]:
        cells.append(re.sub(r"q\d_written = .*\n", "", source).strip())
        for question in re.findall(r"(q\d)_written", source):
            answer = f"A *Markdown* answer to {question}: $n - 1$ & <b>more</b>."
            cells.append(build_markdown_cell(f"**Your answer to {question}**:\n\n{answer}"))
    return build_notebook(*cells, *appended_cells)


WRONG_SCRIPT = build_script(DIVIDES_BY_N, EXACTLY_ONE_SIX, appended='q5_choice = "mean"\n')
WRONG_NOTEBOOK = build_native_notebook(build_script(MEDIAN_FOR_MEAN), "%time total = mean(heights)")
ON_TIME = "2027-03-12 12:00:00.000000000 -05:00"


def write_gradescope_download(directory, submissions):
    """Write `submissions`, a list of (ids, time stamp, files), in Gradescope's export layout."""
    lines = ["---"]
    for number, (ids, timestamp, files) in enumerate(submissions, 9001):
        write_files(directory / f"submission_{number}", files)
        lines += [f"submission_{number}:", "  :submitters:"]
        for student in ids:
            lines += [f"  - :name: Submitter {student}", f"    :sid: '{student}'"]
        lines.append(f"  :created_at: {timestamp}")
    write_files(directory, {"submission_metadata.yml": "\n".join(lines) + "\n"})


def write_earlier_download(directory):
    """101 submits again in the later download. 112 is only in this one."""
    late = "2027-03-13 09:00:00.000000000 -05:00"
    submissions = [
        (["101"], ON_TIME, {"moments.py": build_script(DIVIDES_BY_N)}),
        (["112"], late, {"moments.py": build_script(EXACTLY_ONE_SIX)}),
    ]
    write_gradescope_download(directory, submissions)


def write_native_download(directory, stub):
    """`stub` is the script that `fairmark stubs` generates."""
    within_grace = "2027-03-12 17:04:00.000000000 -05:00"
    two_days_late = "2027-03-14 15:00:00.000000000 Z"
    nine_days_late = "2027-03-21 12:00:00.000000000 -05:00"
    top_level_error = build_script(
        "def variance(values):\n    print('size', len(values))\n    return values[99]\n",
        appended="ratio = 1 / 0\nq5_choice = 'mode'\n",
    )
    syntax_error = build_script("def double(x:\n    return 2 * x\n")
    f_string = build_script(
        "def simulate_chance(rolls, n_games, rng):\n    return 0.5177\n",
        "def double(x):\n    return 2 * x if x < 10 else x\n",
        appended='q2_written = f"The variance is {variance(heights):.1f} cm²."\nq8_written = ""\n',
    )
    endless_loop = build_script("def double(x):\n    while True:\n        pass\n")
    unlabelled = build_script().replace('    axes.set(xlabel="index", ylabel="deviation")\n', "")
    with_helper = {
        "moments.py": "import helper\n" + build_script("def double(x):\n    return helper.N * x\n"),
        "helper.py": "N = 2\n",
        "partners.txt": "116\n",
        "notes.pdf": b"%PDF-1.4\n",
    }
    submissions = [
        (["101"], within_grace, {"moments.py": build_script()}),
        (["102"], two_days_late, {"moments.ipynb": WRONG_NOTEBOOK}),
        (["103"], two_days_late, {"moments.py": WRONG_SCRIPT}),
        (["104"], ON_TIME, {"moments.py": build_script(MEDIAN_FOR_MEAN, DIVIDES_BY_N)}),
        (["106"], ON_TIME, {"moments.py": stub}),
        (["107"], ON_TIME, {"moments.py": syntax_error}),
        (["108"], nine_days_late, {"homework.py": top_level_error}),
        (["109"], two_days_late, {"moments.py": f_string}),
        (["110"], ON_TIME, {"moments.ipynb": b'{"cells": [\xff\xfe'}),
        (["é111", "114"], ON_TIME, {"moments.py": endless_loop}),
        (["115"], ON_TIME, with_helper),
        (["199"], ON_TIME, {"moments.py": unlabelled}),
    ]
    write_gradescope_download(directory, submissions)
    write_files(directory, {"stray.txt": "This file belongs to no submission.\n"})


# 105 shares 104's submission (roster), 114 é111's (Gradescope) and 116 115's (partners.txt).
# 113 submits nothing, and 199 is not on the roster.
NATIVE_ROSTER = """\
id,name,email,track,group,extension moments
101,Student A,a@example.edu,graduate,,
102,Student B,b@example.edu,graduate,,
103,Student C,c@example.edu,graduate,,2
104,Student D,d@example.edu,,7,
105,Student E,e@example.edu,graduate,7,
106,Student F,f@example.edu,,,
107,Student G,g@example.edu,,,
108,Student H,h@example.edu,graduate,,
109,Student I,i@example.edu,,,
110,Student J,j@example.edu,,,
é111,Student É,k@example.edu,,,
112,Student L,l@example.edu,,,
113,Student M,m@example.edu,,,
114,Student N,n@example.edu,,,
115,Student O,o@example.edu,,,
116,Student P,p@example.edu,,,
"""

# (student, question): cells of marks.csv. None leaves the answer unmarked.
NATIVE_MARKS = {
    ("101", "q2"): {"points": "2", "comment": "Clear, and <complete>."},
    ("102", "q2"): {"points": "1.5", "comment": "Which quantity is estimated?"},
    ("103", "q5"): {"points": "0", "override": "0.5", "comment": "The choice was ambiguous."},
    ("104", "q2"): {"points": "0.5", "comment": "For both partners."},
    ("105", "q1"): {"override": "1", "comment": "For this partner only."},
    ("107", "q7"): {"override": "0.75", "comment": "Only a parenthesis is missing."},
    ("109", "penalty"): {"override": "0", "comment": "Late with permission."},
    ("110", "total"): {"override": "9", "comment": "Marked from a printout."},
    ("112", "q8"): {"points": "0.25", "comment": "Très bref."},
    ("115", "q5"): None,
}


def fill_marks(path, marks):
    """Enter `marks` in the marks.csv at `path`, and give every other written answer 1 point."""
    reader = csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig")))
    rows = {(row["student"], row["question"]): row | {"points": "1"} for row in reader}
    for (student, question), cells in marks.items():
        row = rows.setdefault((student, question), {"student": student, "question": question})
        row.update(cells or {"points": ""})
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, reader.fieldnames, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows.values())


def write_gradebooks(directory, roster, title):
    """Write canvas.csv and moodle.csv, with the roster's students and one unknown student."""
    students = list(csv.DictReader(io.StringIO(roster)))
    students.append({"id": "900", "name": "Student Z", "email": "z@example.edu"})
    canvas = [
        f"Student,ID,SIS Login ID,Section,Quiz (6),{title} (7)",
        "    Points Possible,,,,5.00,100.00",
    ]
    moodle = ["Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)"]
    for index, student in enumerate(students):
        name, email = student["name"], student["email"]
        number = student["id"].removeprefix("é")
        previous_grade = {0: "12.00", 5: "EX"}.get(index, "")
        canvas.append(f"{name},{number},{email},S1,4.00,{previous_grade}")
        moodle.append(f"Participant {5000 + index},{name},{email},,20.00,-")
    files = {"canvas.csv": "\r\n".join([*canvas, ""]), "moodle.csv": "\n".join([*moodle, ""])}
    write_files(directory, files)


# The otter assignment and its class


def build_doctest_file(name, cases, **settings):
    test = {"name": name, "suites": [{"type": "doctest", "cases": cases}], **settings}
    return f"OK_FORMAT = True\n\ntest = {test!r}\n"


OTTER_AUTOGRADER = {
    "otter_config.json": '{"seed": 3, "points_possible": 20}',
    "files/unit.txt": "2",
    "files/support.py": "OFFSET = 1\n",
    "tests/q1.py": build_doctest_file(
        "q1",
        [
            {"code": ">>> double(2)\n4", "hidden": False, "success_message": "Well doubled."},
            {"code": ">>> double(-1) == -2\nTrue", "hidden": False, "failure_message": "Signs?"},
            {"code": ">>> double(987)\n1974", "hidden": True, "failure_message": "Large x?"},
        ],
        points=3,
    ),
    "tests/q2.py": build_doctest_file(
        "q2",
        [
            {"code": ">>> x > 0\nTrue", "hidden": False, "points": 1},
            {"code": ">>> x\n1", "hidden": True, "points": 1},
        ],
        all_or_nothing=True,
    ),
    "tests/q3.py": normalize_source("""
        from otter.test_files import test_case

        OK_FORMAT = False
        name = "q3"

        @test_case(points=1, failure_message="Halve it.", success_message="Well halved.")
        def test_small(half):
            assert half(4) == 2, "half(4) should be 2"

        @test_case(points=3, hidden=True)
        def test_large(env):
            assert env["half"](655) == 327.5
    """),
    "tests/q4.py": build_doctest_file(
        "q4", [{"code": ">>> round(float(draw), 4)\n0.5508", "hidden": True}]
    ),
}

OTTER_CELLS = {
    "setup": "import otter\nimport numpy as np\nimport support\ngrader = otter.Notebook()",
    "q1": "unit = int(open('unit.txt').read())\ndef double(x):\n    return unit * x",
    "check_q1": "grader.check('q1')",
    "q2": "x = support.OFFSET",
    "check_q2": "grader.check('q2')",
    "q3": "def half(x):\n    return x / 2",
    "q4": "draw = np.random.rand()",
    "end": "grader.export(pdf=False)",
}

OTTER_ROSTER = "id,name,email,group\n" + "".join(
    f"{201 + index},Student {letter},{letter.lower()}@example.edu,{'1' if letter in 'BJ' else ''}\n"
    for index, letter in enumerate("ABCDEFGHIJ")
)

OTTER_MARKS = {
    ("202", "q3"): {"override": "3", "comment": "Integer division was allowed."},
    ("203", "penalty"): {"override": "2", "comment": "One day late."},
    ("208", "total"): {"override": "11", "comment": "Marked from a printout."},
}


def write_otter_download(directory):
    """209 submits nothing, and 210 shares 202's submission."""

    def build_variant(**cells):
        return build_notebook(*(OTTER_CELLS | cells).values())

    markdown_cell = build_markdown_cell("x = 5")
    files = {
        "201.ipynb": build_variant(),
        "202.ipynb": build_variant(q3="def half(x):\n    return x // 2", q2="x = 2"),
        # q2 is checked before x is overwritten, and q3 after half is.
        "203.ipynb": build_variant(end="x = -1\ndef half(x):\n    return 0"),
        "204.ipynb": build_variant(q2="x = -1", end="x = 1\ngrader.check('q2')"),
        "205.ipynb": build_variant(
            q1="def double(x):\n    return abs(2 * x) % 100",
            q4="np.random.rand()\ndraw = np.random.rand()",
        ),
        "206.ipynb": build_variant(q2="1 / 0\nx = 1", q3="def half(x:", end=markdown_cell),
        "207.py": "\n".join(OTTER_CELLS[key] for key in ("setup", "q1", "q2", "q3", "q4")) + "\n",
        "208.ipynb": "not a notebook",
    }
    write_files(directory, files)


# The repository's assignments

REPOSITORY_COURSE = Path(__file__).parents[2]

# Each list is one submission: the reference, followed by these files of its mistakes/.
REPOSITORY_MISTAKES = {
    "bioassay": [
        ["q1_sds_on_the_diagonal"],
        ["q3_survivors_left_out", "q2_mcse_without_root"],
        ["q4_largest_weight_is_one", "q6_no_reciprocal"],
        ["q5_mean_left_out", "q8_unweighted_mean"],
    ],
    "estimation": [
        ["q2a_log_taken_early", "q1_ignores_bounds"],
        ["q2c_unbiased_sigma"],
        ["q2e_scale_as_location", "q2g_equal_tails"],
        ["q3b_n_for_failures"],
    ],
    "heights": [
        ["q1_over_eighteen", "q7_multiplied_by_sd"],
        ["q2_no_priors"],
        ["q5_divisor_n"],
        ["q2_prior_sd_as_variance", "q8_no_individual_variation"],
    ],
    "intervals": [
        ["q1a_mean_not_shrunk"],
        ["q1a_variance_for_sd", "q1d_no_labels"],
        ["q2a_sum_and_count_swapped", "q2b_no_prior"],
        ["q3a_kappa_without_root", "q3b_ties_counted"],
    ],
    "mcmc_classifiers": [
        ["q2a_no_coefficient"],
        ["q2b_no_prior_on_m", "q1_prior_ignored"],
        ["q3a_table_transposed"],
        ["q4b_own_neighbour", "q5a_idle_booths_left_out"],
    ],
}


def write_repository_download(directory, course, slug):
    solutions = course / "solutions" / slug
    for mistakes in REPOSITORY_MISTAKES[slug]:
        paths = [solutions / f"{slug}.py", *(solutions / f"mistakes/{m}.py" for m in mistakes)]
        source = "\n\n# %%\n".join(path.read_text(encoding="utf-8") for path in paths)
        write_files(directory, {f"{mistakes[0]}.py": source})
