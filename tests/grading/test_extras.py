"""An answer that needs what is not installed is left ungraded, and is not given zero."""

import json
import os
from importlib.util import find_spec

import pytest
from courses import make_script, make_solution, run_command

from fairmark.runtimes.python.extras import find_missing_extra

STAN_PAIR = "def double(x): return 'parameters { real a; } model { a ~ normal(0, 1); }', {}"


def skip_if_installed(module):
    return pytest.mark.skipif(bool(find_spec(module)), reason=f"{module} is installed")


@pytest.mark.parametrize(
    ("source", "extra"),
    [
        pytest.param(
            "import pymc as pm\ndef double(x): pm.Model()", "pymc", marks=skip_if_installed("pymc")
        ),
        pytest.param("def double(x): import nutpie", "pymc", marks=skip_if_installed("nutpie")),
        pytest.param(
            "import cmdstanpy\nM = cmdstanpy.CmdStanModel('m.stan')\ndef double(x): M.sample()",
            "stan",
            marks=skip_if_installed("cmdstanpy"),
        ),
        pytest.param(STAN_PAIR, "stan", marks=skip_if_installed("cmdstanpy")),
    ],
)
def test_only_the_questions_that_need_the_extra_are_errors(grader, source, extra):
    *others, affected = grader.grade_submission(make_script(make_solution(source)), "s01").questions
    assert [question.score for question in others] == [3, 3]
    assert {check.status for check in affected.checks} == {"error"}
    assert f'pip install ".[{extra}]"' in affected.checks[0].message


def test_a_module_that_no_extra_installs_is_the_students_error():
    assert find_missing_extra("pymc3") == ""


@pytest.mark.extras
def test_cmdstanpy_without_cmdstan(course, tmp_path):
    (tmp_path / "s01.py").write_text(make_solution(STAN_PAIR), encoding="utf-8")
    environment = os.environ | {"CMDSTAN": str(tmp_path / "nowhere")}
    output_directory = tmp_path / "out"
    run_command(
        "grade",
        "spread",
        tmp_path / "s01.py",
        "--out",
        output_directory,
        cwd=course.root,
        env=environment,
    )
    checks = json.loads((output_directory / "results/s01.json").read_bytes())["questions"][2][
        "checks"
    ]
    assert {check["status"] for check in checks} == {"error"}
    assert "-c conda-forge cmdstan" in checks[0]["message"]
