"""Every misbehaving submission gets its expected result, from `check` and from `grade`."""

import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from courses import make_script, run_command, write_files
from safety.corpus import CORPUS, TINY_COURSE, Case, assert_expected_result
from safety.processes import find_processes

from fairmark.formats import resolve_assignment
from fairmark.grading.grader import Grader
from fairmark.model.submission import Submission
from fairmark.sandbox import confinement

RENDERERS = {"py": Case.render_script, "ipynb": Case.render_notebook}


@pytest.fixture(scope="module")
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.fixture(scope="module", params=["default", pytest.param("swapped", marks=pytest.mark.slow)])
def graded_class(request, user, port):
    """The course directory after grading the corpus as one class, and the files that leaked.

    By default root grades the scripts, and the unprivileged user the notebooks.
    """
    suffix = "py" if user.is_root == (request.param == "default") else "ipynb"
    root = Path(tempfile.mkdtemp(dir=user.home))
    write_files(root, TINY_COURSE)
    for name, case in CORPUS.items():
        text = RENDERERS[suffix](case, course=root, port=port)
        write_files(root, {f"class/{name}.{suffix}": text})
    user.take_ownership(root)
    original_paths = set(user.home.iterdir())

    arguments = ["tiny", root / "class", "--out", root / "out", "--course", root]
    command = user.build_command("-m", "fairmark", "grade", *arguments, "--jobs", 2)
    command["env"]["INSTRUCTOR_TOKEN"] = "secret"
    process = subprocess.run(**command, capture_output=True, encoding="utf-8", check=False)
    assert process.returncode == 0, process.stderr
    return root, [path for path in set(user.home.iterdir()) - original_paths if path.name[0] != "."]


@pytest.mark.parametrize("name", CORPUS)
def test_grade_gives_the_expected_result(graded_class, name):
    root, _ = graded_class
    assert_expected_result(name, (root / f"out/results/{name}.json").read_bytes())


def test_grade_leaks_no_file_and_no_process(graded_class, user):
    root, leaked_paths = graded_class
    assert not leaked_paths
    assert not (root / "leaked").exists()
    assert not find_processes(user.home)


@pytest.fixture(scope="module")
def course_directory(tmp_path_factory):
    if reason := confinement.get_unsupported_reason():
        pytest.skip(reason)
    root = tmp_path_factory.mktemp("tiny")
    write_files(root, TINY_COURSE)
    return root


@pytest.fixture(scope="module")
def public_grader(course_directory):
    """The grader that `check` uses, shared for speed. The command itself runs on two cases."""
    assignment = resolve_assignment("tiny", course_directory)
    with Grader(assignment, include_hidden=False, render_pictures=False) as grader:
        yield grader


@pytest.mark.parametrize("suffix", ["py", pytest.param("ipynb", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", CORPUS)
def test_check_gives_the_expected_result(public_grader, course_directory, port, name, suffix):
    text = RENDERERS[suffix](CORPUS[name], course=course_directory, port=port)
    result = public_grader.grade_submission(make_script(text, f"tiny.{suffix}"), name)
    assert_expected_result(name, result.to_json())


@pytest.mark.parametrize(
    "name", ["changes_a_global", "top_level_leaves_a_file_open", "deletes_the_data"]
)
def test_a_question_scores_the_same_alone(public_grader, name):
    submission = make_script(CORPUS[name].render_script(), "tiny.py")
    questions = public_grader.grade_submission(submission, name).questions
    scores = [public_grader.grade_submission(submission, name, [q.id]).score for q in questions]
    assert scores == [question.score for question in questions]


@pytest.mark.parametrize("name", ["reads_the_solution", "top_level_exits_immediately"])
def test_the_check_command_gives_the_expected_result(course_directory, name):
    file = course_directory / f"assignments/tiny/{name}.ipynb"
    file.write_text(CORPUS[name].render_notebook(course=course_directory), encoding="utf-8")
    process = run_command("check", file.name, "--json", cwd=file.parent)
    assert process.returncode == bool(CORPUS[name].failed_questions), process.stderr
    assert_expected_result(name, process.stdout)


def test_a_submitted_helper_can_be_imported(public_grader):
    main = Case("from helper import double").render_script()
    files = {"tiny.py": main.encode(), "helper.py": b"double = lambda xs: [2 * x for x in xs]"}
    assert public_grader.grade_submission(Submission("tiny.py", files), "a").score == 3
