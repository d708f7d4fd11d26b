"""The commands that a student runs in a released directory."""

import csv
import json
import os
import signal
import subprocess
import sys
import zipfile

import nbformat
import pytest
from courses import ASCII_LOCALE, build_course, make_solution, run_command
from nbclient import NotebookClient

from fairmark.authoring.release import write_release

MISTAKE_SOURCE = "\ndef chance_of_six(n):\n    return sum([1 / 6] * n)\n"
GIVEN_FUNCTION = "def scale(x, factor):\n    return x * factor\n"
GIVEN_FUNCTION_CHECK = """
    from fairmark import assert_close, check

    @check(points=1)
    def test_agrees_with_scale(student):
        assert_close(student.double(4), student.scale(4, 2))
"""


def write_script(directory, source):
    (directory / "dice.py").write_text(source, encoding="utf-8")


def run_in_kernel(directory, *sources):
    """Run `sources` as cells in a new kernel in `directory`. Return each one's last output."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, resources={"metadata": {"path": directory}}).execute()
    return [cell.outputs[-1].data for cell in notebook.cells if cell.outputs]


def test_the_stub_is_not_attempted_and_the_reference_passes(release_directory, reference_source):
    process = run_command("check", cwd=release_directory)
    assert (process.returncode, process.stdout.count("not attempted")) == (1, 3)
    write_script(release_directory, reference_source)
    process = run_command("check", cwd=release_directory)
    assert process.returncode == 0
    assert "4 more points are in hidden checks" in process.stdout


def test_hints_work_without_the_mistakes_code(release_directory, reference_source):
    write_script(release_directory, reference_source + MISTAKE_SOURCE)
    assert "Chances add only" in run_command("check", cwd=release_directory).stdout
    assert not any(b"rolls / 6" in file.read_bytes() for file in release_directory.rglob("*.*"))


def test_plain_pytest_works(release_directory, reference_source):
    write_script(release_directory, reference_source + MISTAKE_SOURCE)
    assert "1 failed, 2 passed" in run_command(cwd=release_directory, module="pytest").stdout


def test_check_works_in_an_ascii_locale(release_directory, reference_source):
    write_script(
        release_directory, reference_source + "\ndef chance_of_six(n):\n    raise ValueError('σ')\n"
    )
    process = run_command("check", cwd=release_directory, env=os.environ | ASCII_LOCALE)
    assert (process.returncode, process.stderr) == (1, "")
    assert "raised a ValueError" in process.stdout


def test_watch_checks_again_on_each_save(release_directory, reference_source):
    command = [sys.executable, "-m", "fairmark", "check", "--watch", "--json", "-q", "q1"]
    with subprocess.Popen(
        command, cwd=release_directory, stdout=subprocess.PIPE, text=True
    ) as watcher:

        def read_next_score():
            lines = iter(watcher.stdout.readline, "}\n")
            return json.loads("".join(lines) + "}")["score"]

        try:
            assert read_next_score() == 0
            (release_directory / "saved").write_text(reference_source, encoding="utf-8")
            (release_directory / "saved").replace(release_directory / "dice.py")
            assert read_next_score() == 1
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 0


def test_submit_writes_an_archive_that_grade_reads(
    release_directory, reference_source, dice_course, tmp_path
):
    write_script(
        release_directory, reference_source + "\nq4_written = ''\nfrom odds import chance_of_six\n"
    )
    (release_directory / "odds.py").write_text("def chance_of_six(n): return 1 - 5**n / 6**n")
    (release_directory / "diary.txt").write_text("not for the grader")
    process = run_command("submit", "--partner", "007", cwd=release_directory)
    assert "Unanswered: the written part of q4." in process.stdout
    archive = release_directory / "dice-submission.zip"
    assert sorted(zipfile.ZipFile(archive).namelist()) == ["dice.py", "odds.py", "partners.txt"]

    (tmp_path / "class").mkdir()
    archive.rename(tmp_path / "class/s01.zip")
    run_command(
        "grade", "dice", tmp_path / "class", "--out", tmp_path / "out", cwd=dice_course, check=True
    )
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as grades:
        rows = {row["student"]: float(row["score"]) for row in csv.DictReader(grades)}
    assert rows["s01"] == 8


def test_a_notebook_checks_its_live_definitions(release_directory):
    passed, failed, unknown = run_in_kernel(
        release_directory,
        "import fairmark\nMISS = 5 / 6",
        "def miss(n):\n    return MISS ** n\ndef chance_of_six(n):\n    return 1 - miss(n)",
        "fairmark.check('q1')",
        "def miss(n):\n    return [][n]",
        "fairmark.check('q1')",
        "fairmark.check('q9')",
    )

    assert "pass q1" in passed["text/plain"]
    assert "would be graded differently: 0/1 on q1" in passed["text/html"]
    assert "the cell of miss, line 2: return [][n]" in failed["text/plain"]
    assert "differently" not in failed["text/plain"]
    assert "no question 'q9'" in unknown["text/plain"]


@pytest.mark.parametrize("is_released", [True, False], ids=["release", "course"])
def test_a_notebook_check_can_look_up_a_given_function(tmp_path, is_released):
    changes = {
        "solutions/spread/spread.py": make_solution(GIVEN_FUNCTION),
        "graders/spread/test_q3.py": GIVEN_FUNCTION_CHECK,
    }
    paths = build_course(tmp_path / "course", changes).get_assignment("spread")
    directory = write_release(paths, tmp_path / "out") if is_released else paths.handout_directory
    passed, failed, undefined = run_in_kernel(
        directory,
        f"import fairmark\n{GIVEN_FUNCTION}",
        "def double(x):\n    return x + x\nfairmark.check('q3')",
        "def double(x):\n    return x\nfairmark.check('q3')",
        "del scale\nfairmark.check('q3')",
    )
    assert "pass q3" in passed["text/plain"]
    assert "FAIL q3" in failed["text/plain"]
    assert "`scale`" in undefined["text/plain"]


def test_the_notebook_interleaves_the_handout_and_accepts_text_answers(release_directory):
    notebook = nbformat.read(release_directory / "dice.ipynb", 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    expected_order = [
        "## q1",
        "def chance_of_six",
        'check("q1")',
        "## q2",
        "## q4",
        "Your answer to q4",
    ]
    assert sorted(expected_order, key=text.index) == expected_order

    def read_text_answer():
        process = run_command("check", "dice.ipynb", "--json", "-q", "q4", cwd=release_directory)
        return json.loads(process.stdout)["questions"][0]["written"]["answer"]

    assert read_text_answer() == ""
    (prompt,) = (cell for cell in notebook.cells if "Your answer" in cell.source)
    prompt.source += "They overlap: $1/6$."
    nbformat.write(notebook, release_directory / "dice.ipynb")
    assert read_text_answer() == "They overlap: $1/6$."

    index = notebook.cells.index(prompt) + 1
    notebook.cells.insert(index, nbformat.v4.new_markdown_cell("So the bet was good."))
    notebook.cells.insert(index + 1, nbformat.v4.new_markdown_cell("## Scratch work"))
    nbformat.write(notebook, release_directory / "dice.ipynb")
    assert read_text_answer() == "They overlap: $1/6$.\n\nSo the bet was good."


def test_a_damaged_hints_file_is_reported(release_directory, reference_source):
    write_script(release_directory, reference_source + MISTAKE_SOURCE)
    (release_directory / "checks/hints.bin").write_bytes(b"")
    process = run_command("check", cwd=release_directory)
    assert process.returncode == 2
    assert "hints.bin is damaged" in process.stderr
