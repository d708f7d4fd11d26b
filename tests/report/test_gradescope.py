"""The Gradescope zip, run by its own scripts in a temporary copy of /autograder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path
from textwrap import dedent

import pytest
from courses import (
    SETTINGS,
    build_course,
    make_notebook,
    make_script,
    make_solution,
    run_command,
    write_files,
)
from student_results import make_check_result, make_question_result, make_student_result

from fairmark.report.gradescope import render_gradescope_results
from fairmark.workflows.gradescope.build import write_autograder
from fairmark.workflows.gradescope.pins import list_pinned_versions

WRONG_VARIANCE = (
    "def variance(values):\n    print('called with', values)\n    return np.var(values)"
)
READ_FILE_TEMPLATE = """
    def double(x):
        print(open({path!r}).read())
        return 2 * x
"""
EXCESSIVE_ALLOCATION = """
    def mean(values):
        return np.sum(values) / len(values) + np.ones(2**27)[0] - 1
"""


def extract_autograder(autograder_zip, root):
    """Extract `autograder_zip` under `root`, as Gradescope's Dockerfile does."""
    with zipfile.ZipFile(autograder_zip) as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 == 0o100755
    shutil.copyfile(root / "source/run_autograder", root / "run_autograder")
    (root / "run_autograder").chmod(0o755)
    return root


def run_script(root, *command):
    environment = os.environ | {"AUTOGRADER_ROOT": str(root)}
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", cwd="/")


def run_autograder(root, files):
    """Run the autograder at `root` on the submission `files`, and return its results."""
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    write_files(root / "submission", files)
    process = run_script(root, root / "run_autograder")
    print(process.stdout, process.stderr)
    return json.loads((root / "results/results.json").read_text(encoding="utf-8"))


def list_scores(results):
    return [test["score"] for test in results["tests"]]


@pytest.fixture
def root(tmp_path):
    """An extracted autograder that uses this environment instead of running setup.sh."""
    changes = {"graders/spread/assignment.toml": SETTINGS.replace("256", "2048")}
    course = build_course(tmp_path / "course", changes)
    root = extract_autograder(
        write_autograder(course.get_assignment("spread"), tmp_path, seed=1), tmp_path / "autograder"
    )
    (root / "runtime").mkdir()
    (root / "runtime/venv").symlink_to(sys.prefix)
    return root


def test_scores_equal_the_graders_and_solutions_are_unreadable(root, grader):
    reference_file = root / "source/course/solutions/spread/spread.py"
    source = make_solution(WRONG_VARIANCE) + dedent(READ_FILE_TEMPLATE).format(
        path=str(reference_file)
    )
    results = run_autograder(
        root, {"work/my spread.ipynb": make_notebook(source), "notes.txt": "Hello"}
    )
    expected = grader.grade_submission(
        make_script(make_solution(WRONG_VARIANCE + "\ndel double")), "s01"
    )
    assert list_scores(results) == [each.score for each in expected.checks] == [1, 2, 0, 0, 0, 0]
    assert results["score"] == expected.score
    public, hidden = results["tests"][2:4]
    assert (public["visibility"], hidden["visibility"]) == ("visible", "after_published")
    assert "degrees of freedom" in public["output"]
    assert "called with" in public["output"]
    assert "called with" not in hidden["output"]
    assert "PermissionError" in results["tests"][4]["output"]
    assert "BEGIN SOLUTION" not in json.dumps(results)
    assert "Public checks: 1 of 3 points." in results["output"]


def test_exceeding_the_memory_limit_fails_only_that_question(root):
    results = run_autograder(root, {"spread.py": make_solution(EXCESSIVE_ALLOCATION)})
    assert list_scores(results) == [0, 0, 1, 2, 1, 2]
    assert "MB of memory" in results["tests"][0]["output"]


def test_a_submission_without_code_gets_an_explanation(root):
    results = run_autograder(root, {"spread.pdf": "%PDF"})
    assert (results["score"], results["tests"]) == (0, [])
    assert results["output"].startswith("Nothing was graded.")


def test_results_are_written_even_if_python_cannot_start(root):
    (root / "runtime/venv").unlink()
    assert run_autograder(root, {"spread.py": make_solution()})["output"].startswith("NOT GRADED.")


def test_an_error_is_not_a_silent_zero():
    broken = make_question_result(
        "q1", make_check_result("error", message="Not graded: it is broken.")
    )
    results = json.loads(
        render_gradescope_results(make_student_result("s01", broken, status="error")[0])
    )
    assert results["output"].startswith("THIS SCORE IS NOT FINAL.")
    assert results["tests"][0]["output"] == "Not graded: it is broken."


def test_the_zip_requires_imported_libraries_and_omits_other_assignments(tmp_path):
    changes = {
        "graders/spread/tables.py": "import samples as s, yaml\nimport a_library_not_installed\n",
        "graders/other/assignment.toml": SETTINGS,
    }
    course = build_course(tmp_path / "course", changes)
    source = (
        extract_autograder(
            write_autograder(course.get_assignment("spread"), tmp_path, 1), tmp_path / "a"
        )
        / "source"
    )
    wheel, *libraries = (source / "requirements.txt").read_text(encoding="utf-8").split()
    assert (source / wheel).is_file()
    assert libraries == ["PyYAML", "hypothesis", "numpy"]
    assert not list(source.rglob("other"))


def test_pins_include_indirect_dependencies_but_no_development_tool():
    pins = dict(pin.split("==") for pin in list_pinned_versions())
    assert pins["numpy"] == version("numpy")
    assert pins["joblib"] == version("joblib")
    assert not {"fairmark", "ruff", "playwright"} & set(pins)
    assert f"greenlet=={version('greenlet')}" in list_pinned_versions(["playwright"])


@pytest.fixture(scope="module")
def installed_root(tmp_path_factory):
    """An autograder after setup.sh, outside pytest's directories, which only their owner reads."""
    output_directory = tmp_path_factory.mktemp("release")
    course = build_course(output_directory / "course")
    release = run_command(
        "release", "spread", "--out", output_directory, "--gradescope", "--seed", 7, cwd=course.root
    )
    assert release.returncode == 0, release.stdout + release.stderr
    with tempfile.TemporaryDirectory() as directory:
        root = extract_autograder(output_directory / "spread-gradescope.zip", Path(directory))
        root.chmod(0o755)
        setup = run_script(root, "bash", root / "source/setup.sh")
        assert setup.returncode == 0, setup.stderr
        yield root


@pytest.mark.slow
def test_the_installed_autograder_gives_the_scores_of_grade(installed_root, course, tmp_path):
    files = {
        "correct.py": make_solution(),
        "wrong.ipynb": make_notebook(make_solution(), WRONG_VARIANCE),
        "hang.py": make_solution("def mean(values):\n    while True: pass"),
    }
    write_files(tmp_path / "class", files)
    output_directory = tmp_path / "out"
    run_command(
        "grade",
        "spread",
        tmp_path / "class",
        "--out",
        output_directory,
        "--seed",
        7,
        cwd=course.root,
    )
    totals = []
    for name, text in files.items():
        result_file = (output_directory / "results" / name).with_suffix(".json")
        expected = json.loads(result_file.read_text(encoding="utf-8"))
        results = run_autograder(installed_root, {name: text})
        assert list_scores(results) == [
            c["score"] for q in expected["questions"] for c in q["checks"]
        ]
        totals.append(results["score"])
    assert totals == [9, 6, 6]


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="Confinement without Landlock needs root.")
def test_solutions_are_unreadable_on_a_kernel_without_landlock(installed_root):
    (site,) = installed_root.glob("runtime/venv/lib/*/site-packages")
    older_kernel = site / "older_kernel.pth"
    older_kernel.write_text("import landlockpy; landlockpy.abi_version = lambda: 0", "utf-8")
    reference_file = installed_root / "source/course/solutions/spread/spread.py"
    results = run_autograder(
        installed_root,
        {"spread.py": make_solution(READ_FILE_TEMPLATE.format(path=str(reference_file)))},
    )
    older_kernel.unlink()
    assert list_scores(results) == [1, 2, 1, 2, 0, 0]
    assert "PermissionError" in results["tests"][4]["output"]
